package tessera.jobs.process;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import tessera.comm.TesseraException;
import tessera.io.file.FileFailure;

/** One rank's temporary folder, in which the output of its child processes waits. Safe for any thread. */
public final class ScratchFolder {
    /** The usual size of a file system's blocks. */
    private static final int BLOCK = 4096;

    private static final Path PARENT = Path.of(System.getProperty("java.io.tmpdir"));

    private final AtomicLong files = new AtomicLong();
    private final Path folder;

    ScratchFolder() {
        try {
            folder = Files.createTempDirectory(PARENT, "tessera-jobs");
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public Path path() {
        return folder;
    }

    /** The name for a new file, which is a number. */
    public Path newFile() {
        return folder.resolve(Long.toString(files.incrementAndGet()));
    }

    /**
     * Writes past the end of a file, to show that it can still grow. A program that wrote to it may have ignored a full disk, a quota
     * or a limit on the size of files.
     */
    public static void probe(FileChannel file, long size) throws IOException {
        // A write within the last block could succeed without any new room.
        file.write(ByteBuffer.allocate(1), Math.ceilDiv(size, BLOCK) * BLOCK);
    }

    /** Throws if the disk is full. Writes nothing while it has room. */
    public synchronized void requireRoom() throws IOException {
        if (folder.toFile().getUsableSpace() < BLOCK) { // the superuser may still have some
            try (FileChannel file = FileChannel.open(newFile(), CREATE, WRITE, DELETE_ON_CLOSE)) {
                probe(file, 0);
            }
        }
    }

    /** The error for a file in a scratch folder that could not be written or read back. */
    public static TesseraException failure(IOException cause) {
        return new TesseraException(
                FileFailure.writing("the command's output to the scratch folder " + PARENT, cause)
                                .problem()
                        + " Make room there, or name another folder in TMPDIR.",
                cause);
    }

    synchronized void delete() {
        try (Stream<Path> left = Files.list(folder)) {
            for (Path file : left.toList()) {
                Files.deleteIfExists(file);
            }
            Files.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
