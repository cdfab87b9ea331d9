package tessera.table.store;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;

/**
 * A private file in the scratch folder, made on the first write. It has no name once it is open, so even a killed process
 * leaves nothing behind. Its space is freed when it is closed or becomes unreachable. A failure is a {@link
 * TesseraException} on this rank alone.
 */
public final class ScratchFile implements AutoCloseable {
    /** Small enough to stay in a core's cache between the two copies. */
    private static final int BUFFER_BYTES = 1 << 16;

    private static final String WAY_OUT = " Make room there, name another folder in TMPDIR, or use more memory.";

    private @Nullable FileChannel channel;
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private long length;

    public static Path folder() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** A new file that only its owner can read, and that has no name. */
    public static FileChannel open() throws IOException {
        return FileChannel.open(Files.createTempFile(folder(), "tessera-", ".scratch"), READ, WRITE, DELETE_ON_CLOSE);
    }

    /** Refuses to start copying something if the folder cannot take this much from each rank of the node. Collective. */
    public static void requireSpace(Communicator world, String what, double bytes) {
        world.agree(() -> {
            double needed = bytes * world.resources().ranksOnNode();
            if (Files.isDirectory(folder())
                    && needed > (double) folder().toFile().getUsableSpace()) {
                throw new TesseraException(String.format(
                        Locale.ROOT,
                        "%s does not fit in memory, and its copy needs at least %,.0f MiB in the scratch folder %s, which has %,d MiB free.%s",
                        what,
                        Math.ceil(needed / 0x1p20),
                        folder(),
                        folder().toFile().getUsableSpace() >> 20,
                        WAY_OUT));
            }
        });
    }

    /** Sets aside some bytes, and returns their position. */
    public synchronized long reserve(long bytes) {
        length += bytes;
        return length - bytes;
    }

    /** Adds a message, which takes 4 bytes more than its length, and returns its position. */
    public long append(byte[] message) {
        long position = reserve((long) Integer.BYTES + message.length);
        write(position, MemorySegment.ofArray(new int[] {message.length}));
        write(position + Integer.BYTES, MemorySegment.ofArray(message));
        return position;
    }

    /** The message that was appended at a position. */
    public byte[] message(long position) {
        var size = new int[1];
        read(position, MemorySegment.ofArray(size));
        var message = new byte[size[0]];
        read(position + Integer.BYTES, MemorySegment.ofArray(message));
        return message;
    }

    public synchronized void write(long position, MemorySegment from) {
        try {
            for (long done = 0; done < from.byteSize(); done += buffer.limit()) {
                FileChannel file = channel();
                int count = (int) Math.min(BUFFER_BYTES, from.byteSize() - done);
                copy(from, done, MemorySegment.ofBuffer(buffer.clear().limit(count)), 0, count);
                while (buffer.hasRemaining()) {
                    file.write(buffer, position + done + buffer.position());
                }
            }
        } catch (IOException e) {
            close();
            throw new TesseraException(
                    "The rows do not fit in memory, and their copy in the scratch folder " + folder()
                            + " cannot be written: " + reason(e) + "." + WAY_OUT,
                    e);
        }
    }

    public synchronized void read(long position, MemorySegment into) {
        try {
            for (long done = 0; done < into.byteSize(); done += buffer.limit()) {
                FileChannel file = channel();
                buffer.clear().limit((int) Math.min(BUFFER_BYTES, into.byteSize() - done));
                while (buffer.hasRemaining()) {
                    if (file.read(buffer, position + done + buffer.position()) < 0) {
                        throw new EOFException("it ends early");
                    }
                }
                copy(MemorySegment.ofBuffer(buffer.flip()), 0, into, done, buffer.limit());
            }
        } catch (IOException e) {
            throw new TesseraException(
                    "The copy of the rows in the scratch folder " + folder() + " cannot be read: " + reason(e)
                            + ". Read the table again.",
                    e);
        }
    }

    /**
     * The overload without layouts copies under 64 bytes in a loop of raw accesses. Temurin 25.0.4 on aarch64 is suspected of
     * compiling that loop so that it loses every second double. This one always calls the JVM's own copy.
     */
    private static void copy(MemorySegment from, long start, MemorySegment into, long at, int bytes) {
        MemorySegment.copy(from, ValueLayout.JAVA_BYTE, start, into, ValueLayout.JAVA_BYTE, at, bytes);
    }

    private FileChannel channel() throws IOException {
        if (channel == null) {
            channel = open();
            buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        }
        return channel;
    }

    private static String reason(IOException cause) {
        return switch (cause) {
            case ClosedChannelException _ -> "an interruption or an earlier failure closed it";
            case NoSuchFileException _, AccessDeniedException _ -> "no file can be made there";
            default -> String.valueOf(cause.getMessage());
        };
    }

    @Override
    public synchronized void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException _) {
            // Nothing in it is needed any more.
        }
    }
}
