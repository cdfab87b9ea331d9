package tessera.io.csv;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Origins;
import tessera.table.TextColumn;
import tessera.table.text.Excerpt;

/**
 * Gives a column the first type that all its values on all ranks have. It looks at each distinct spelling, not at each
 * row. Its instance methods are collective, and take the same branch on every rank.
 */
final class ColumnTyper {
    /** More digits than any finite double has before the point. */
    private static final int LONGEST_WHOLE = 310;

    private final Communicator world;
    private final String name;
    private final int[] codes;
    private final Spellings spellings;
    private final Origins origins;
    private final ReadOptions options;

    ColumnTyper(
            Communicator world, String name, int[] codes, Spellings spellings, Origins origins, ReadOptions options) {
        this.world = world;
        this.name = name;
        this.codes = codes;
        this.spellings = spellings;
        this.origins = origins;
        this.options = options;
    }

    /** Whether this rank's first value rules out every type but text. Not collective. */
    static boolean startsWithText(Spellings spellings, ReadOptions options) {
        String first = spellings.size() == 0 ? "" : spellings.text(0);
        return !CellText.isMissingNumber(first, options.missing())
                && !NumberText.isNumber(first)
                && !NumberText.isWhole(first)
                && Double.isNaN(truth(first))
                && Double.isNaN(DateText.parseTime(first))
                && DateText.parse(first) == null;
    }

    Column typed(DecimalMarks marks) {
        return identifiers()
                .or(() -> numbers(marks))
                .or(this::logical)
                .or(() -> parseAll(DateText::parseTime).map(seconds -> column(ColumnType.TIME, seconds)))
                .or(this::dates)
                .orElseGet(this::text);
    }

    TextColumn text() {
        var entries = new ArrayList<@Nullable String>(spellings.size());
        for (int code = 0; code < spellings.size(); code++) {
            String text = spellings.text(code);
            entries.add(CellText.isMissing(text, options.missing()) ? null : CellText.unguard(text));
        }
        return TextColumn.ofCodes(codes, entries);
    }

    /** Whole numbers that doubles would alter: as integers if that keeps every digit, and else as text. */
    private Optional<Column> identifiers() {
        if (!all(NumberText::isWhole) || !any(text -> NumberText.isPadded(text) || !fitsDouble(text))) {
            return Optional.empty();
        }
        int width = world.allreduce(
                values().filter(NumberText::isPadded)
                        .mapToInt(String::length)
                        .max()
                        .orElse(0),
                Op.MAX);
        if (all(text -> fitsLong(text)
                && (text.startsWith("-")
                        ? !text.startsWith("-0")
                        : text.length() == width || (text.length() > width && !NumberText.isPadded(text))))) {
            return Optional.of(integers(width));
        }
        // An 08 among 7 and 9 is a number that was typed carelessly; a 007 among 12 is a code.
        boolean areNumbers = width <= 2 && all(text -> fitsDouble(text) || isRoundedDouble(text));
        return areNumbers ? Optional.empty() : Optional.of(text());
    }

    private static boolean fitsDouble(String whole) {
        return whole.length() <= PlainNumber.EXACT_DIGITS
                || (fitsLong(whole) && Long.parseLong(whole) >= -(1L << 53) && Long.parseLong(whole) <= 1L << 53);
    }

    private static boolean fitsLong(String whole) {
        return whole.length() < 19
                || (whole.length() <= LONGEST_WHOLE
                        && new BigDecimal(whole).toBigInteger().bitLength() < Long.SIZE);
    }

    /** Whether a long run of digits is how a program prints some double, exactly or to 17 digits and then zeros. */
    private static boolean isRoundedDouble(String whole) {
        double value = NumberText.parse(whole, '.');
        if (Double.isNaN(value) || whole.length() > LONGEST_WHOLE) {
            return false;
        }
        var exact = new BigDecimal(whole);
        return exact.compareTo(new BigDecimal(value)) == 0 || exact.compareTo(BigDecimal.valueOf(value)) == 0;
    }

    private IntegerColumn integers(int width) {
        var byCode = new long[spellings.size()];
        var absent = new BitSet();
        for (int code = 0; code < byCode.length; code++) {
            String text = spellings.text(code);
            absent.set(code, isMissing(text));
            byCode[code] = absent.get(code) ? 0 : Long.parseLong(text);
        }
        var values = new long[codes.length];
        var missing = new BitSet();
        for (int row = 0; row < codes.length; row++) {
            if (codes[row] == TextColumn.MISSING || absent.get(codes[row])) {
                missing.set(row);
            } else {
                values[row] = byCode[codes[row]];
            }
        }
        return IntegerColumn.of(values, missing, width);
    }

    private Optional<Column> numbers(DecimalMarks marks) {
        Optional<double[]> point = marks.allows('.') ? parseAll(text -> NumberText.parse(text, '.')) : Optional.empty();
        Optional<double[]> comma = marks.allows(',') ? parseAll(text -> NumberText.parse(text, ',')) : Optional.empty();
        if (point.isEmpty() || comma.isEmpty() || world.all(Arrays.equals(point.get(), comma.get()))) {
            return point.or(() -> comma).map(values -> column(ColumnType.NUMBER, values));
        }
        Optional<Character> mark = marks.settle(any(text -> groups(text, '.')), any(text -> groups(text, ',')));
        if (mark.isEmpty()) {
            throw refusal(
                    text -> NumberText.parse(text, '.') != NumberText.parse(text, ','),
                    text -> "could have a decimal mark or a thousands separator. " + "Pass --decimal point if it means "
                            + meaning(text, '.') + ", or --decimal comma if it means " + meaning(text, ','));
        }
        return Optional.of(column(ColumnType.NUMBER, mark.get() == '.' ? point.get() : comma.get()));
    }

    /** Of text that reads both ways: whether it holds this mark, and so is larger if that groups thousands. */
    private static boolean groups(String text, char mark) {
        return Math.abs(NumberText.parse(text, NumberText.otherMark(mark))) > Math.abs(NumberText.parse(text, mark));
    }

    private static String meaning(String text, char mark) {
        return NumberColumn.format(ColumnType.NUMBER, NumberText.parse(text, mark));
    }

    private Optional<Column> logical() {
        // N/A and its like are missing only among numbers.
        boolean onlyPlainMissing = IntStream.range(0, spellings.size())
                .mapToObj(spellings::text)
                .allMatch(text -> CellText.isMissing(text, options.missing()) || !Double.isNaN(truth(text)));
        return world.all(onlyPlainMissing)
                ? parseAll(ColumnTyper::truth).map(values -> column(ColumnType.LOGICAL, values))
                : Optional.empty();
    }

    private static double truth(String text) {
        return text.equalsIgnoreCase("true") ? 1 : text.equalsIgnoreCase("false") ? 0 : Double.NaN;
    }

    private Optional<Column> dates() {
        Optional<DateColumn> found = DateColumn.of(world, spellings, this::isMissing, options.dateOrder());
        if (found.isEmpty()) {
            return Optional.empty();
        }
        DateColumn dates = found.get();
        return dates.values(codes, this::refusalAt).map(values -> column(dates.type(), values));
    }

    private boolean isMissing(String text) {
        return CellText.isMissingNumber(text, options.missing());
    }

    /** This rank's distinct spellings that are not missing. */
    private Stream<String> values() {
        return IntStream.range(0, spellings.size()).mapToObj(spellings::text).filter(text -> !isMissing(text));
    }

    private boolean all(Predicate<String> test) {
        return world.all(values().allMatch(test));
    }

    private boolean any(Predicate<String> test) {
        return world.any(values().anyMatch(test));
    }

    /** The value of each spelling, unless the parser gives NaN on any rank for one that is not missing. */
    private Optional<double[]> parseAll(ToDoubleFunction<String> parser) {
        var byCode = new double[spellings.size()];
        boolean parsed = true;
        for (int code = 0; parsed && code < byCode.length; code++) {
            String text = spellings.text(code);
            boolean missing = isMissing(text);
            byCode[code] = missing ? Double.NaN : parser.applyAsDouble(text);
            parsed = missing || !Double.isNaN(byCode[code]);
        }
        return world.all(parsed) ? Optional.of(byCode) : Optional.empty();
    }

    private Column column(ColumnType type, double[] byCode) {
        var values = new double[codes.length];
        Arrays.setAll(values, row -> codes[row] == TextColumn.MISSING ? Double.NaN : byCode[codes[row]]);
        return NumberColumn.of(type, values);
    }

    private TesseraException refusal(Predicate<String> isCulprit, Function<String, String> complaint) {
        return refusalAt(code -> !isMissing(spellings.text(code)) && isCulprit.test(spellings.text(code)), complaint);
    }

    /** An error, the same on all ranks, about the first row whose code passes a test. Some rank must have one. */
    private TesseraException refusalAt(IntPredicate isCulprit, Function<String, String> complaint) {
        List<String> mine = IntStream.range(0, codes.length)
                .filter(row -> codes[row] != TextColumn.MISSING && isCulprit.test(codes[row]))
                .limit(1)
                .mapToObj(row ->
                        "In column '" + Excerpt.of(name) + "', '" + Excerpt.of(spellings.text(codes[row])) + "' on "
                                + origins.describe(origins.of(row)) + " " + complaint.apply(spellings.text(codes[row]))
                                + ". To keep the column as text, pass --text '" + Excerpt.of(name) + "'.")
                .toList();
        return new TesseraException(world.allgatherStrings(mine).stream()
                .flatMap(List::stream)
                .findFirst()
                .orElseThrow());
    }
}
