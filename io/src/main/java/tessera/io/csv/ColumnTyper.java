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
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.ReadOption;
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
                && DateText.parseTime(first) == null
                && DateText.parse(first) == null;
    }

    Column typed(DecimalMark marks) {
        return onlyNa().or(this::identifiers)
                .or(() -> numbers(marks))
                .or(this::logical)
                .or(this::times)
                .or(this::dates)
                .orElseGet(this::text);
    }

    TextColumn text() {
        var entries = new ArrayList<@Nullable String>(spellings.size());
        for (int code = 0; code < spellings.size(); code++) {
            String text = spellings.text(code);
            entries.add(text.isEmpty() || options.missing().contains(text) ? null : CellText.unguard(text));
        }
        return TextColumn.ofCodes(codes, entries);
    }

    /** Adds the rows that are no numbers with a point, and those that are none with a comma. Not collective. */
    static void countMisfits(ColumnBuffer.Words words, ReadOptions options, long[] misfits, int at) {
        var rows = new long[words.spellings().size()];
        Arrays.stream(words.codes())
                .filter(code -> code >= 0 && code < rows.length)
                .forEach(code -> rows[code]++);
        for (int code = 0; code < rows.length && (misfits[at] == 0 || misfits[at + 1] == 0); code++) {
            String text = words.spellings().text(code);
            if (!CellText.isMissingNumber(text, options.missing())) {
                misfits[at] += Double.isNaN(NumberText.parse(text, '.')) ? rows[code] : 0;
                misfits[at + 1] += Double.isNaN(NumberText.parse(text, ',')) ? rows[code] : 0;
            }
        }
    }

    /** Numbers without the unit, currency or percent sign that all of them carry, or else an error. */
    Column withoutUnit(DecimalMark marks) {
        if (!all(text -> NumberText.quantity(text).isPresent())) {
            throw refusal(text -> NumberText.quantity(text).isEmpty(), ColumnTyper::noNumber);
        }
        // Zero is the same in any unit, and is often written without one.
        Function<String, Stream<String>> unitOf = text -> NumberText.quantity(text).stream()
                .filter(quantity -> NumberText.parse(quantity.number(), marks.presumed()) != 0)
                .map(NumberText.Quantity::unit);
        String unit = first(values().flatMap(unitOf).limit(1).toList()).stream()
                .findFirst()
                .orElse("");
        Predicate<String> differs = text -> !unitOf.apply(text).allMatch(unit::equals);
        if (any(differs)) {
            throw refusal(
                    differs,
                    _ -> new TesseraException("has another unit than the first number, which has "
                            + (unit.isEmpty() ? "none." : "'" + Excerpt.of(unit) + "'.")));
        }
        Spellings bare = Spellings.of(IntStream.range(0, spellings.size())
                .mapToObj(spellings::text)
                .map(text -> isMissing(text)
                        ? ""
                        : NumberText.quantity(text).orElseThrow().number())
                .toList());
        var numbers = new ColumnTyper(world, name, codes, bare, origins, options);
        return numbers.numbers(marks)
                .orElseThrow(() -> numbers.refusal(
                        text -> Double.isNaN(NumberText.parse(text, marks.presumed())), ColumnTyper::noNumber));
    }

    private static TesseraException noNumber(String text) {
        return new TesseraException(
                "is not a number.", Remedy.of(ReadOption.MISSING, text).when("If it stands for a missing value"));
    }

    /** A column with no other value than a quoted NA, such as a code for North America, is text. */
    private Optional<Column> onlyNa() {
        boolean hasNa = all(_ -> false)
                && world.any(IntStream.range(0, spellings.size())
                        .mapToObj(spellings::text)
                        .anyMatch(CellText.NA::equals));
        return hasNa ? Optional.of(text()) : Optional.empty();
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

    private Optional<Column> numbers(DecimalMark marks) {
        Optional<double[]> point = parseAll(text -> NumberText.parse(text, '.'));
        Optional<double[]> comma = parseAll(text -> NumberText.parse(text, ','));
        if (point.isEmpty() || comma.isEmpty() || world.all(Arrays.equals(point.get(), comma.get()))) {
            return point.filter(_ -> marks.allows('.'))
                    .or(() -> comma.filter(_ -> marks.allows(',')))
                    .map(values -> column(ColumnType.NUMBER, values));
        }
        Optional<Character> mark = marks.settle(any(text -> groups(text, '.')), any(text -> groups(text, ',')));
        if (mark.isEmpty()) {
            throw refusal(
                    text -> NumberText.parse(text, '.') != NumberText.parse(text, ','),
                    text -> new TesseraException(
                            "could have a decimal mark or a thousands separator.",
                            Remedy.of(ReadOption.DECIMAL, "point").when("If it means " + meaning(text, '.')),
                            Remedy.of(ReadOption.DECIMAL, "comma").when("If it means " + meaning(text, ','))));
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

    private Optional<Column> times() {
        return parseAll(text -> DateText.withoutNanos(DateText.parseTime(text))).map(seconds -> {
            var nanos = new int[seconds.length];
            Arrays.setAll(nanos, code -> DateText.nanos(DateText.parseTime(spellings.text(code))));
            return times(ColumnType.TIME, seconds, nanos);
        });
    }

    private Optional<Column> dates() {
        Optional<DateColumn> found = DateColumn.of(world, spellings, this::isMissing, options.dateOrder());
        if (found.isEmpty()) {
            return Optional.empty();
        }
        DateColumn dates = found.get();
        return dates.values(codes, this::refusalAt)
                .map(values -> dates.hasTimes()
                        ? times(ColumnType.DATE_TIME, values, dates.nanos())
                        : column(ColumnType.DATE, values));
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

    private Column times(ColumnType type, double[] secondsByCode, int[] nanosByCode) {
        var nanos = new int[codes.length];
        Arrays.setAll(nanos, row -> codes[row] == TextColumn.MISSING ? 0 : nanosByCode[codes[row]]);
        return NumberColumn.ofTimes(type, column(type, secondsByCode).values(), nanos);
    }

    private NumberColumn column(ColumnType type, double[] byCode) {
        var values = new double[codes.length];
        Arrays.setAll(values, row -> codes[row] == TextColumn.MISSING ? Double.NaN : byCode[codes[row]]);
        return NumberColumn.of(type, values);
    }

    private TesseraException refusal(Predicate<String> isCulprit, Function<String, TesseraException> complaint) {
        return refusalAt(code -> !isMissing(spellings.text(code)) && isCulprit.test(spellings.text(code)), complaint);
    }

    /** An error, the same on all ranks, about the first row whose code passes a test. Some rank must have one. */
    private TesseraException refusalAt(IntPredicate isCulprit, Function<String, TesseraException> complaint) {
        List<String> culprit = first(IntStream.range(0, codes.length)
                .filter(row -> codes[row] != TextColumn.MISSING && isCulprit.test(codes[row]))
                .mapToObj(row -> List.of(spellings.text(codes[row]), origins.describe(origins.of(row))))
                .findFirst()
                .orElse(List.of()));
        TesseraException found = complaint.apply(culprit.getFirst());
        return new TesseraException(
                "In column '" + Excerpt.of(name) + "', '" + Excerpt.of(culprit.getFirst()) + "' on " + culprit.getLast()
                        + " " + found.problem(),
                Stream.concat(
                                found.remedies().stream(),
                                Stream.of(Remedy.of(ReadOption.TEXT, name).when("To keep the column as text")))
                        .toArray(Remedy[]::new));
    }

    /** The strings of the lowest rank that has any. */
    private List<String> first(List<String> mine) {
        return world.allgatherStrings(mine).stream()
                .filter(strings -> !strings.isEmpty())
                .findFirst()
                .orElse(List.of());
    }
}
