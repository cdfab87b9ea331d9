package tessera.forecast.time;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import tessera.forecast.time.TimeStep.Unit;

/** A way to write times that a table holds as text or as plain numbers, such as 2024-01 or 20240131. */
final class TimeNotation {
    /** Digits alone count as a time only in these years. */
    private static final String YEAR = "(19|20)\\d\\d";

    private static final String MONTH = YEAR + "(0[1-9]|1[0-2])";
    private static final String DAY = MONTH + "(0[1-9]|[12]\\d|3[01])";

    /** A year and a week, as in 202452. It is no notation, since countries number their weeks differently. */
    static final Pattern YEAR_AND_WEEK = Pattern.compile(YEAR + "([0-4]\\d|5[0-3])");

    static final List<TimeNotation> DIGITS = List.of(
            new TimeNotation(
                    YEAR + "[1-4]",
                    parser("uuuu")
                            .appendValue(IsoFields.QUARTER_OF_YEAR, 1)
                            .parseDefaulting(IsoFields.DAY_OF_QUARTER, 1),
                    Unit.MONTH,
                    3),
            months(MONTH, "uuuuMM"),
            days(DAY, "uuuuMMdd"),
            new TimeNotation(DAY + "([01]\\d|2[0-3])", parser("uuuuMMddHH"), Unit.MICROSECOND, TimeStep.HOUR));

    static final List<TimeNotation> WORDS = List.of(
            days("\\d{4}-\\d\\d-\\d\\d", "uuuu-MM-dd"),
            months("\\d{4}-\\d\\d", "uuuu-MM"),
            months("\\d{4}/\\d\\d", "uuuu/MM"),
            months("\\d{4}M\\d\\d", "uuuu'M'MM"),
            months("\\d\\d/\\d{4}", "MM/uuuu"),
            months("\\d{4} \\p{L}{3}", "uuuu MMM"),
            months("\\p{L}{3} \\d{4}", "MMM uuuu"),
            months("\\p{L}{3}-\\d{4}", "MMM-uuuu"),
            months("\\p{L}{3,9} \\d{4}", "MMMM uuuu"),
            quarters("\\d{4}Q\\d", "uuuu'Q'Q"),
            quarters("\\d{4}-Q\\d", "uuuu-'Q'Q"),
            quarters("\\d{4} Q\\d", "uuuu 'Q'Q"),
            quarters("Q\\d \\d{4}", "'Q'Q uuuu"),
            new TimeNotation(
                    "\\d{4}-W\\d\\d",
                    parser("")
                            .appendValue(IsoFields.WEEK_BASED_YEAR, 4)
                            .appendLiteral("-W")
                            .appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2)
                            .parseDefaulting(ChronoField.DAY_OF_WEEK, 1),
                    Unit.DAY,
                    7));

    private final Pattern shape;
    private final DateTimeFormatter format;
    private final TimeStep finest;

    private TimeNotation(String shape, DateTimeFormatterBuilder format, Unit unit, long size) {
        this.shape = Pattern.compile(shape);
        this.format = format.parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
        finest = new TimeStep(unit, size);
    }

    private static DateTimeFormatterBuilder parser(String pattern) {
        return new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
    }

    private static TimeNotation days(String shape, String pattern) {
        return new TimeNotation(shape, parser(pattern), Unit.DAY, 1);
    }

    private static TimeNotation months(String shape, String pattern) {
        return new TimeNotation(shape, parser(pattern).parseDefaulting(ChronoField.DAY_OF_MONTH, 1), Unit.MONTH, 1);
    }

    private static TimeNotation quarters(String shape, String pattern) {
        return new TimeNotation(shape, parser(pattern).parseDefaulting(IsoFields.DAY_OF_QUARTER, 1), Unit.MONTH, 3);
    }

    /** The least step that it can write. */
    TimeStep finest() {
        return finest;
    }

    /** The microseconds since 1970 at which the time starts, if the text is one. */
    OptionalLong parse(String text) {
        try {
            return shape.matcher(text).matches()
                    ? OptionalLong.of(LocalDateTime.parse(text, format).toEpochSecond(ZoneOffset.UTC) * TimeStep.SECOND)
                    : OptionalLong.empty();
        } catch (DateTimeException _) {
            return OptionalLong.empty();
        }
    }

    String format(long microseconds) {
        return format.format(TimeStep.dateTime(microseconds));
    }
}
