package tessera.forecast.time;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The distance from one time of a series to the next. */
public record TimeStep(Unit unit, long size) {
    /** Days and months are not fixed lengths of time: clocks change, and months differ. */
    public enum Unit {
        NUMBER,
        MICROSECOND,
        DAY,
        MONTH
    }

    static final long SECOND = 1_000_000;
    static final long MINUTE = 60 * SECOND;
    static final long HOUR = 60 * MINUTE;
    static final long DAY = 24 * HOUR;

    static LocalDateTime dateTime(long tick) {
        return LocalDateTime.ofEpochSecond(Math.floorDiv(tick, SECOND), 0, ZoneOffset.UTC);
    }

    /** When a clock in the zone first shows a tick. A time that it skips moves forward. */
    static long instant(long local, ZoneId zone) {
        return dateTime(local).atZone(zone).toEpochSecond() * SECOND + Math.floorMod(local, SECOND);
    }

    /** The steps in a day, a week or a year, whichever is the usual cycle for this step; 1 if none is. */
    public int usualPeriod() {
        return switch (unit) {
            case NUMBER -> 1;
            case MICROSECOND -> size < MINUTE ? 1 : stepsIn(DAY);
            case DAY -> size < 7 ? 7 : size % 7 == 0 ? stepsIn(52 * 7) : 1; // Weekdays recur in 7 steps.
            case MONTH -> stepsIn(12);
        };
    }

    private int stepsIn(long cycle) {
        return cycle % size == 0 ? (int) (cycle / size) : 1;
    }

    /** Such as "15 minutes" or "1 quarter". */
    @Override
    public String toString() {
        return switch (unit) {
            case NUMBER -> Long.toString(size);
            case MICROSECOND ->
                size % HOUR == 0
                        ? in(HOUR, "hour")
                        : size % MINUTE == 0
                                ? in(MINUTE, "minute")
                                : size % SECOND == 0 ? in(SECOND, "second") : in(1, "microsecond");
            case DAY -> size % 7 == 0 ? in(7, "week") : in(1, "day");
            case MONTH -> size % 12 == 0 ? in(12, "year") : size == 3 ? in(3, "quarter") : in(1, "month");
        };
    }

    private String in(long length, String name) {
        return size / length + " " + name + (size == length ? "" : "s");
    }
}
