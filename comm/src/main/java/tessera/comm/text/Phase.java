package tessera.comm.text;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A part of a thread's long work, and how far it has come. Phases nest as their {@code try} blocks do. The worker only
 * counts; another thread reads the counts through a {@link #watch}. Nothing here prints or communicates, so a rank knows
 * only its own share of the work, which stands for the others'.
 *
 * <p>Phases that nobody watches are lost. That is so for a library's caller, and for work on other threads, such as the
 * fit of one group.
 */
public final class Phase implements AutoCloseable {
    /** What a phase counts. */
    public enum Counted {
        /** Nothing: the total is the size in bytes of what is worked on. */
        SIZE,
        /** Steps that have begun, which may differ in length. */
        STEPS,
        /** Bytes as they come from a file or a pipe. */
        BYTES,
        /** Bytes of unpacked text. */
        TEXT,
        ROWS,
        VALUES
    }

    /** In place of a total. */
    public static final long UNKNOWN = -1;

    /** A phase is shown once it has lasted this long, and one within it later still, so that short ones do not flicker. */
    private static final long OUTER_DELAY = MILLISECONDS.toNanos(200);

    private static final long INNER_DELAY = SECONDS.toNanos(1);

    /** The time left is estimated from no less than this time and this fraction of the work. */
    private static final long PACE_TIME = SECONDS.toNanos(3);

    private static final double PACE_FRACTION = 0.05;

    private static final ThreadLocal<@Nullable Phase> INNERMOST = new ThreadLocal<>();

    private final @Nullable Phase outer;
    private final @Nullable LongSupplier clock;
    private final long start;
    private final String name;
    private final Counted unit;
    private final long total;
    private final AtomicLong done = new AtomicLong();
    private volatile @Nullable Convergence convergence;
    private volatile @Nullable Phase inner;

    private record Convergence(double step, double tolerance) {}

    private Phase(@Nullable Phase outer, @Nullable LongSupplier clock, String name, Counted unit, long total) {
        this.outer = outer;
        this.clock = clock;
        this.name = name;
        this.unit = unit;
        this.total = total;
        start = clock == null ? 0 : clock.getAsLong();
    }

    /** Collects the phases that this thread opens until it closes the watch. The clock gives nanoseconds. */
    public static Phase watch(LongSupplier clock) {
        var watch = new Phase(null, clock, "", Counted.SIZE, UNKNOWN);
        INNERMOST.set(watch);
        return watch;
    }

    /** Opens a phase within this thread's innermost. The name may be empty. */
    public static Phase of(String name, Counted unit, long total) {
        Phase outer = INNERMOST.get();
        var phase = new Phase(outer, outer == null ? null : outer.clock, name, unit, total);
        if (outer != null) {
            outer.inner = phase;
            INNERMOST.set(phase);
        }
        return phase;
    }

    /** Opens a phase that reads as "fold 3 of 10", or without a total as "iteration 3". */
    public static Phase steps(String name, long total) {
        return of(name, Counted.STEPS, total);
    }

    /** Adds to this thread's innermost phase, if that counts this unit. Call it for a block of work, not for each row. */
    public static void advance(Counted unit, long amount) {
        Phase phase = INNERMOST.get();
        if (phase != null && phase.unit == unit) {
            phase.done.addAndGet(amount);
        }
    }

    /** Says that the next step begins. */
    public void next() {
        done.incrementAndGet();
    }

    /** Sets the count. */
    public void reach(long count) {
        done.set(count);
    }

    /** Gives the size of a search's latest step, and the size at which it will stop. */
    public void converge(double step, double tolerance) {
        convergence = new Convergence(step, tolerance);
    }

    @Override
    public void close() {
        if (outer != null) {
            outer.inner = null;
            INNERMOST.set(outer);
        } else if (clock != null) {
            INNERMOST.remove();
        }
    }

    /** What a watch sees: words for each phase, outermost first, and the fraction of the outermost if it has a known end. */
    public record Snapshot(List<String> words, OptionalDouble fraction) {}

    /** The phases within this one. Safe for any thread. */
    public Snapshot snapshot() {
        long now = clock == null ? 0 : clock.getAsLong();
        var words = new ArrayList<String>();
        Phase outermost = null;
        for (Phase phase = inner; phase != null; phase = phase.inner) {
            if (now - phase.start < (outermost == null ? OUTER_DELAY : INNER_DELAY)) {
                break;
            }
            String text = phase.text(now - phase.start);
            if (!text.isEmpty()) {
                words.add(text);
                outermost = outermost == null && phase.unit != Counted.SIZE ? phase : outermost;
            }
        }
        return new Snapshot(
                words,
                outermost == null || outermost.total <= 0
                        ? OptionalDouble.empty()
                        : OptionalDouble.of(outermost.fraction()));
    }

    private double fraction() {
        return Math.clamp((double) (done.get() - (unit == Counted.STEPS ? 1 : 0)) / (double) total, 0, 1);
    }

    private String text(long age) {
        long count = done.get();
        if (unit == Counted.SIZE) {
            return total > 0 ? size(total) : "";
        } else if (unit == Counted.STEPS) {
            return count == 0 ? "" : name + " " + count + (total > 0 ? " of " + total : "") + nearness();
        } else if (total <= 0) {
            return unit == Counted.BYTES && total == UNKNOWN ? size(count) + " so far" : "";
        }
        double fraction = fraction();
        String left = age >= PACE_TIME && fraction >= PACE_FRACTION && fraction < 1
                ? " (" + time(Math.round(Math.ceil((double) NANOSECONDS.toMillis(age) / 1e3 * (1 / fraction - 1))))
                        + " left)"
                : "";
        return (name + " " + (int) (100 * fraction) + "%" + left).strip();
    }

    private String nearness() {
        Convergence last = convergence;
        return last == null ? "" : String.format(Locale.ROOT, " (step %.0e, stops at %.0e)", last.step, last.tolerance);
    }

    private static String size(long bytes) {
        return bytes < 1e6
                ? bytes / 1000 + " kB"
                : bytes < 1e9 ? bytes / 1_000_000 + " MB" : String.format(Locale.ROOT, "%.1f GB", (double) bytes / 1e9);
    }

    /** As minutes and seconds, such as "1:05". */
    public static String time(long seconds) {
        return String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60);
    }
}
