package tessera.comm;

import java.util.concurrent.ConcurrentLinkedDeque;

/** What a process must undo if its job fails or is stopped. Safe for any thread. */
final class Cleanups {
    private final ConcurrentLinkedDeque<Runnable> actions = new ConcurrentLinkedDeque<>();
    private volatile boolean failed;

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
