package tessera.table;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;

/** Numbers, dates and times as text that R, pandas and Spark all read back as the same value. */
final class ValueText {
    private static final int SECONDS_PER_DAY = 86_400;

    /** Beyond this many days from 1970 the calendar has no date, and the number is all there is to show. */
    private static final double MOST_DAYS = 3e11;

    private ValueText() {}

    static String of(ColumnType type, double value) {
        if (!(Math.abs(value) < (type == ColumnType.DATE ? MOST_DAYS : MOST_DAYS * SECONDS_PER_DAY))) {
            return number(value);
        }
        return switch (type) {
            case LOGICAL -> value != 0 ? "TRUE" : "FALSE";
            case DATE -> LocalDate.ofEpochDay((long) Math.floor(value)).toString();
            case DATE_TIME, TIME -> time(type, BigDecimal.valueOf(value));
            case NUMBER, INTEGER, TEXT -> number(value);
        };
    }

    /** A date-time or a time, with as many decimals as its seconds need. */
    static String time(ColumnType type, BigDecimal seconds) {
        if (type == ColumnType.TIME) {
            return (seconds.signum() < 0 ? "-" : "") + clock(seconds.abs());
        }
        long day = Math.floorDiv(seconds.setScale(0, RoundingMode.FLOOR).longValue(), SECONDS_PER_DAY);
        return LocalDate.ofEpochDay(day) + " " + clock(seconds.subtract(BigDecimal.valueOf(day * SECONDS_PER_DAY)));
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
}
