package tessera.jobs;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tessera.jobs.process.ScratchFolder;

/** One stream of a job's output while it waits for its turn: in memory if it is short, and otherwise in a file. */
final class OutputBuffer {
    private static final int MOST_IN_MEMORY = 4 << 10;

    private final ScratchFolder scratch;
    private byte[] head = new byte[0];
    private @Nullable Path rest;
    private long size;

    OutputBuffer(ScratchFolder scratch) {
        this.scratch = scratch;
    }

    void add(byte[] bytes) throws IOException {
        if (size == 0 && bytes.length <= MOST_IN_MEMORY) {
            head = bytes;
        } else if (bytes.length > 0) {
            rest = rest == null ? scratch.newFile() : rest;
            Files.write(rest, bytes, CREATE, APPEND);
        }
        size += bytes.length;
    }

    long size() {
        return size;
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(head);
        if (rest != null) {
            Files.copy(rest, out);
        }
    }

    void clear() throws IOException {
        if (rest != null) {
            Files.deleteIfExists(rest);
        }
        head = new byte[0];
        rest = null;
        size = 0;
    }
}
