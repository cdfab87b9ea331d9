package tessera.io.file;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An open file, read at any position by one thread. */
public final class FileBytes implements Closeable {
    /** How much of a mapped file is resident at a time. */
    public static final int WINDOW_BYTES = MappedWindow.BYTES;

    private final FileChannel channel;
    private final long size;
    private final @Nullable MappedWindow window;
    private final Arena arena = Arena.ofConfined();
    private ByteBuffer buffer = ByteBuffer.allocate(0);

    /** Opens a file, which must have the size that rank 0 found. */
    public FileBytes(Path path, long size) throws IOException {
        this(channel(path, size), false);
    }

    /** Takes over a channel. If {@code mapped}, reads into the caller's array go through mapped memory. */
    public FileBytes(FileChannel channel, boolean mapped) throws IOException {
        this.channel = channel;
        size = channel.size();
        window = mapped ? new MappedWindow(channel) : null;
    }

    /** Opens a file of which long runs will be read into the caller's array, and maps it if that is faster. */
    public static FileBytes forScanning(Path path, long size) throws IOException {
        return new FileBytes(channel(path, size), MappedWindow.suits(path, size));
    }

    private static FileChannel channel(Path path, long size) throws IOException {
        FileChannel channel = FileChannel.open(path);
        if (channel.size() != size) {
            channel.close();
            throw new FileSystemException(
                    path.toString(), null, "it changed while it was being read, or is not the same on every node");
        }
        return channel;
    }

    /** What takes over an open file. */
    @FunctionalInterface
    public interface Owner<T> {
        T of(FileBytes file) throws IOException;
    }

    /** Opens a file for an owner that will close it, or closes it at once if the owner cannot be made. */
    public static <T> T open(Path path, long size, Owner<T> owner) throws IOException {
        var file = new FileBytes(path, size);
        try {
            return owner.of(file);
        } catch (IOException | RuntimeException | Error e) {
            file.close();
            throw e;
        }
    }

    public long size() {
        return size;
    }

    /** Bytes from a position on, little-endian. They are valid until the next read. */
    public ByteBuffer read(long position, int length) throws IOException {
        require(position, length);
        if (buffer.capacity() < length) {
            // Native memory spares the copy that the JDK makes on the way to a heap array.
            long capacity = Math.max(length, Math.min(2L * buffer.capacity(), 1 << 30));
            buffer = arena.allocate(capacity, Long.BYTES).asByteBuffer();
        }
        return fill(buffer.slice(0, length), position).flip().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Reads {@code count} bytes into an array, or throws an {@link EOFException} if the file ends before them. */
    public void read(long position, byte[] into, int offset, int count) throws IOException {
        if (window == null) {
            fill(ByteBuffer.wrap(into, offset, count), position);
            return;
        }
        for (int done = 0; done < count; ) {
            int step = window.copy(position + done, into, offset + done, count - done);
            if (step == 0) {
                throw new EOFException();
            }
            done += step;
        }
    }

    /** Bytes from a position on, in a new array. */
    public byte[] copy(long position, int length) throws IOException {
        require(position, length);
        return fill(ByteBuffer.allocate(length), position).array();
    }

    private ByteBuffer fill(ByteBuffer target, long position) throws IOException {
        for (long at = position; target.hasRemaining(); ) {
            int count = channel.read(target, at);
            if (count < 0) {
                throw new EOFException();
            }
            at += count;
        }
        return target;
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
        if (window != null) {
            window.unmap();
        }
        arena.close();
        channel.close();
    }
}
