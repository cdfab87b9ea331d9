package tessera.comm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Embedded ranks that run one task after another on the same communicators, so that what a task builds on them can be
 * used by the next. A task that fails does not spoil the session: its messages are dropped. For one thread at a time.
 */
public final class Session {
    private final List<Communicator> worlds;
    private final boolean ownsProcess;
    private EmbeddedWorld job;
    private boolean used;

    public Session(int ranks) {
        this(ranks, false);
    }

    private Session(int ranks, boolean ownsProcess) {
        this.ownsProcess = ownsProcess;
        job = new EmbeddedWorld(ranks, ownsProcess);
        worlds = job.newCommunicators();
    }

    /**
     * A session that is the process's whole work. As under {@link Spmd#run}, a task's clean-ups also run if the process
     * is stopped, and a task that calls {@code System.exit} ends it with status 1.
     */
    public static Session owningProcess(int ranks) {
        return new Session(ranks, true);
    }

    /**
     * Like {@link Spmd#local}. A task must complete the messages that it starts. Interrupting the calling thread stops
     * the task, as far as its ranks wait or heed interrupts.
     */
    public <T extends @Nullable Object> List<T> run(Spmd.Task<T> task) {
        if (used) {
            restart();
        }
        used = true;
        List<T> values = new ArrayList<>(Collections.nCopies(worlds.size(), null));
        job.run(worlds, world -> values.set(world.rank(), task.run(world)));
        if (!job.faults.isEmpty()) {
            throw job.faults.firstUnchecked();
        }
        return Collections.unmodifiableList(values);
    }

    private void restart() {
        try {
            if (!job.awaitEnd()) {
                throw new TesseraException(
                        "A rank is still running the last task, and cannot be stopped. Wait for it, or start afresh.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TesseraException("The job was interrupted.", e);
        }
        boolean failed = !job.faults.isEmpty();
        job = new EmbeddedWorld(worlds.size(), ownsProcess);
        for (Communicator world : worlds) {
            world.endpoint().restart(job.transport(world.rank()), job.cleanups, failed);
        }
    }
}
