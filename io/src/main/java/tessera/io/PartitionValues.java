package tessera.io;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.TextColumn;

/** Gives the values in the names of {@code key=value} folders the type that loses nothing of them, or leaves them text. */
final class PartitionValues {
    /** Up to here a double holds every whole number. */
    private static final long EXACT = 1L << 53;

    /** An exponent must follow a fraction, since 12E3 is more likely a code. */
    private static final String DECIMAL = "-?(0|[1-9]\\d*)(\\.\\d+([eE][-+]?\\d{1,3})?)?";

    private PartitionValues() {}

    static Column typed(TextColumn text) {
        if (allMatch(text, "-?\\d+")) {
            return wholeNumbers(text).orElse(text);
        }
        if (allMatch(text, DECIMAL)) {
            return doublesKeep(text.dictionary()) ? converted(text, ColumnType.NUMBER, Double::parseDouble) : text;
        }
        if (allMatch(text, "(?i)true|false")) {
            return converted(text, ColumnType.LOGICAL, value -> Boolean.parseBoolean(value) ? 1 : 0);
        }
        try {
            return converted(text, ColumnType.DATE, value ->
                    (double) LocalDate.parse(value).toEpochDay());
        } catch (DateTimeParseException _) {
            return text;
        }
    }

    /** Empty unless every value would be written back as it is: 01 and 10 would, but not 01 and 1. */
    private static Optional<Column> wholeNumbers(TextColumn text) {
        int width = text.dictionary().stream()
                .filter(value -> value.matches("0\\d+"))
                .mapToInt(String::length)
                .max()
                .orElse(0);
        var values = new long[text.size()];
        var missing = new BitSet();
        boolean small = true;
        for (int row = 0; row < values.length; row++) {
            missing.set(row, text.isMissing(row));
            try {
                values[row] =
                        missing.get(row) ? 0 : Long.parseLong(text.dictionary().get(text.codes()[row]));
            } catch (NumberFormatException _) {
                return Optional.empty();
            }
            small &= -EXACT <= values[row] && values[row] <= EXACT;
        }
        var integers = IntegerColumn.of(values, missing, width);
        if (!IntStream.range(0, values.length).allMatch(row -> Objects.equals(integers.text(row), text.text(row)))) {
            return Optional.empty();
        }
        return Optional.of(small && width == 0 ? integers.toNumbers() : integers);
    }

    /**
     * Whether doubles keep every digit, and keep the values apart. Zeros may pad all values to one length, as in the prices
     * 1.50 and 2.25, but in the versions 1.9 and 1.10 the last zero counts.
     */
    private static boolean doublesKeep(List<String> values) {
        List<BigDecimal> exact = values.stream().map(BigDecimal::new).toList();
        boolean padded = values.stream().anyMatch(value -> value.matches(".*\\.\\d+0"));
        return exact.stream().allMatch(PartitionValues::isShortestForItsDouble)
                && exact.stream().map(BigDecimal::doubleValue).distinct().count() == values.size()
                && (!padded || exact.stream().map(BigDecimal::scale).distinct().count() == 1);
    }

    private static boolean isShortestForItsDouble(BigDecimal value) {
        return Double.isFinite(value.doubleValue())
                && BigDecimal.valueOf(value.doubleValue()).compareTo(value) == 0;
    }

    private static boolean allMatch(TextColumn text, String pattern) {
        return text.dictionary().stream().allMatch(value -> value.matches(pattern));
    }

    private static Column converted(TextColumn text, ColumnType type, ToDoubleFunction<String> parse) {
        return NumberColumn.of(
                type,
                IntStream.of(text.codes())
                        .mapToDouble(code -> code < 0
                                ? Double.NaN
                                : parse.applyAsDouble(text.dictionary().get(code)))
                        .toArray());
    }
}
