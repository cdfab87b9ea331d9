package tessera.table;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbers, logical values, dates or times, held as doubles. NaN marks a missing value. A double resolves a present-day
 * instant to about 240 ns, so a column made by {@link #ofTimes} also keeps the nanoseconds that its doubles lose.
 */
public final class NumberColumn implements Column {
    private static final int NANO_DIGITS = 9;
    private static final int NANOS_PER_SECOND = 1_000_000_000;
    private static final int NANOS_PER_MICRO = 1_000;

    /** Below this many seconds, doubles lie less than a microsecond apart. */
    private static final double RESOLVES_MICROS = 0x1p33;

    /** Below this many seconds, they lie less than a nanosecond apart, and a count of nanoseconds is an exact double. */
    private static final double RESOLVES_NANOS = 0x1p23;

    /** Below this many seconds, the double and the nanoseconds together give the whole seconds back. */
    private static final double RESOLVES_SECONDS = 0x1p50;

    private static final int[] NONE = {};

    private final ColumnType type;
    private final double[] values;

    /**
     * A row's nanoseconds past the second, or 0 if its time is the shortest decimal that rounds to its double. Empty stands
     * for all zeros.
     */
    private final int[] extraNanos;

    private final boolean duration;

    private final RowZones zones;

    NumberColumn(ColumnType type, double[] values, int[] extraNanos, boolean duration, RowZones zones) {
        this.zones = zones;
        this.type = type;
        this.values = values;
        this.extraNanos = extraNanos;
        this.duration = duration;
    }

    /** Plain numbers. */
    public static NumberColumn of(double... values) {
        return of(ColumnType.NUMBER, values);
    }

    /** Values in the units that {@code type} states. */
    public static NumberColumn of(ColumnType type, double[] values) {
        if (type == ColumnType.TEXT || type == ColumnType.INTEGER) {
            throw new IllegalArgumentException("A column of type " + type + " is not held as doubles.");
        }
        return new NumberColumn(type, values, NONE, false, RowZones.UTC);
    }

    /**
     * Date-times or times that are exact to the nanosecond, for 35 million years either side of 0. Takes over both arrays
     * and changes them.
     *
     * @param seconds whole seconds, rounded down, or NaN where missing. With 0 nanoseconds, any double will do.
     * @param nanos what to add to them, from 0 to 999,999,999
     */
    public static NumberColumn ofTimes(ColumnType type, double[] seconds, int[] nanos) {
        if ((type != ColumnType.DATE_TIME && type != ColumnType.TIME) || seconds.length != nanos.length) {
            throw new IllegalArgumentException("Give date-times or times, with nanoseconds for each row.");
        }
        boolean needed = false;
        for (int row = 0; row < nanos.length; row++) {
            double whole = seconds[row];
            if (Objects.checkIndex(nanos[row], NANOS_PER_SECOND) != 0) {
                if (Math.abs(whole - Math.floor(whole)) > 0) {
                    throw new IllegalArgumentException("Nanoseconds go with whole seconds, not with " + whole + ".");
                }
                seconds[row] = nearest(whole, nanos[row]);
                boolean doubleSuffices = nanos[row] % NANOS_PER_MICRO == 0 && Math.abs(whole) < RESOLVES_MICROS;
                nanos[row] = doubleSuffices || !(Math.abs(whole) < RESOLVES_SECONDS) ? 0 : nanos[row];
                needed |= nanos[row] != 0;
            }
        }
        return new NumberColumn(type, seconds, needed ? nanos : NONE, false, RowZones.UTC);
    }

    /** Correctly rounded: where the sum rounds twice, no count of nanoseconds lies near enough to a tie to show it. */
    private static double nearest(double wholeSeconds, int nanos) {
        return Math.abs(wholeSeconds) < RESOLVES_NANOS
                ? (wholeSeconds * NANOS_PER_SECOND + nanos) / NANOS_PER_SECOND
                : wholeSeconds + (double) nanos / NANOS_PER_SECOND;
    }

    public static NumberColumn logical(boolean... values) {
        var numbers = new double[values.length];
        for (int row = 0; row < values.length; row++) {
            numbers[row] = values[row] ? 1 : 0;
        }
        return of(ColumnType.LOGICAL, numbers);
    }

    /** The column's own array, exactly {@link #size} long. A time is here as the double nearest to it. */
    public double[] values() {
        return values;
    }

    /** The seconds of a date-time or a time, rounded down to a whole number. NaN if it is missing. */
    public double wholeSeconds(int row) {
        return hasExtraNanos(row)
                ? Math.rint(values[row] - (double) extraNanos[row] / NANOS_PER_SECOND)
                : Math.floor(values[row]);
    }

    /** The nanoseconds past {@link #wholeSeconds}, rounded down. 0 if the row is missing. */
    public int nanos(int row) {
        double value = values[row];
        if (hasExtraNanos(row) || !Double.isFinite(value)) {
            return hasExtraNanos(row) ? extraNanos[row] : 0;
        }
        double whole = Math.floor(value);
        int nanos = NANOS_PER_MICRO * (int) Math.rint((value - whole) * (NANOS_PER_SECOND / NANOS_PER_MICRO));
        if (value == whole || (Math.abs(whole) < RESOLVES_MICROS && nearest(whole, nanos) == value)) {
            return nanos;
        }
        return BigDecimal.valueOf(value)
                .subtract(new BigDecimal(whole))
                .setScale(NANO_DIGITS, RoundingMode.FLOOR)
                .unscaledValue()
                .intValue();
    }

    /** Whether {@link #wholeSeconds} and {@link #nanos} are all of a row's time: it is finite, and has no finer part. */
    public boolean isWholeNanos(int row) {
        return hasExtraNanos(row)
                || (Double.isFinite(values[row]) && nearest(wholeSeconds(row), nanos(row)) == values[row]);
    }

    /** Whether some row may hold more than {@link #values} shows. */
    public boolean hasExtraNanos() {
        return Arrays.stream(extraNanos).anyMatch(nanos -> nanos != 0);
    }

    private boolean hasExtraNanos(int row) {
        return extraNanos.length > 0 && extraNanos[row] != 0;
    }

    int[] extraNanos() {
        return extraNanos;
    }

    /** The same times, marked as lengths of time. A typed file then does not take those below 24 hours for times of day. */
    public NumberColumn asDuration() {
        if (type != ColumnType.TIME) {
            throw new IllegalArgumentException("A " + type + " column is no duration.");
        }
        return new NumberColumn(type, values, extraNanos, true, zones);
    }

    public boolean isDuration() {
        return duration;
    }

    /** The same instants, with the time zones that they were recorded in. */
    public NumberColumn inZones(RowZones given) {
        if (type != ColumnType.DATE_TIME || (given.ids() != null && given.ids().size() != size())) {
            throw new IllegalArgumentException("Give date-times, with a time zone for each row.");
        }
        return new NumberColumn(type, values, extraNanos, duration, given);
    }

    public RowZones zones() {
        return zones;
    }

    @Override
    public ColumnType type() {
        return type;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public boolean isMissing(int row) {
        return Double.isNaN(values[row]);
    }

    @Override
    public @Nullable String text(int row) {
        if (isMissing(row)) {
            return null;
        }
        if (zones.showsOffsets()) {
            ZoneOffset offset = zones.offset(row, wholeSeconds(row));
            return ValueText.time(type, exactSeconds(row, offset.getTotalSeconds()))
                    + offset.getId().replace("Z", "+00:00");
        }
        return hasExtraNanos(row) ? ValueText.time(type, exactSeconds(row, 0)) : format(type, values[row]);
    }

    private BigDecimal exactSeconds(int row, int offset) {
        return BigDecimal.valueOf((long) wholeSeconds(row) + offset).add(BigDecimal.valueOf(nanos(row), NANO_DIGITS));
    }

    @Override
    public NumberColumn take(int[] rows) {
        var taken = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        int[] nanos = extraNanos.length == 0
                ? NONE
                : Arrays.stream(rows).map(row -> extraNanos[row]).toArray();
        return new NumberColumn(type, taken, nanos, duration, zones.select(ids -> ids.take(rows)));
    }

    @Override
    public NumberColumn slice(int from, int to) {
        int[] nanos = extraNanos.length == 0 ? NONE : Arrays.copyOfRange(extraNanos, from, to);
        return new NumberColumn(
                type, Arrays.copyOfRange(values, from, to), nanos, duration, zones.select(ids -> ids.slice(from, to)));
    }

    /** A value as R, pandas and Spark all read it: the fewest digits that give it back, and ISO 8601 for dates. */
    public static String format(ColumnType type, double value) {
        return ValueText.of(type, value);
    }

    /** Orders two rows that are not missing. */
    int compare(int a, int b) {
        int order = Double.compare(values[a], values[b]);
        if (order != 0 || extraNanos.length == 0) {
            return order;
        }
        order = Double.compare(wholeSeconds(a), wholeSeconds(b));
        return order != 0 ? order : Integer.compare(nanos(a), nanos(b));
    }

    static NumberColumn concat(List<? extends Column> parts, int size) {
        var values = new double[size];
        int[] nanos = NONE;
        boolean duration = false;
        int at = 0;
        for (Column column : parts) {
            var part = (NumberColumn) column;
            System.arraycopy(part.values, 0, values, at, part.size());
            if (part.extraNanos.length > 0) {
                nanos = nanos.length == 0 ? new int[size] : nanos;
                System.arraycopy(part.extraNanos, 0, nanos, at, part.size());
            }
            duration |= part.duration;
            at += part.size();
        }
        return new NumberColumn(parts.getFirst().type(), values, nanos, duration, RowZones.concat(parts));
    }
}
