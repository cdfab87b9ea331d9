package tessera.table;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers, logical values, dates or times, held as doubles. NaN marks a missing value. */
public final class NumberColumn implements Column {
    private static final int SECONDS_PER_DAY = 86_400;

    private final ColumnType type;
    private final double[] values;

    private NumberColumn(ColumnType type, double[] values) {
        this.type = type;
        this.values = values;
    }

    /** Plain numbers. */
    public static NumberColumn of(double... values) {
        return new NumberColumn(ColumnType.NUMBER, values);
    }

    /** Values in the units that {@code type} states. */
    public static NumberColumn of(ColumnType type, double[] values) {
        if (type == ColumnType.TEXT || type == ColumnType.INTEGER) {
            throw new IllegalArgumentException("A column of type " + type + " is not held as doubles.");
        }
        return new NumberColumn(type, values);
    }

    public static NumberColumn logical(boolean... values) {
        var numbers = new double[values.length];
        for (int row = 0; row < values.length; row++) {
            numbers[row] = values[row] ? 1 : 0;
        }
        return new NumberColumn(ColumnType.LOGICAL, numbers);
    }

    /** The column's own array, exactly {@link #size} long. */
    public double[] values() {
        return values;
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
        return isMissing(row) ? null : format(type, values[row]);
    }

    @Override
    public NumberColumn take(int[] rows) {
        var taken = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        return new NumberColumn(type, taken);
    }

    @Override
    public NumberColumn slice(int from, int to) {
        return new NumberColumn(type, Arrays.copyOfRange(values, from, to));
    }

    /** A value as R, pandas and Spark all read it: the fewest digits that give it back, and ISO 8601 for dates. */
    public static String format(ColumnType type, double value) {
        // Beyond this the calendar has no date, and the number is all there is to show.
        double limit = type == ColumnType.DATE ? 3e11 : 3e11 * SECONDS_PER_DAY;
        if (!(Math.abs(value) < limit)) {
            return number(value);
        }
        return switch (type) {
            case LOGICAL -> value != 0 ? "TRUE" : "FALSE";
            case DATE -> LocalDate.ofEpochDay((long) Math.floor(value)).toString();
            case DATE_TIME -> dateTime(value);
            case TIME -> (value < 0 ? "-" : "") + clock(BigDecimal.valueOf(Math.abs(value)));
            case NUMBER, INTEGER, TEXT -> number(value);
        };
    }

    private static String number(double value) {
        if (Double.isInfinite(value)) {
            return value > 0 ? "Inf" : "-Inf";
        }
        if (value == Math.rint(value) && Math.abs(value) <= 0x1p53) {
            return value == 0 && 1 / value < 0 ? "-0.0" : Long.toString((long) value);
        }
        return Double.toString(value).replace('E', 'e');
    }

    private static String dateTime(double seconds) {
        long day = Math.floorDiv((long) Math.floor(seconds), SECONDS_PER_DAY);
        BigDecimal sinceMidnight = BigDecimal.valueOf(seconds).subtract(BigDecimal.valueOf(day * SECONDS_PER_DAY));
        return LocalDate.ofEpochDay(day) + " " + clock(sinceMidnight);
    }

    private static String clock(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        BigDecimal fraction = seconds.subtract(whole).stripTrailingZeros();
        long count = whole.longValue();
        return twoDigits(count / 3600) + ":" + twoDigits(count / 60 % 60) + ":" + twoDigits(count % 60)
                + fraction.toPlainString().substring(1);
    }

    private static String twoDigits(long value) {
        return (value < 10 ? "0" : "") + value;
    }

    static NumberColumn concat(List<? extends Column> parts, int size) {
        var values = new double[size];
        int at = 0;
        for (Column part : parts) {
            System.arraycopy(((NumberColumn) part).values, 0, values, at, part.size());
            at += part.size();
        }
        return new NumberColumn(parts.getFirst().type(), values);
    }
}
