package tessera.jobs;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One stream of a job's output while it waits for its turn: in memory if it is short, and otherwise in a file. */
final class Spool {
    private static final int MOST_IN_MEMORY = 4 << 10;

    private final Children scratch;
    private byte[] head = new byte[0];
    private @Nullable Path rest;

    Spool(Children scratch) {
        this.scratch = scratch;
    }

    void add(byte[] bytes) throws IOException {
        if (rest == null && head.length == 0 && bytes.length <= MOST_IN_MEMORY) {
            head = bytes;
        } else if (bytes.length > 0) {
            rest = rest == null ? scratch.newFile() : rest;
            Files.write(rest, bytes, CREATE, APPEND);
        }
    }

    boolean isEmpty() {
        return head.length == 0 && rest == null;
    }

    /** Writes all that was added, and is then empty. */
    void drainTo(OutputStream out) throws IOException {
        out.write(head);
        if (rest != null) {
            Files.copy(rest, out);
            Files.delete(rest);
        }
        head = new byte[0];
        rest = null;
    }
}
