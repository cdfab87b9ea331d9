package tessera.io.file;

import java.io.IOException;
import java.io.OutputStream;

/** Hands on what is written to it in chunks of bounded size, none of them empty. Closing it only flushes. */
public final class ChunkStream extends OutputStream {
    private static final int CHUNK_BYTES = 1 << 18;

    public interface Receiver {
        void accept(byte[] bytes, int length) throws IOException;
    }

    private final Receiver receiver;
    private final byte[] chunk = new byte[CHUNK_BYTES];
    private int length;

    public ChunkStream(Receiver receiver) {
        this.receiver = receiver;
    }

    @Override
    public void write(int value) throws IOException {
        if (length == chunk.length) {
            flush();
        }
        chunk[length++] = (byte) value;
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
        for (int done = 0; done < count; ) {
            if (length == chunk.length) {
                flush();
            }
            int step = Math.min(count - done, chunk.length - length);
            System.arraycopy(bytes, offset + done, chunk, length, step);
            length += step;
            done += step;
        }
    }

    @Override
    public void flush() throws IOException {
        int full = length;
        length = 0;
        if (full > 0) {
            receiver.accept(chunk, full);
        }
    }

    @Override
    public void close() throws IOException {
        flush();
    }
}
