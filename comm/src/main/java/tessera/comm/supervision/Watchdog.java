package tessera.comm.supervision;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import tessera.comm.job.Cleanups;

/** The last resort against a hang: ends the process unless it is reset in time, whatever the other threads are stuck in. */
public final class Watchdog implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(250);

    private final Cleanups cleanups;
    private long ticksLeft = Long.MAX_VALUE;
    private @Nullable String message;
    private volatile boolean closed;

    private Watchdog(Cleanups cleanups) {
        this.cleanups = cleanups;
    }

    public static Watchdog start(Cleanups cleanups) {
        var watchdog = new Watchdog(cleanups);
        Thread.ofPlatform().name("tessera-watchdog").daemon().start(watchdog::countDown);
        return watchdog;
    }

    public synchronized void set(Duration delay, @Nullable String reason) {
        ticksLeft = delay.toMillis() / TICK.toMillis();
        message = reason;
    }

    synchronized void disarm() {
        ticksLeft = Long.MAX_VALUE;
    }

    /** Counts ticks, not time, so that a process that was suspended as a whole carries on. */
    private void countDown() {
        while (!closed) {
            LockSupport.parkNanos(TICK.toNanos());
            synchronized (this) {
                if (--ticksLeft < 0 && !closed) {
                    expire();
                }
            }
        }
    }

    private void expire() {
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
