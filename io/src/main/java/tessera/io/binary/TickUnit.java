package tessera.io.binary;

import java.math.BigDecimal;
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

    TickUnit(int perSecond) {
        this.perSecond = perSecond;
        nanosEach = NANOS_PER_SECOND / perSecond;
    }

    /** Sets a row to a count of these ticks, exactly. */
    public void put(long ticks, Sink sink, int row) {
        if (this == NANOS && ticks % NANOS_PER_MICRO == 0) {
            MICROS.put(ticks / NANOS_PER_MICRO, sink, row);
        } else if (this != NANOS && Math.abs((double) ticks) < (double) (RESOLVES_MICROS * perSecond)) {
            sink.numbers()[row] = (double) ticks / (double) perSecond;
        } else {
            long seconds = Math.floorDiv(ticks, perSecond);
            sink.setTime(row, seconds, (int) (ticks - seconds * perSecond) * nanosEach);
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
