package tessera.io.matrix;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.Scalar;

/** A two-dimensional array in an open file. Its lines are its rows or its columns, whichever lie together there. */
interface StoredArray extends Closeable {
    /** The shape of the chunks that can only be read whole. */
    record ChunkShape(long lines, long length) {
        static final ChunkShape NONE = new ChunkShape(1, 1);
    }

    /** The bytes of {@code length} entries, from {@code offset} on, of each line from {@code line} on. */
    record Slab(ByteBuffer bytes, long line, long offset, int length) {}

    long rows();

    long cols();

    boolean byRows();

    Scalar type();

    default ChunkShape chunkShape() {
        return ChunkShape.NONE;
    }

    /**
     * Reads {@code length} entries, from {@code offset} on, of some lines. They are valid until the next call.
     * Unless the array is stored in chunks, the entries must lie together in the file.
     */
    Slab read(long line, int lines, long offset, int length) throws IOException;

    /** Turns the values that {@link Scalar#decode} made with these same arguments into those that they stand for. */
    default void unpack(Slab slab, int first, int step, double[] values, int at, int count) {}

    default Kind kind() {
        return type().kind();
    }
}
