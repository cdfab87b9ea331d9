package tessera.comm.job;

import java.lang.ScopedValue.CallableOp;
import org.jspecify.annotations.Nullable;

/**
 * How many threads a BLAS call may use. A job says so here, since this module knows no BLAS and a job that needs none should
 * not wait for one to load. The caller of the BLAS passes the count on when it has changed.
 */
public final class BlasThreads {
    private static final ScopedValue<Integer> COUNT = ScopedValue.newInstance();

    /** For the threads that a program starts itself. Like the library's own count, it belongs to the process. */
    private static volatile int ofLatestJob = 1;

    private BlasThreads() {}

    /** The count for a call from this thread. */
    public static int current() {
        return COUNT.isBound() ? COUNT.get() : ofLatestJob;
    }

    /** Calls a rank's program. */
    public static <T extends @Nullable Object, X extends Throwable> T forRank(int count, CallableOp<T, X> program)
            throws X {
        ofLatestJob = count;
        return ScopedValue.where(COUNT, count).call(program);
    }

    /** Runs one task among many on one thread, so that its result does not depend on the rank's share of the cores. */
    public static void forTask(Runnable task) {
        ScopedValue.where(COUNT, 1).run(task);
    }
}
