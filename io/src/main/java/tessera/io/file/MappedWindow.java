package tessera.io.file;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A moving window of mapped memory over a file. Copying from it to an array takes a quarter of the time of reading, and
 * only the window stays resident.
 */
final class MappedWindow {
    static final int BYTES = 16 << 20;

    /** On network and parallel file systems, mapping may be slow or missing. */
    private static final Set<String> LOCAL_SYSTEMS = Set.of("ext4", "xfs", "btrfs", "tmpfs", "overlay", "apfs");

    private final FileChannel channel;
    private @Nullable Arena arena;
    private MemorySegment window = MemorySegment.NULL;
    private long start;

    MappedWindow(FileChannel channel) {
        this.channel = channel;
    }

    /** Whether a file is large and local, so that mapping it pays. */
    static boolean suits(Path file, long size) {
        try {
            return size > BYTES
                    && LOCAL_SYSTEMS.contains(Files.getFileStore(file).type());
        } catch (IOException _) {
            return false; // A chroot has no table of mounts.
        }
    }

    /** Copies up to {@code most} bytes and returns their number, which is 0 past the end of the file. */
    @SuppressWarnings("MustBeClosedChecker") // Each arena is closed when the window moves on, and the last by unmap().
    int copy(long position, byte[] into, int offset, int most) throws IOException {
        if (position < start || position >= start + window.byteSize()) {
            unmap();
            long length = Math.clamp(channel.size() - position, 0, BYTES);
            if (length == 0) {
                return 0;
            }
            arena = Arena.ofConfined();
            start = position;
            window = channel.map(FileChannel.MapMode.READ_ONLY, position, length, arena);
        }
        int count = (int) Math.min(most, start + window.byteSize() - position);
        try {
            MemorySegment.copy(window, ValueLayout.JAVA_BYTE, position - start, into, offset, count);
        } catch (InternalError _) {
            return 0; // This is how the JVM reports that the file has shrunk under its mapping.
        }
        return count;
    }

    void unmap() {
        if (arena != null) {
            arena.close();
            arena = null;
            window = MemorySegment.NULL;
        }
    }
}
