package tessera.io.binary;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.text.Phase;
import tessera.io.Input;
import tessera.io.file.FileFailure;
import tessera.table.store.ScratchFile;

/**
 * A stream's bytes in the scratch folder, for readers that open a path. Where the system lists a process's open files, the copy is
 * reached through that list and has no name, so that even a killed rank leaves nothing behind.
 */
final class StreamCopy implements AutoCloseable {
    private static final Path OPEN_FILES = Path.of("/proc/self/fd");

    private final Communicator world;

    /** What {@link #close} has to undo, last first. */
    private final Deque<Closeable> undo = new ArrayDeque<>();

    private Path path = Path.of("");

    StreamCopy(Communicator world) {
        this.world = world;
    }

    /** Not collective. */
    void fill(Input stream) {
        try (InputStream in = stream.open();
                var _ = Phase.of("", Phase.Counted.BYTES, Phase.UNKNOWN)) {
            Path named = Files.createTempFile(ScratchFile.folder(), "tessera-", ".input")
                    .toRealPath();
            undo.push(world.deleteOnFailure(named)::close);
            undo.push(() -> Files.deleteIfExists(named));
            OutputStream out = Files.newOutputStream(named);
            undo.push(out);
            path = descriptorOf(named).orElse(named);
            if (!path.equals(named)) {
                Files.delete(named);
            }
            in.transferTo(out);
        } catch (IOException e) {
            throw FileFailure.writing("a temporary copy of " + stream.name() + " in " + ScratchFile.folder(), e);
        }
    }

    Input input() throws IOException {
        return new Input(path, Files.size(path));
    }

    private static Optional<Path> descriptorOf(Path file) throws IOException {
        try (Stream<Path> open = Files.isDirectory(OPEN_FILES) ? Files.list(OPEN_FILES) : Stream.empty()) {
            return open.filter(link -> leadsTo(link, file)).findFirst();
        }
    }

    private static boolean leadsTo(Path link, Path file) {
        try {
            return Files.readSymbolicLink(link).equals(file);
        } catch (IOException _) {
            return false; // Another thread has closed that file.
        }
    }

    @Override
    public void close() {
        for (Closeable step : undo) {
            try {
                step.close();
            } catch (IOException _) {
                // The table, or the failure that led here, matters more than a leftover in the scratch folder.
            }
        }
    }
}
