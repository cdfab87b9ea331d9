package tessera.glm.text;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers with as many digits as a reader wants. What does not exist reads NA, as in R. */
public final class Digits {
    /** It formats as {@link Locale#ROOT} does, without loading the locale data, which takes as long as a small fit. */
    private static final @Nullable Locale NO_LOCALE = null;

    private Digits() {}

    /** At least this many significant digits, and all those before the point unless the number is huge. */
    public static String significant(double value, int digits) {
        if (!Double.isFinite(value) || value == 0) {
            return special(value);
        }
        int exponent = exponent(value, digits);
        return exponent < -4 || exponent >= 12
                ? format("%." + (digits - 1) + "e", value)
                : fixed(value, Math.max(0, digits - 1 - exponent));
    }

    public static String fixed(double value, int decimals) {
        if (!Double.isFinite(value)) {
            return special(value);
        }
        return format(Math.abs(value) < 1e12 ? "%." + decimals + "f" : "%.3e", value);
    }

    /** Numbers with their points in line and four digits or more each; in scientific notation if that is too wide. */
    public static List<String> column(double... values) {
        int[] exponents = Arrays.stream(values)
                .filter(value -> Double.isFinite(value) && value != 0)
                .mapToInt(value -> exponent(value, 4))
                .sorted()
                .toArray();
        int decimals = exponents.length == 0 ? 0 : Math.max(0, 3 - exponents[0]);
        boolean fits = exponents.length == 0 || Math.max(0, exponents[exponents.length - 1]) + decimals <= 8;
        return Arrays.stream(values)
                .mapToObj(value -> fits || !Double.isFinite(value) ? fixed(value, decimals) : format("%.3e", value))
                .toList();
    }

    public static String pValue(double p) {
        return p < 2e-16 ? "< 2e-16" : p < 1e-4 ? format("%.2e", p) : significant(p, 3);
    }

    public static String count(long count) {
        return String.format(NO_LOCALE, "%,d", count);
    }

    /** Such as "1 row" or "2,500 rows". */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    private static int exponent(double value, int digits) {
        String rounded = format("%." + (digits - 1) + "e", value);
        return Integer.parseInt(rounded.substring(rounded.indexOf('e') + 1));
    }

    private static String special(double value) {
        return Double.isNaN(value) ? "NA" : value == 0 ? "0" : value > 0 ? "Inf" : "-Inf";
    }

    private static String format(String pattern, double value) {
        return String.format(NO_LOCALE, pattern, value);
    }
}
