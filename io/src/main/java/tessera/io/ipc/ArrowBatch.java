package tessera.io.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

/** A record batch, wherever its bytes are: for each array of the flattened schema a node, and some buffers. */
public interface ArrowBatch {
    long rows();

    /** The length of an array. */
    long length(int node);

    long nullCount(int node);

    /** How many buffers of text the array of views with this index has. */
    int textBuffers(int view);

    /** Part of a buffer, little-endian. It is valid until the next call. */
    ByteBuffer bytes(int buffer, long from, long length) throws IOException;

    /** Whether {@link #bytes} decompresses the whole buffer, so that it should be asked only once. */
    boolean isCompressed();

    /** The batches whose one array each, end to end, is a dictionary; none if it has not come. The same dictionary is the same list. */
    List<ArrowBatch> dictionary(long id);

    /** {@code count} bits of a buffer, from its bit {@code first} on. */
    default BitSet bits(int buffer, long first, int count) throws IOException {
        int skip = (int) (first % Byte.SIZE);
        return BitSet.valueOf(bytes(buffer, first / Byte.SIZE, Math.ceilDiv(skip + (long) count, Byte.SIZE)))
                .get(skip, skip + count);
    }
}
