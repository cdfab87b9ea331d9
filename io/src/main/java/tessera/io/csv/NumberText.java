package tessera.io.csv;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as people and spreadsheets write them: with either decimal mark, grouped thousands, a typographic minus or wide digits. */
final class NumberText {
    /** Spaces (plain, no-break, thin, narrow) and apostrophes. */
    private static final String NEUTRAL_GROUPERS = " \u00a0\u2009\u202f'’";

    private static final Pattern INFINITY = Pattern.compile("(?i)inf(inity)?");

    private static final Pattern QUANTITY = Pattern.compile("(?<sign>[-+−]?)(?<before>[^-+−\\d.,()]*+)"
            + "(?<number>[-+−]?[.,]?\\d(?:[\\d.,'’\\h]*\\d)?(?:[eE][-+]?\\d+)?)(?<after>(?:[^-\\d.,()][^()]*+)?)");

    /** A number as it is spelled, and what stands before and after it, as in $12, 30.1% or 5 kg. */
    record Quantity(String number, String unit) {}

    private NumberText() {}

    static Optional<Quantity> quantity(String text) {
        Matcher parts = QUANTITY.matcher(text);
        return parts.matches()
                ? Optional.of(new Quantity(
                        parts.group("sign") + parts.group("number"),
                        (parts.group("before") + parts.group("after")).replaceAll("\\h", "")))
                : Optional.empty();
    }

    /** Whether the text is a number under either decimal mark. */
    static boolean isNumber(String text) {
        return !Double.isNaN(parse(text, '.')) || !Double.isNaN(parse(text, ','));
    }

    /** Whether the text is digits alone, perhaps after a minus. */
    static boolean isWhole(String text) {
        int first = text.startsWith("-") ? 1 : 0;
        return text.length() > first && digitsEnd(text, first) == text.length();
    }

    /** Whether the text is a whole number that might not be the same after a trip through a double. */
    static boolean isFragile(String text) {
        return isWhole(text) && (text.length() > PlainNumber.EXACT_DIGITS || isPadded(text));
    }

    static boolean isPadded(String whole) {
        return whole.length() > 1 && whole.charAt(0) == '0';
    }

    static char otherMark(char mark) {
        return mark == '.' ? ',' : '.';
    }

    /** The nearest double, or NaN if the text is no number with this decimal mark, or too large for a double. */
    static double parse(String spelling, char mark) {
        String text = narrowed(spelling);
        var plain = new StringBuilder();
        int start = copySign(text, 0, plain);
        if (start < text.length() && (text.charAt(start) | 0x20) == 'i') {
            return !INFINITY.matcher(text).region(start, text.length()).matches()
                    ? Double.NaN
                    : plain.isEmpty() ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        int at = copyWholePart(text, start, otherMark(mark), plain);
        if (at >= 0 && at < text.length() && text.charAt(at) == mark) {
            int end = digitsEnd(text, at + 1);
            // Fortran and NumPy write "5." for a number, but "5," is the start of a list.
            if (end == at + 1 && (at == start || mark == ',')) {
                return Double.NaN;
            }
            plain.append('.').append(text, at + 1, end);
            at = end;
        }
        if (at <= start) {
            return Double.NaN;
        }
        if (at < text.length() && (text.charAt(at) == 'e' || text.charAt(at) == 'E')) {
            int digits = copySign(text, at + 1, plain.append('e'));
            at = digitsEnd(text, digits);
            if (at == digits) {
                return Double.NaN;
            }
            plain.append(text, digits, at);
        }
        double value = at == text.length() ? JavaDoubleParser.parseDouble(plain) : Double.NaN;
        return Double.isInfinite(value) ? Double.NaN : value;
    }

    /** East Asian input methods type digits and signs in full width, which Unicode keeps at a fixed distance from ASCII. */
    private static String narrowed(String text) {
        if (text.isEmpty() || text.charAt(0) < '！') {
            return text;
        }
        var narrow = new StringBuilder();
        text.chars().forEach(wide -> narrow.append((char) (wide >= '！' && wide <= '～' ? wide - '！' + '!' : wide)));
        return narrow.toString();
    }

    private static int copySign(String text, int at, StringBuilder plain) {
        char sign = at < text.length() ? text.charAt(at) : ' ';
        if (sign == '-' || sign == '−') {
            plain.append('-');
            return at + 1;
        }
        return sign == '+' ? at + 1 : at;
    }

    /** Groups are of three digits, or in the Indian way of two before the last three. Returns -1 for any others. */
    private static int copyWholePart(String text, int start, char grouper, StringBuilder plain) {
        int at = digitsEnd(text, start);
        plain.append(text, start, at);
        if (at == text.length() || (text.charAt(at) != grouper && NEUTRAL_GROUPERS.indexOf(text.charAt(at)) < 0)) {
            return at;
        }
        int leading = at - start;
        if (leading == 0 || leading > 3 || text.charAt(start) == '0') {
            return -1;
        }
        char used = text.charAt(at);
        int threes = 0;
        boolean indian = false;
        while (at < text.length() && text.charAt(at) == used) {
            int end = digitsEnd(text, at + 1);
            int length = end - at - 1;
            if (length == 2 && used == ',' && leading < 3 && threes == 0) {
                indian = true;
            } else if (length == 3) {
                threes++;
            } else {
                return -1;
            }
            plain.append(text, at + 1, end);
            at = end;
        }
        return indian && threes != 1 ? -1 : at;
    }

    private static int digitsEnd(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }
}
