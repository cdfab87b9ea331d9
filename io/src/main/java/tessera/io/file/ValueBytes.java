package tessera.io.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.LocalDate;
import java.util.stream.LongStream;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;

/**
 * Writes the {@link NumberColumn#text text} of usual values straight into ASCII, several times as fast as by way of strings. Each method
 * returns where the text ends, or {@link #UNUSUAL}.
 */
public final class ValueBytes {
    public static final int UNUSUAL = -1;

    /** The room that one value may take. */
    public static final int LONGEST = 32;

    private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int NANO_DIGITS = 9;
    private static final int FRACTION_BITS = 52;

    /** From the first of these up to the last, a number is written without an exponent. */
    private static final double[] DECADES = {1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};

    /** So many decimals give a number of the first decade the 17 digits that identify any double. */
    private static final int MOST_DECIMALS = 19;

    private static final long[] FIVES =
            LongStream.iterate(1, power -> 5 * power).limit(MOST_DECIMALS + 1).toArray();

    private ValueBytes() {}

    /** A row that is not missing. */
    public static int put(NumberColumn column, int row, byte[] into, int at) {
        double value = column.values()[row];
        return switch (column.type()) {
            case NUMBER -> number(value, into, at);
            case DATE -> date(value, into, at);
            case DATE_TIME ->
                column.isWholeNanos(row) && !column.zones().showsOffsets()
                        ? dateTime((long) column.wholeSeconds(row), column.nanos(row), into, at)
                        : UNUSUAL;
            default -> UNUSUAL;
        };
    }

    /** No number is unusual. */
    public static int number(double value, byte[] into, int at) {
        double size = Math.abs(value);
        int start = value < 0 ? put('-', into, at) : at;
        if (size == Math.rint(size) && size <= 0x1p53 && Double.compare(value, -0.0) != 0) {
            return digits((long) size, 1, into, start);
        }
        if (size >= DECADES[0] && size < DECADES[DECADES.length - 1]) {
            return shortest(size, into, start);
        }
        byte[] text = NumberColumn.format(ColumnType.NUMBER, value).getBytes(US_ASCII);
        System.arraycopy(text, 0, into, at, text.length);
        return at + text.length;
    }

    /**
     * The nearest decimal of 15, 16 or 17 digits, whichever is the first to round to the value, without its trailing zeros. For the
     * value c 2^q, its 17 digits are c 5^k 2^(q + k), which 128 bits hold exactly. The next doubles are 5^k of those units away.
     */
    private static int shortest(double value, byte[] into, int at) {
        int decimals = MOST_DECIMALS;
        while (value >= DECADES[MOST_DECIMALS - decimals + 1]) {
            decimals--;
        }
        long significand = (Double.doubleToRawLongBits(value) & ((1L << FRACTION_BITS) - 1)) | 1L << FRACTION_BITS;
        long gap = FIVES[decimals];
        int shift = FRACTION_BITS - Math.getExponent(value) - decimals;
        long low = significand * gap;
        long digits = Math.multiplyHigh(significand, gap) << (Long.SIZE - shift) | low >>> shift;
        long rest = low & ((1L << shift) - 1);
        long rounded = 0;
        for (int step = 100; rounded == 0; step /= 10) {
            long kept = step == 100 ? digits / 100 : step == 10 ? digits / 10 : digits;
            long down = (digits - kept * step) << shift | rest;
            long up = ((long) step << shift) - down;
            if (2 * Math.min(down, up) < gap) {
                rounded = step * (down < up || (down == up && kept % 2 == 0) ? kept : kept + 1);
            }
        }
        long whole = (long) value;
        return fraction(rounded - whole * (gap << decimals), decimals, into, digits(whole, 1, into, at));
    }

    private static int date(double days, byte[] into, int at) {
        if (!(days >= FIRST_DAY && days <= LAST_DAY)) {
            return UNUSUAL;
        }
        LocalDate date = LocalDate.ofEpochDay((long) Math.floor(days));
        int month = put('-', into, digits(date.getYear(), 4, into, at));
        return digits(date.getDayOfMonth(), 2, into, put('-', into, digits(date.getMonthValue(), 2, into, month)));
    }

    private static int dateTime(long seconds, int nanos, byte[] into, int at) {
        int end = date((double) Math.floorDiv(seconds, SECONDS_PER_DAY), into, at);
        if (end == UNUSUAL) {
            return end;
        }
        int second = Math.floorMod(seconds, SECONDS_PER_DAY);
        end = digits(second / 3600, 2, into, put(' ', into, end));
        end = digits(second / 60 % 60, 2, into, put(':', into, end));
        end = digits(second % 60, 2, into, put(':', into, end));
        return nanos == 0 ? end : fraction(nanos, NANO_DIGITS, into, end);
    }

    /** A point, and so many decimals without their trailing zeros. They must not all be zero. */
    private static int fraction(long decimals, int count, byte[] into, int at) {
        long left = decimals;
        int width = count;
        for (; left % 10_000 == 0; width -= 4) {
            left /= 10_000;
        }
        for (; left % 10 == 0; width--) {
            left /= 10;
        }
        return digits(left, width, into, put('.', into, at));
    }

    /** A whole number that is not negative, filled to a width with leading zeros. */
    private static int digits(long number, int width, byte[] into, int at) {
        int count = width;
        while (count < MOST_DECIMALS && number >= FIVES[count] << count) {
            count++;
        }
        long left = number;
        for (int place = at + count - 1; place >= at; place--, left /= 10) {
            into[place] = (byte) ('0' + left % 10);
        }
        return at + count;
    }

    private static int put(char character, byte[] into, int at) {
        into[at] = (byte) character;
        return at + 1;
    }
}
