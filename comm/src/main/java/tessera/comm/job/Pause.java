package tessera.comm.job;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A wait that an interrupt does not cut short, for a job that is ending. */
public final class Pause {
    private Pause() {}

    public static void of(Duration time) {
        for (long end = System.nanoTime() + time.toNanos(); end - System.nanoTime() > 0; ) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }
}
