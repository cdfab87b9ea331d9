package tessera.io.binary;

import java.math.BigDecimal;
import java.nio.LongBuffer;
import tessera.table.NumberColumn;

/** The units in which files count time. */
public enum TickUnit {
    SECONDS(1),
    MILLIS(1_000),
    MICROS(1_000_000),
    NANOS(1_000_000_000);

    public static final int SECONDS_PER_DAY = 86_400;

    private static final int NANOS_PER_SECOND = 1_000_000_000;
    private static final int NANOS_PER_MICRO = 1_000;

    /** Within this many seconds of 0, a double tells all microseconds apart. */
    private static final long RESOLVES_MICROS = 1L << 33;

    private final long perSecond;
    private final int nanosEach;

    /** Counts smaller than this are exact as doubles of seconds. 0 for nanoseconds. */
    private final long doubleLimit;

    TickUnit(int perSecond) {
        this.perSecond = perSecond;
        nanosEach = NANOS_PER_SECOND / perSecond;
        doubleLimit = nanosEach < NANOS_PER_MICRO ? 0 : RESOLVES_MICROS * perSecond;
    }

    /** Sets a row to a count of these ticks, exactly. */
    public void put(long ticks, Sink sink, int row) {
        if (-doubleLimit < ticks && ticks < doubleLimit) {
            sink.numbers()[row] = (double) ticks / (double) perSecond;
        } else if (this != NANOS) {
            sink.setTime(row, Math.floorDiv(ticks, perSecond), Math.floorMod(ticks, (int) perSecond) * nanosEach);
        } else if (ticks % NANOS_PER_MICRO == 0 && Math.abs(ticks / NANOS_PER_MICRO) < MICROS.doubleLimit) {
            long micros = ticks / NANOS_PER_MICRO;
            sink.numbers()[row] = (double) micros / (double) MICROS.perSecond;
        } else {
            sink.setTime(row, Math.floorDiv(ticks, NANOS_PER_SECOND), Math.floorMod(ticks, NANOS_PER_SECOND));
        }
    }

    /** The same for the rows from {@code at} on, one for each count that remains in a buffer. */
    public void putAll(LongBuffer counts, Sink sink, int at) {
        double[] seconds = sink.numbers();
        double divisor = (double) perSecond;
        long limit = doubleLimit;
        for (int k = 0, first = counts.position(), count = counts.remaining(); k < count; k++) {
            long ticks = counts.get(first + k);
            if (-limit < ticks && ticks < limit) {
                seconds[at + k] = (double) ticks / divisor;
            } else {
                put(ticks, sink, at + k);
            }
        }
    }

    /** A row's time as a count of these ticks, if they {@link #hold} it; 0 if it is missing. */
    public long count(NumberColumn times, int row) {
        // Near the least long the product wraps around, and the sum wraps back.
        return ((long) times.wholeSeconds(row)) * perSecond + times.nanos(row) / nanosEach;
    }

    /** Whether a time is a whole number of these ticks, and one that a long holds. */
    boolean hold(double wholeSeconds, int nanos) {
        return nanos % nanosEach == 0
                && (Math.abs(wholeSeconds) * (double) perSecond < 9e18
                        || new BigDecimal(wholeSeconds)
                                        .multiply(BigDecimal.valueOf(perSecond))
                                        .add(BigDecimal.valueOf(nanos / nanosEach))
                                        .toBigInteger()
                                        .bitLength()
                                < Long.SIZE);
    }
}
