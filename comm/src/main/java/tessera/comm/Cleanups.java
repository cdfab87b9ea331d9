package tessera.comm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ConcurrentLinkedDeque;

/** What a process must undo if its job fails or is stopped. Safe for any thread. */
final class Cleanups {
    private final ConcurrentLinkedDeque<Runnable> actions = new ConcurrentLinkedDeque<>();
    private final boolean ownsProcess;
    private volatile boolean failed;

    /** @param ownsProcess whether the job is the process's whole work, and worth guarding against its being killed */
    Cleanups(boolean ownsProcess) {
        this.ownsProcess = ownsProcess;
    }

    Cleanup delete(Path file, boolean evenIfKilled) {
        Cleanup here = add(() -> {
            try {
                Files.deleteIfExists(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        if (!evenIfKilled || !ownsProcess) {
            return here;
        }
        Cleanup outside = Janitor.start(file);
        return () -> {
            here.close();
            outside.close();
        };
    }

    /** Ranks may still be running while a job is torn down: one that comes too late is cleaned up and stopped. */
    Cleanup add(Runnable action) {
        actions.push(action);
        if (failed) {
            run();
            throw new JobAborted();
        }
        return () -> actions.remove(action);
    }

    /** Runs each action once, the latest first. A second caller waits for the first. */
    synchronized void run() {
        failed = true;
        for (Runnable action = actions.poll(); action != null; action = actions.poll()) {
            try {
                action.run();
            } catch (RuntimeException e) {
                System.err.println("A clean-up failed: " + e);
            }
        }
    }
}
