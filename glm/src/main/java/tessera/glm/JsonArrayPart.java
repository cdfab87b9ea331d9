package tessera.glm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import tessera.comm.Communicator;
import tessera.comm.Op;

/**
 * One rank's part of a JSON object that ends with an array, with an element on each line.
 *
 * @param before what precedes the rank's elements
 * @param elements each in pieces, so that a large one need not be copied to join them
 */
record JsonArrayPart(String before, List<List<String>> elements, String after) implements GroupFits.Part {
    private static final String SEPARATOR = ",\n";
    private static final String TAIL = "\n]}\n";

    /** @param head all that comes before the first element */
    static JsonArrayPart whole(String head, List<List<String>> elements) {
        return new JsonArrayPart(head, elements, TAIL);
    }

    /** Collective. */
    static JsonArrayPart of(Communicator world, String head, List<List<String>> mine) {
        boolean follows = world.exclusiveScan((long) mine.size(), Op.SUM) > 0 && !mine.isEmpty();
        return new JsonArrayPart(
                world.rank() == 0 ? head : follows ? SEPARATOR : "",
                mine,
                world.rank() == world.size() - 1 ? TAIL : "");
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        // Not closed, since the stream stays open. Its buffer spares a long piece a copy as bytes.
        Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        text.write(before);
        for (int k = 0; k < elements.size(); k++) {
            text.write(k == 0 ? "" : SEPARATOR);
            for (String piece : elements.get(k)) {
                text.write(piece);
            }
        }
        text.write(after);
        text.flush();
    }
}
