package tessera.io.csv;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An open file, read at any position by one thread. A large local file is copied out of a moving window of mapped memory,
 * which takes a quarter of the time of reading it and keeps only that window resident.
 */
final class FileBytes implements AutoCloseable {
    static final int WINDOW_BYTES = 16 << 20;

    /** On network and parallel file systems, mapping may be slow or missing. */
    private static final Set<String> LOCAL_SYSTEMS = Set.of("ext4", "xfs", "btrfs", "tmpfs", "overlay", "apfs");

    private final FileChannel channel;
    private final boolean mapped;
    private @Nullable Arena arena;
    private MemorySegment window = MemorySegment.NULL;
    private long windowStart;

    FileBytes(FileChannel channel, boolean mapped) {
        this.channel = channel;
        this.mapped = mapped;
    }

    static FileBytes open(Path file, long size) throws IOException {
        boolean mapped = size > WINDOW_BYTES && isLocal(file);
        return new FileBytes(FileChannel.open(file), mapped);
    }

    private static boolean isLocal(Path file) {
        try {
            return LOCAL_SYSTEMS.contains(Files.getFileStore(file).type());
        } catch (IOException _) {
            return false; // A chroot has no table of mounts.
        }
    }

    /** @throws EOFException if the file ends before {@code count} bytes */
    void read(long position, byte[] into, int offset, int count) throws IOException {
        for (int done = 0; done < count; ) {
            int step = mapped
                    ? copy(position + done, into, offset + done, count - done)
                    : channel.read(ByteBuffer.wrap(into, offset + done, count - done), position + done);
            if (step <= 0) {
                throw new EOFException();
            }
            done += step;
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // Each arena is closed when the window moves on, and the last by close().
    private int copy(long position, byte[] into, int offset, int most) throws IOException {
        if (position < windowStart || position >= windowStart + window.byteSize()) {
            unmap();
            arena = Arena.ofConfined();
            windowStart = position;
            window = channel.map(
                    FileChannel.MapMode.READ_ONLY,
                    position,
                    Math.clamp(channel.size() - position, 0, WINDOW_BYTES),
                    arena);
        }
        int count = (int) Math.min(most, windowStart + window.byteSize() - position);
        try {
            MemorySegment.copy(window, ValueLayout.JAVA_BYTE, position - windowStart, into, offset, count);
        } catch (InternalError _) {
            return -1; // This is how the JVM reports that the file has shrunk under its mapping.
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        unmap();
        channel.close();
    }

    private void unmap() {
        if (arena != null) {
            arena.close();
            arena = null;
            window = MemorySegment.NULL;
        }
    }
}
