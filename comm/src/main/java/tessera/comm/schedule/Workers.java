package tessera.comm.schedule;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import tessera.comm.TesseraException;
import tessera.comm.job.BlasThreads;
import tessera.comm.job.Settings;

/** The threads that run a rank's jobs, and their way to have the rank's own thread do something for them. */
final class Workers implements AutoCloseable {
    /** As on a rank's own thread: LAPACK can overflow a default stack. */
    private static final long STACK_BYTES = 16 << 20;

    private static final int BACKLOG = 16;
    private static final long SHORTEST_SLEEP_NANOS = 150_000;
    private static final long LONGEST_SLEEP_NANOS = 2_000_000;

    /** A message then waits, on average, a sixteenth of the time that it took to come. */
    private static final int POLLS_PER_GAP = 8;

    private final Settings settings = Settings.current();
    private final ExecutorService threads;
    private final BlockingQueue<Runnable> callbacks = new ArrayBlockingQueue<>(BACKLOG);
    private long lastEvent = System.nanoTime();
    private long usualGap;

    Workers() {
        // The threads inherit the rank's name, which reports of a failure go by.
        threads = Executors.newCachedThreadPool(Thread.ofPlatform()
                .name(Thread.currentThread().getName())
                .stackSize(STACK_BYTES)
                .daemon()
                .factory());
    }

    /** Starts a job, with one BLAS thread. What it throws is thrown again from {@link #serve}. */
    void start(Runnable job) {
        threads.execute(() -> {
            try {
                settings.applyTo(() -> {
                    BlasThreads.forTask(job);
                    return true;
                });
            } catch (RuntimeException | Error e) {
                if (!threads.isShutdown()) {
                    post(() -> {
                        throw e;
                    });
                }
            }
        });
    }

    /** For a job: leaves a callback for the rank's thread, and waits if that has fallen behind. */
    void post(Runnable callback) {
        // A job may leave the flag set; only closing ends the wait.
        while (!threads.isShutdown()) {
            try {
                callbacks.put(callback);
                return;
            } catch (InterruptedException _) {
                // The loop's condition tells why.
            }
        }
        throw new CancellationException();
    }

    /** Says that a message came, so that another may follow soon. */
    void noteEvent() {
        long now = System.nanoTime();
        usualGap += (Math.min(now - lastEvent, LONGEST_SLEEP_NANOS * POLLS_PER_GAP) - usualGap) / 4;
        lastEvent = now;
    }

    /** Runs a callback, if one comes within a short sleep. No transport can wake this thread, so it polls as often as events come. */
    void serve() {
        long gap = Math.max(usualGap, System.nanoTime() - lastEvent);
        serveWithin(Math.clamp(gap / POLLS_PER_GAP, SHORTEST_SLEEP_NANOS, LONGEST_SLEEP_NANOS));
    }

    /** The same while no job runs here, so that looking often costs nothing. */
    void serveEagerly() {
        serveWithin(Math.clamp(
                (System.nanoTime() - lastEvent) / POLLS_PER_GAP, SHORTEST_SLEEP_NANOS / 8, LONGEST_SLEEP_NANOS));
    }

    /** The same where no message is urgent. Every waking takes the core from a job for some tens of microseconds. */
    void serveLazily() {
        serveWithin(LONGEST_SLEEP_NANOS);
    }

    /** Runs a callback if one is waiting. */
    void serveWaiting() {
        serveWithin(0);
    }

    private void serveWithin(long nanos) {
        try {
            Runnable callback = callbacks.poll(nanos, TimeUnit.NANOSECONDS);
            if (callback != null) {
                callback.run();
                noteEvent();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TesseraException("The jobs were interrupted.", e);
        }
    }

    boolean isClosed() {
        return threads.isShutdown();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
