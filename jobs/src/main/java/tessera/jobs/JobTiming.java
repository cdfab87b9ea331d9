package tessera.jobs;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Rank 0's clock for the jobs: the delay between their starts, and a time limit that follows their median time. */
final class JobTiming {
    private static final double AFTER_FAILURE = 1.3;
    private static final double AFTER_SUCCESS = 0.9;

    /** Below this, the jitter of starting a process would kill sound jobs. */
    private static final long SHORTEST_LIMIT_MILLIS = 500;

    private final EachSettings settings;
    private final List<Long> sortedMillis = new ArrayList<>();
    private double delayNanos;
    private boolean anyStarted;
    private long lastStart;

    /** The job that has been sent and is not yet known to have started, or 0. The delay counts from the real start. */
    private long starting;

    private long announcedMillis;

    JobTiming(EachSettings settings) {
        this.settings = settings;
        delayNanos = settings.dryRun ? 0 : (double) settings.delay.toNanos();
    }

    boolean mayStart() {
        return delayNanos == 0
                || (starting == 0 && (!anyStarted || (double) (System.nanoTime() - lastStart) >= delayNanos));
    }

    void sent(long job) {
        starting = job;
    }

    void heardFrom(long job) {
        if (job == starting) {
            starting = 0;
            anyStarted = true;
            lastStart = System.nanoTime();
        }
    }

    void ended(JobExit exit) {
        if (settings.adaptsDelay) {
            delayNanos *= exit.succeeded() ? AFTER_SUCCESS : AFTER_FAILURE;
        }
        if (settings.timeoutInMedians > 0 && exit.succeeded()) {
            int at = Collections.binarySearch(sortedMillis, exit.millis());
            sortedMillis.add(at < 0 ? -at - 1 : at, exit.millis());
        }
    }

    /** The time limit, if it has moved by more than 2% since it was last returned. */
    Optional<Duration> changedLimit() {
        if (sortedMillis.size() < 2) {
            return Optional.empty();
        }
        double median = (double) sortedMillis.get(sortedMillis.size() / 2);
        long millis = Math.max(SHORTEST_LIMIT_MILLIS, Math.round(settings.timeoutInMedians * median));
        if (50 * Math.abs(millis - announcedMillis) <= announcedMillis) {
            return Optional.empty();
        }
        announcedMillis = millis;
        return Optional.of(Duration.ofMillis(millis));
    }
}
