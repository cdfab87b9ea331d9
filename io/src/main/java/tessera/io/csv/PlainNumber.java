package tessera.io.csv;

import static java.nio.charset.StandardCharsets.US_ASCII;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;

/**
 * The fast path: reads a number such as {@code -12.5} or {@code 3e-8} straight from bytes, correctly rounded. It leaves
 * all other spellings to {@link NumberText}, and so too whole numbers that a double might alter, such as {@code 007}.
 */
final class PlainNumber {
    /** As the decimal mark: read only numbers that have none. */
    static final char NO_MARK = '\uffff';

    static final int FAILED = -1;

    /** Any whole number of this many digits is exact as a double. */
    static final int EXACT_DIGITS = 15;

    private static final int LONG_DIGITS = 19;
    private static final int LONGEST_EXPONENT = 4;
    private static final long ZEROS = 0x3030_3030_3030_3030L;
    private static final long[] SCALES = {1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000};
    private static final double[] EXACT_POWERS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private final char mark;
    private double value;

    PlainNumber(char mark) {
        this.mark = mark;
    }

    /** The number that {@link #parse} last found. */
    double value() {
        return value;
    }

    /**
     * Reads the number at {@code from}. Eight bytes past its end must be readable.
     *
     * @return the index after it, or {@link #FAILED}
     */
    int parse(byte[] bytes, int from) {
        int first = from + minus(bytes[from]);
        int at = first;
        long digits = 0;
        for (int digit = bytes[at] - '0'; digit >= 0 && digit <= 9; digit = bytes[++at] - '0') {
            digits = 10 * digits + digit;
        }
        int whole = at - first;
        int significantWhole = whole == 1 && digits == 0 ? 0 : whole;
        int decimals = 0;
        if (bytes[at] == mark) {
            int count;
            do {
                long word = RecordCursor.word(bytes, at + 1 + decimals) ^ ZEROS;
                count = leadingDigits(word);
                digits = digits * SCALES[count] + valueOf(word, count);
                decimals += count;
            } while (count == Long.BYTES);
            if (decimals == 0) {
                return FAILED;
            }
            at += 1 + decimals;
        } else if (whole == 0 || whole > EXACT_DIGITS || (whole > 1 && bytes[first] == '0')) {
            return FAILED;
        }
        if ((bytes[at] | 0x20) == 'e' || whole + decimals > EXACT_DIGITS) {
            return parseRest(bytes, from, at, digits, decimals, significantWhole + decimals <= LONG_DIGITS);
        }
        // Both operands are exact, so the one rounding of the division is the right one (Clinger, 1990).
        value = signed((double) digits / EXACT_POWERS[decimals], bytes[from]);
        return at;
    }

    /** Goes on from the end of the digits, for a number with an exponent or with many digits. */
    private int parseRest(byte[] bytes, int from, int digitsEnd, long digits, int decimals, boolean areAllDigits) {
        int at = digitsEnd;
        int power = -decimals;
        if ((bytes[at] | 0x20) == 'e') {
            int sign = bytes[++at] == '-' ? -1 : 1;
            at += bytes[at] == '-' || bytes[at] == '+' ? 1 : 0;
            int first = at;
            int exponent = 0;
            for (; bytes[at] >= '0' && bytes[at] <= '9'; at++) {
                exponent = 10 * exponent + bytes[at] - '0';
            }
            if (at == first || at - first > LONGEST_EXPONENT) {
                return FAILED;
            }
            power += sign * exponent;
        }
        double magnitude = areAllDigits ? DecimalRounding.nearest(digits, power) : Double.NaN;
        if (Double.isNaN(magnitude)) {
            return parseSlowly(bytes, from, at);
        }
        value = signed(magnitude, bytes[from]);
        return at;
    }

    private int parseSlowly(byte[] bytes, int from, int to) {
        value = JavaDoubleParser.parseDouble(new String(bytes, from, to - from, US_ASCII).replace(',', '.'));
        return Double.isInfinite(value) ? FAILED : to;
    }

    /** 1 for a minus and 0 for anything else. Signs come at random, so a branch would be mispredicted half the time. */
    private static int minus(byte first) {
        return (((first & 0xff) ^ '-') - 1) >>> 31;
    }

    private static double signed(double magnitude, byte first) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(magnitude) | (long) minus(first) << 63);
    }

    /** How many of a word's bytes, from the lowest, are 0 to 9. */
    private static int leadingDigits(long word) {
        long above9 = ((word + 0x7676_7676_7676_7676L) | word) & 0x8080_8080_8080_8080L;
        return Long.numberOfTrailingZeros(above9) >>> 3;
    }

    /** The number that a word's lowest {@code count} bytes spell: they join in pairs, then fours, then all eight. */
    private static long valueOf(long word, int count) {
        int half = 4 * (Long.BYTES - count);
        long eights = word << half << half;
        long pairs = (eights * 10 + (eights >>> 8)) & 0x00ff_00ff_00ff_00ffL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_ffff_0000_ffffL;
        return (fours * 10_000 + (fours >>> 32)) & 0xffff_ffffL;
    }
}
