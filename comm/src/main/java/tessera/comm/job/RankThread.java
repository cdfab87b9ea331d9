package tessera.comm.job;

import java.util.Optional;

/** The thread that runs a rank's program, on every transport. */
public final class RankThread {
    /** Threaded LAPACK overflows a default stack, and the JVM then dies without a message. */
    private static final long STACK_BYTES = 16 << 20;

    private static final String PREFIX = "rank-";

    private RankThread() {}

    /** It inherits the caller's thread group, by which MPJ's multicore device knows the rank. */
    public static Thread create(int rank, Runnable task) {
        return Thread.ofPlatform()
                .name(PREFIX + rank)
                .stackSize(STACK_BYTES)
                .daemon()
                .unstarted(task);
    }

    static Optional<String> rankOf(String threadName) {
        return threadName.startsWith(PREFIX) ? Optional.of(threadName.substring(PREFIX.length())) : Optional.empty();
    }
}
