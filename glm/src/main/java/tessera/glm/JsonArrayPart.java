package tessera.glm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tessera.comm.Communicator;
import tessera.comm.Op;

/**
 * One rank's part of a JSON object that ends with an array, with an element on each line.
 *
 * @param before what precedes the rank's elements
 */
record JsonArrayPart(String before, List<String> elements, String after) implements GroupFits.Part {
    private static final String SEPARATOR = ",\n";
    private static final String TAIL = "\n]}\n";

    /** @param head all that comes before the first element */
    static JsonArrayPart whole(String head, List<String> elements) {
        return new JsonArrayPart(head, elements, TAIL);
    }

    /** Collective. */
    static JsonArrayPart of(Communicator world, String head, List<String> mine) {
        boolean follows = world.exclusiveScan((long) mine.size(), Op.SUM) > 0 && !mine.isEmpty();
        return new JsonArrayPart(
                world.rank() == 0 ? head : follows ? SEPARATOR : "",
                mine,
                world.rank() == world.size() - 1 ? TAIL : "");
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        out.write(before.getBytes(UTF_8));
        for (int k = 0; k < elements.size(); k++) {
            out.write(((k == 0 ? "" : SEPARATOR) + elements.get(k)).getBytes(UTF_8));
        }
        out.write(after.getBytes(UTF_8));
    }
}
