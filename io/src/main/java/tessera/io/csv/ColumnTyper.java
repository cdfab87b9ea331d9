package tessera.io.csv;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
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
import tessera.table.Pieces;
import tessera.table.TextColumn;
import tessera.table.text.Excerpt;
import tessera.table.text.Utf8List;

/**
 * Gives a column the first type that all its values on all ranks have. It looks at each distinct spelling of a piece, not
 * at each row. Its instance methods are collective, and take the same branch on every rank.
 */
final class ColumnTyper {
    /** More digits than any finite double has before the point. */
    private static final int LONGEST_WHOLE = 310;

    private final Communicator world;
    private final String name;
    private final Pieces<Fields> fields;
    private final Origins origins;
    private final ReadOptions options;

    ColumnTyper(Communicator world, String name, Pieces<Fields> fields, Origins origins, ReadOptions options) {
        this.world = world;
        this.name = name;
        this.fields = fields;
        this.origins = origins;
        this.options = options;
    }

    /** Whether this rank's first value rules out every type but text. Not collective. */
    static boolean startsWithText(Pieces<Fields> fields, ReadOptions options) {
        String first = fields.get(0).spellings().stream().findFirst().orElse("");
        return !CellText.isMissingNumber(first, options.missing())
                && !NumberText.isNumber(first)
                && !NumberText.isWhole(first)
                && Double.isNaN(truth(first))
                && DateText.parseTime(first) == null
                && DateText.parse(first) == null;
    }

    Pieces<Column> typed(DecimalMark marks) {
        return onlyNa().or(this::identifiers)
                .or(() -> numbers(marks))
                .or(this::logical)
                .or(this::times)
                .or(this::dates)
                .orElseGet(this::text);
    }

    Pieces<Column> text() {
        return fields.map(piece -> {
            Utf8List spellings = Utf8List.of(piece.spellings());
            if (options.missing().isEmpty()
                    && IntStream.range(0, spellings.size())
                            .allMatch(code ->
                                    spellings.length(code) > 0 && spellings.bytes()[spellings.start(code)] != '\'')) {
                return TextColumn.ofCodes(piece.codes(), spellings);
            }
            var entries = new ArrayList<@Nullable String>(piece.spellings().size());
            for (String text : piece.spellings()) {
                entries.add(text.isEmpty() || options.missing().contains(text) ? null : CellText.unguard(text));
            }
            return TextColumn.ofCodes(piece.codes(), entries);
        });
    }

    /** Adds the rows that are no numbers with a point, and those that are none with a comma. Not collective. */
    static void countMisfits(Fields piece, ReadOptions options, long[] misfits, int at) {
        long[] rows = piece.counts();
        for (int code = 0; code < rows.length && (misfits[at] == 0 || misfits[at + 1] == 0); code++) {
            String text = piece.spellings().get(code);
            if (!CellText.isMissingNumber(text, options.missing())) {
                misfits[at] += Double.isNaN(NumberText.parse(text, '.')) ? rows[code] : 0;
                misfits[at + 1] += Double.isNaN(NumberText.parse(text, ',')) ? rows[code] : 0;
            }
        }
    }

    /** Numbers without the unit, currency or percent sign that all of them carry, or else an error. */
    Pieces<Column> withoutUnit(DecimalMark marks) {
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
        Pieces<Fields> bare = fields.map(piece -> new Fields(
                piece.codes(),
                Spellings.of(piece.spellings().stream()
                        .map(text -> isMissing(text)
                                ? ""
                                : NumberText.quantity(text).orElseThrow().number())
                        .toList())));
        var numbers = new ColumnTyper(world, name, bare, origins, options);
        return numbers.numbers(marks)
                .orElseThrow(() -> numbers.refusal(
                        text -> Double.isNaN(NumberText.parse(text, marks.presumed())), ColumnTyper::noNumber));
    }

    private static TesseraException noNumber(String text) {
        return new TesseraException(
                "is not a number.", Remedy.of(ReadOption.MISSING, text).when("If it stands for a missing value"));
    }

    /** A column with no other value than a quoted NA, such as a code for North America, is text. */
    private Optional<Pieces<Column>> onlyNa() {
        boolean hasNa = all(_ -> false) && world.any(spellings().anyMatch(CellText.NA::equals));
        return hasNa ? Optional.of(text()) : Optional.empty();
    }

    /** Whole numbers that doubles would alter: as integers if that keeps every digit, and else as text. */
    private Optional<Pieces<Column>> identifiers() {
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
            return Optional.of(fields.map(piece -> integers(piece, width)));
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

    private IntegerColumn integers(Fields piece, int width) {
        int[] codes = piece.codes();
        var byCode = new long[piece.spellings().size()];
        var absent = new BitSet();
        for (int code = 0; code < byCode.length; code++) {
            String text = piece.spellings().get(code);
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

    private Optional<Pieces<Column>> numbers(DecimalMark marks) {
        Optional<Pieces<double[]>> point = parseAll(text -> NumberText.parse(text, '.'));
        Optional<Pieces<double[]>> comma = parseAll(text -> NumberText.parse(text, ','));
        if (point.isEmpty()
                || comma.isEmpty()
                || world.all(
                        point.get().zip(comma.get(), Arrays::equals).stream().allMatch(same -> same))) {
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

    private Optional<Pieces<Column>> logical() {
        // N/A and its like are missing only among numbers.
        boolean onlyPlainMissing =
                spellings().allMatch(text -> CellText.isMissing(text, options.missing()) || !Double.isNaN(truth(text)));
        return world.all(onlyPlainMissing)
                ? parseAll(ColumnTyper::truth).map(values -> column(ColumnType.LOGICAL, values))
                : Optional.empty();
    }

    private static double truth(String text) {
        return text.equalsIgnoreCase("true") ? 1 : text.equalsIgnoreCase("false") ? 0 : Double.NaN;
    }

    private Optional<Pieces<Column>> times() {
        return parseAll(text -> DateText.withoutNanos(DateText.parseTime(text)))
                .map(parsed -> fields.zip(
                        parsed,
                        (piece, seconds) -> piece.times(
                                ColumnType.TIME,
                                seconds,
                                piece.spellings().stream()
                                        .mapToInt(text -> DateText.nanos(DateText.parseTime(text)))
                                        .toArray())));
    }

    private Optional<Pieces<Column>> dates() {
        return new DateColumn(fields, this::isMissing, options.dateOrder()).typed(world, this::refusalAt);
    }

    private boolean isMissing(String text) {
        return CellText.isMissingNumber(text, options.missing());
    }

    /** This rank's spellings. One may recur, in another piece. */
    private Stream<String> spellings() {
        return fields.stream().flatMap(piece -> piece.spellings().stream());
    }

    /** Those that are not missing. */
    private Stream<String> values() {
        return spellings().filter(text -> !isMissing(text));
    }

    private boolean all(Predicate<String> test) {
        return world.all(values().allMatch(test));
    }

    private boolean any(Predicate<String> test) {
        return world.any(values().anyMatch(test));
    }

    /** The value of each spelling, unless the parser gives NaN on any rank for one that is not missing. */
    private Optional<Pieces<double[]>> parseAll(ToDoubleFunction<String> parser) {
        Pieces<Optional<double[]>> parsed = fields.map(piece -> parse(piece.spellings(), parser));
        return world.all(parsed.stream().allMatch(Optional::isPresent))
                ? Optional.of(parsed.map(Optional::orElseThrow))
                : Optional.empty();
    }

    private Optional<double[]> parse(List<String> spellings, ToDoubleFunction<String> parser) {
        var byCode = new double[spellings.size()];
        for (int code = 0; code < byCode.length; code++) {
            String text = spellings.get(code);
            boolean missing = isMissing(text);
            byCode[code] = missing ? Double.NaN : parser.applyAsDouble(text);
            if (!missing && Double.isNaN(byCode[code])) {
                return Optional.empty();
            }
        }
        return Optional.of(byCode);
    }

    private Pieces<Column> column(ColumnType type, Pieces<double[]> byCode) {
        return fields.zip(byCode, (piece, values) -> NumberColumn.of(type, piece.values(values)));
    }

    private TesseraException refusal(Predicate<String> isCulprit, Function<String, TesseraException> complaint) {
        return refusalAt(
                fields.map(piece -> code -> !isMissing(piece.spellings().get(code))
                        && isCulprit.test(piece.spellings().get(code))),
                complaint);
    }

    /** An error, the same on all ranks, about the first row whose code passes a test. Some rank must have one. */
    private TesseraException refusalAt(Pieces<IntPredicate> isCulprit, Function<String, TesseraException> complaint) {
        OptionalInt row = fields.<IntPredicate, IntPredicate>zip(
                        isCulprit,
                        (piece, test) -> i -> piece.codes()[i] != TextColumn.MISSING && test.test(piece.codes()[i]))
                .firstRow(test -> test);
        List<String> culprit = first(
                row.isEmpty()
                        ? List.of()
                        : List.of(
                                fields.at(
                                        row.getAsInt(),
                                        (piece, i) -> piece.spellings().get(piece.codes()[i])),
                                origins.describe(origins.of(row.getAsInt()))));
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
