package tessera.io.binary;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A file read at positions, through one buffer that every read reuses. */
public final class FileBytes implements Closeable {
    private final FileChannel channel;
    private final long size;
    private ByteBuffer buffer = ByteBuffer.allocate(0);

    public FileBytes(Path path) throws IOException {
        channel = FileChannel.open(path);
        size = channel.size();
    }

    public long size() {
        return size;
    }

    /** Bytes from a position on, little-endian, in an array from its start. The next read overwrites them. */
    public ByteBuffer read(long position, int length) throws IOException {
        require(position, length);
        if (buffer.capacity() < length) {
            buffer = ByteBuffer.allocate(length);
        }
        readInto(buffer.clear().limit(length), position);
        return buffer.flip().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Fills what remains of a buffer. */
    public void readInto(ByteBuffer target, long position) throws IOException {
        for (long at = position; target.hasRemaining(); ) {
            int count = channel.read(target, at);
            if (count < 0) {
                throw new EOFException();
            }
            at += count;
        }
    }

    /** Throws unless the file has these bytes. */
    public void require(long position, long length) throws IOException {
        if (position < 0 || length < 0) {
            throw new IOException("a position or a length is negative");
        }
        if (length > size - position) {
            throw new EOFException();
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
