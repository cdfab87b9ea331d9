package tessera.io.binary;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * An open file from which one rank can read any run of rows, of any columns. Nothing here communicates. A method may
 * throw anything if the file is damaged; {@link FileKind#guard} makes a message of it.
 */
public interface TableFile extends Closeable {
    /** A column to read, by its index in {@link #fields}, and where to put it. */
    record Target(int field, Sink sink) {}

    List<DeclaredColumn> fields();

    long rows();

    /** Whether each column is stored apart, so that long runs of one column are cheaper to read than short runs of all. */
    default boolean isColumnar() {
        return true;
    }

    /** Reads {@code count} rows, from row {@code first} of the file on, into the sinks from their row {@code at} on. */
    void read(long first, int count, List<Target> targets, int at) throws IOException;

    /** Hands over each dictionary that lists levels of a factor, in file order, as a full sink of the given kind. */
    default void readDictionaries(int field, DeclaredColumn.Kind kind, Consumer<Sink> each) throws IOException {}

    /** As {@link #read}, for the fields at {@code positions}, of which those without a type need no reading. */
    default void readInto(List<Sink> sinks, int[] positions, long first, int count, int at) throws IOException {
        var targets = new ArrayList<Target>();
        for (int j = 0; j < positions.length; j++) {
            if (fields().get(positions[j]).kind() == DeclaredColumn.Kind.EMPTY) {
                sinks.get(j).setMissing(at, at + count);
            } else {
                targets.add(new Target(positions[j], sinks.get(j)));
            }
        }
        if (count > 0 && !targets.isEmpty()) {
            read(first, count, targets, at);
        }
    }
}
