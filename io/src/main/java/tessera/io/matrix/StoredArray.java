package tessera.io.matrix;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.Scalar;

/** A two-dimensional array in an open file. Its lines are its rows or its columns, whichever lie together there. */
interface StoredArray extends Closeable {
    /** The shape of the chunks that can only be read whole. */
    record Grain(long lines, long length) {
        static final Grain NONE = new Grain(1, 1);
    }

    long rows();

    long cols();

    boolean byRows();

    Scalar type();

    default Grain grain() {
        return Grain.NONE;
    }

    /**
     * The bytes of {@code length} entries, from {@code offset} on, of some lines. They are valid until the next call.
     * Unless the array has a grain, the entries must lie together in the file.
     */
    ByteBuffer read(long line, int lines, long offset, int length) throws IOException;

    /** Turns stored numbers into the values that they stand for. */
    default void unpack(double[] values, int from, int to) {}

    default Kind kind() {
        return type().kind();
    }
}
