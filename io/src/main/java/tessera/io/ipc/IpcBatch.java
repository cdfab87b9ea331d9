package tessera.io.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import tessera.io.binary.Limits;

/**
 * A record batch of an IPC message. Only the buffers that are asked for are fetched from its body.
 *
 * @param dictionaries those in force when the message came
 */
record IpcBatch(
        RecordBatch header,
        Body body,
        long bodyLength,
        Map<Long, List<ArrowBatch>> dictionaries,
        BufferCodec.Scratch scratch)
        implements ArrowBatch {
    /** The bytes that follow a message's metadata. */
    interface Body {
        /** Little-endian, and valid until the next call. */
        ByteBuffer read(long offset, int length) throws IOException;
    }

    /** In place of a compressed buffer's length: it was left as it is. */
    static final long NOT_COMPRESSED = -1;

    @Override
    public long rows() {
        return header.length();
    }

    @Override
    public long length(int node) {
        return node(node).length();
    }

    @Override
    public long nullCount(int node) {
        return node(node).nullCount();
    }

    @Override
    public int textBuffers(int view) {
        long count = header.variadicBufferCounts(Objects.checkIndex(view, header.variadicBufferCountsLength()));
        return (int) Objects.checkIndex(count, header.buffersLength());
    }

    @Override
    public boolean isCompressed() {
        return header.compression() != null;
    }

    @Override
    public ByteBuffer bytes(int index, long from, long length) throws IOException {
        int count = Limits.check(length, Limits.MAX_BLOCK_BYTES, "bytes in a buffer");
        Buffer buffer = header.buffers(Objects.checkIndex(index, header.buffersLength()));
        long start = buffer.offset();
        long stored = buffer.length();
        require(start, stored, bodyLength);
        if (count > 0 && isCompressed()) {
            require(0, Long.BYTES, stored);
            long plain = body.read(start, Long.BYTES).getLong();
            start += Long.BYTES;
            stored -= Long.BYTES;
            if (plain != NOT_COMPRESSED) {
                require(from, count, plain);
                ByteBuffer bytes = BufferCodec.of(header.compression().codec())
                        .decompress(
                                body.read(start, Limits.check(stored, Limits.MAX_BLOCK_BYTES, "bytes in a buffer")),
                                Limits.check(plain, Limits.MAX_BLOCK_BYTES, "bytes in a decompressed buffer"),
                                scratch);
                return bytes.slice((int) from, count).order(ByteOrder.LITTLE_ENDIAN);
            }
        }
        if (count == 0) {
            return ByteBuffer.allocate(0);
        }
        require(from, count, stored);
        return body.read(start + from, count);
    }

    @Override
    public List<ArrowBatch> dictionary(long id) {
        return dictionaries.getOrDefault(id, List.of());
    }

    private FieldNode node(int index) {
        return header.nodes(Objects.checkIndex(index, header.nodesLength()));
    }

    private static void require(long from, long length, long size) throws IOException {
        if (from < 0 || length < 0 || size < 0 || length > size - from) {
            throw new IOException("a buffer is shorter than its contents");
        }
    }
}
