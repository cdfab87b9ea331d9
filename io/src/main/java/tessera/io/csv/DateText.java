package tessera.io.csv;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tessera.io.ReadOptions.DateOrder;

/**
 * Text in the shape of a date, perhaps with a time, before it is known which of its three numbers is which.
 *
 * @param order the order that the text itself shows, if it does
 * @param seconds since midnight UTC, or null for a date alone
 * @param zone the offset as it was written, if any
 */
record DateText(
        int first,
        int second,
        int third,
        @Nullable DateOrder order,
        boolean shortYear,
        @Nullable BigDecimal seconds,
        @Nullable String zone) {
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int NANO_DIGITS = 9;
    private static final int LONGEST = 64;

    /** As in R and POSIX, 69 is 1969 and 68 is 2068. */
    private static final int FIRST_SHORT_YEAR = 69;

    /** With the greatest digit that each place may hold. */
    private static final String PLAIN_TIMESTAMP = "9999-19-39 29:59:59";

    private static final int PLAIN_DATE_LENGTH = 10;

    private static final String THEN_TIME = "(?:(?:T|,? +)(?<time>\\d.*))?";
    private static final Pattern NUMBERS =
            Pattern.compile("(?<a>\\d{4}|\\d\\d?)(?<gap>[-/.])(?<b>\\d\\d?)\\k<gap>(?<c>\\d{4}|\\d\\d?)" + THEN_TIME);
    private static final Pattern DAY_THEN_NAME = Pattern.compile(
            "(?<day>\\d\\d?)\\.?[- ]?(?<name>[A-Za-z]{3,9})[.,]?[- ]?(?<year>\\d{4}|\\d\\d)" + THEN_TIME);
    private static final Pattern NAME_THEN_DAY =
            Pattern.compile("(?<name>[A-Za-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})" + THEN_TIME);
    private static final Pattern CLOCK = Pattern.compile("(?<sign>-)?(?<h>\\d{1,12}):(?<m>[0-5]\\d)"
            + "(?::(?<s>[0-5]\\d(?:[.,]\\d+)?))? ?(?<half>[AaPp][Mm])?"
            + " ?(?<zone>Z|UTC|GMT|(?<ahead>[-+])(?<zh>[01]\\d)(?::?(?<zm>[0-5]\\d))?)?");

    static @Nullable DateText parse(String text) {
        if (text.length() > LONGEST) {
            return null;
        }
        if (isPlain(text)) {
            BigDecimal seconds = text.length() == PLAIN_DATE_LENGTH
                    ? null
                    : BigDecimal.valueOf(3600L * pair(text, 11) + 60L * pair(text, 14) + pair(text, 17));
            int year = 100 * pair(text, 0) + pair(text, 2);
            return new DateText(year, pair(text, 5), pair(text, 8), DateOrder.YMD, false, seconds, null);
        }
        Matcher date = NUMBERS.matcher(text);
        if (date.matches()) {
            return ofNumbers(date);
        }
        if (!date.usePattern(DAY_THEN_NAME).matches()
                && !date.usePattern(NAME_THEN_DAY).matches()) {
            return null;
        }
        String name = date.group("name").toUpperCase(Locale.ROOT);
        for (Month month : Month.values()) {
            if (month.name().startsWith(name)) {
                boolean shortYear = date.group("year").length() == 2;
                return of(number(date, "day"), month.getValue(), number(date, "year"), DateOrder.DMY, shortYear, date);
            }
        }
        return null;
    }

    /** The seconds of a time of day such as 9:30 or 2:05 PM, or of a duration such as 36:00:00; else null. */
    static @Nullable BigDecimal parseTime(String text) {
        Matcher clock = CLOCK.matcher(text);
        if (text.length() > LONGEST || !clock.matches() || clock.group("zone") != null) {
            return null;
        }
        // Without seconds, 60:40 is more likely a ratio, or minutes and seconds.
        BigDecimal seconds = clock.group("s") == null && hours(clock) > 24 ? null : seconds(clock);
        return seconds == null || clock.group("sign") == null ? seconds : seconds.negate();
    }

    /** The nanoseconds past the whole second. 0 for null, and for a time so fine that only a double can come near it. */
    static int nanos(@Nullable BigDecimal seconds) {
        return seconds == null || !hasNanos(seconds)
                ? 0
                : seconds.subtract(seconds.setScale(0, RoundingMode.FLOOR))
                        .movePointRight(NANO_DIGITS)
                        .intValue();
    }

    /** What is left without the {@link #nanos}; NaN for null. */
    static double withoutNanos(@Nullable BigDecimal seconds) {
        return seconds == null
                ? Double.NaN
                : (hasNanos(seconds) ? seconds.setScale(0, RoundingMode.FLOOR) : seconds).doubleValue();
    }

    private static boolean hasNanos(BigDecimal seconds) {
        return seconds.scale() > 0
                && (seconds.scale() <= NANO_DIGITS
                        || seconds.stripTrailingZeros().scale() <= NANO_DIGITS);
    }

    /** Seconds since 1970 {@link #withoutNanos}, or NaN if the calendar has no such day in the assumed order. */
    double epochSeconds(DateOrder assumed) {
        DateOrder used = order != null ? order : assumed;
        if (used == DateOrder.YMD && order == null && !shortYear) {
            return Double.NaN;
        }
        int year = used == DateOrder.YMD ? first : third;
        int month = used == DateOrder.MDY ? first : second;
        int day = switch (used) {
            case DMY -> first;
            case MDY -> second;
            case YMD -> third;
        };
        year += !shortYear ? 0 : year >= FIRST_SHORT_YEAR ? 1900 : 2000;
        if (month < 1 || month > 12 || !YearMonth.of(year, month).isValidDay(day)) {
            return Double.NaN;
        }
        var midnight = BigDecimal.valueOf(LocalDate.of(year, month, day).toEpochDay() * SECONDS_PER_DAY);
        return withoutNanos(seconds == null ? midnight : midnight.add(seconds));
    }

    /** The forms that programs write, often with every row distinct, deserve better than the patterns' speed. */
    private static boolean isPlain(String text) {
        boolean fits = text.length() == PLAIN_DATE_LENGTH
                || text.length() == PLAIN_TIMESTAMP.length()
                || (text.length() == PLAIN_TIMESTAMP.length() + 1 && text.endsWith("Z"));
        for (int i = 0; fits && i < Math.min(text.length(), PLAIN_TIMESTAMP.length()); i++) {
            char most = PLAIN_TIMESTAMP.charAt(i);
            char found = text.charAt(i);
            fits = found == most || (most <= '9' && found >= '0' && found < most) || (most == ' ' && found == 'T');
        }
        return fits && (text.length() == PLAIN_DATE_LENGTH || pair(text, 11) < 24);
    }

    private static int pair(String digits, int at) {
        return 10 * (digits.charAt(at) - '0') + (digits.charAt(at + 1) - '0');
    }

    private static @Nullable DateText ofNumbers(Matcher date) {
        int a = date.group("a").length();
        int b = date.group("b").length();
        int c = date.group("c").length();
        boolean shortYear = a < 4 && c < 4;
        String gap = date.group("gap");
        // 1.2.10 and 3-4-12 are version numbers and codes.
        if ((a == 4 && c == 4) || (shortYear && (gap.equals("/") ? c < 2 : a + b + c < 6))) {
            return null;
        }
        DateOrder order = a == 4 ? DateOrder.YMD : c == 4 && gap.equals(".") ? DateOrder.DMY : null;
        return of(number(date, "a"), number(date, "b"), number(date, "c"), order, shortYear, date);
    }

    private static @Nullable DateText of(
            int a, int b, int c, @Nullable DateOrder order, boolean shortYear, Matcher date) {
        String time = date.group("time");
        if (time == null) {
            return new DateText(a, b, c, order, shortYear, null, null);
        }
        Matcher clock = CLOCK.matcher(time);
        BigDecimal seconds = clock.matches() && hours(clock) <= 24 ? seconds(clock) : null;
        return seconds == null ? null : new DateText(a, b, c, order, shortYear, seconds, clock.group("zone"));
    }

    private static @Nullable BigDecimal seconds(Matcher clock) {
        long hour = hours(clock);
        String half = clock.group("half");
        if (half != null) {
            if (hour > 12) {
                return null;
            }
            hour = hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0);
        }
        long ahead = ("-".equals(clock.group("ahead")) ? -1 : 1) * (60L * number(clock, "zh") + number(clock, "zm"));
        var whole = BigDecimal.valueOf(60 * (60 * hour + number(clock, "m") - ahead));
        String seconds = clock.group("s");
        return seconds == null ? whole : whole.add(new BigDecimal(seconds.replace(',', '.')));
    }

    /** Of up to twelve digits, so that a double holds the seconds exactly. */
    private static long hours(Matcher clock) {
        return Long.parseLong(clock.group("h"));
    }

    private static int number(Matcher match, String group) {
        String digits = match.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
