package tessera.comm.supervision;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import tessera.comm.job.Cleanups;

/** The last resort against a hang: ends the process unless it is reset in time, whatever the other threads are stuck in. */
public final class Fuse implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(250);

    private final Cleanups cleanups;
    private long ticksLeft = Long.MAX_VALUE;
    private @Nullable String message;
    private volatile boolean closed;

    private Fuse(Cleanups cleanups) {
        this.cleanups = cleanups;
    }

    public static Fuse start(Cleanups cleanups) {
        var fuse = new Fuse(cleanups);
        Thread.ofPlatform().name("tessera-fuse").daemon().start(fuse::burn);
        return fuse;
    }

    public synchronized void set(Duration delay, @Nullable String lastWords) {
        ticksLeft = delay.toMillis() / TICK.toMillis();
        message = lastWords;
    }

    synchronized void defuse() {
        ticksLeft = Long.MAX_VALUE;
    }

    /** Counts ticks, not time, so that a process that was suspended as a whole carries on. */
    private void burn() {
        while (!closed) {
            LockSupport.parkNanos(TICK.toNanos());
            synchronized (this) {
                if (--ticksLeft < 0 && !closed) {
                    blow();
                }
            }
        }
    }

    private void blow() {
        try {
            if (message != null) {
                System.err.println(message);
                cleanups.run();
            }
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
