package tessera.table.inspect;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Remedy;
import tessera.comm.Slice;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.text.DistinctStrings;

/**
 * What keeps a text column that holds numbers (or dates) from being numeric: its first other value.
 *
 * @param value the first value in row order that is neither a number nor a usual sign for a missing one
 * @param place where it stands, such as "line 17 of sales.csv"
 * @param distinctNumbers how many distinct numbers the column holds, counted up to 100; those with a unit count too
 */
public record StrayText(String value, String place, int distinctNumbers) {
    private static final int MOST_COUNTED = 100;
    private static final int LONGEST_NUMBER = 400;
    private static final Predicate<String> MISSING_NUMBER = matching("(?i)#?N/A|NaN|null|\\.");
    private static final Predicate<String> WITH_UNIT =
            matching("[-+−]?(\\p{Sc} ?[-+−]?\\d[\\d.,]*|\\d[\\d.,]*( ?[\\p{Sc}%]| [\\p{L}°/]{1,4}))");

    /** Numbers with a decimal point, numbers with a decimal comma, and dates. */
    private static final List<Predicate<String>> SPELLINGS = List.of(
            number("\\.", ","), number(",", "."), matching("\\d{1,4}([-/.])\\d\\d?\\1\\d{1,4}([ T]\\d\\d?:.*)?"));

    /** The option of the CSV reader that drops a unit. It is named here so that a fit can advise it too. */
    private enum Reading implements Remedy.Option {
        NUMBER;

        @Override
        public String inJava(String column) {
            return "ReadOptions.withNumbers(List.of(" + Remedy.Option.literal(column) + "))";
        }
    }

    /** How to read the column as numbers, if its stray value is a number with a unit. */
    public Remedy[] remedies(String column) {
        return WITH_UNIT.test(value)
                ? new Remedy[] {
                    Remedy.of(Reading.NUMBER, column).when("To read such CSV values as numbers without their unit")
                }
                : new Remedy[0];
    }

    /** Whether text stands for a missing value in an otherwise numeric column: N/A, #N/A, NaN, null or a full stop. */
    public static boolean meansMissingNumber(String text) {
        return text.length() <= 4 && MISSING_NUMBER.test(text);
    }

    /** Empty unless the named column is text, and no factor, with both numbers and other values. Collective; replicated. */
    public static Optional<StrayText> find(Table table, String name) {
        return table.type(name) == ColumnType.TEXT
                ? find(table, table.pieces(name).map(TextColumn.class::cast))
                : Optional.empty();
    }

    /** The same for any text that has the table's rows. */
    public static Optional<StrayText> find(Table table, Pieces<TextColumn> column) {
        Communicator world = table.communicator();
        if (column.get(0).categories().isPresent()
                || !world.any(TextColumn.values(column).anyMatch(StrayText::startsLikeNumber))) {
            return Optional.empty();
        }
        Predicate<String> isNumber = commonestSpelling(world, column);
        Stream<String> numbers = TextColumn.values(column)
                .filter(isNumber.or(WITH_UNIT))
                .distinct()
                .limit(MOST_COUNTED);
        int distinctNumbers =
                DistinctStrings.first(world, numbers, MOST_COUNTED).size();
        OptionalInt row = column.firstRow(piece -> {
            // The dictionary is in order of first appearance, so its first stray entry is the first stray row's.
            List<String> dictionary = piece.dictionary();
            int code = IntStream.range(0, dictionary.size())
                    .filter(i -> !isNumber.test(dictionary.get(i)) && !meansMissingNumber(dictionary.get(i)))
                    .findFirst()
                    .orElse(dictionary.size());
            return i -> piece.codes()[i] == code;
        });
        int finder = world.allreduce(row.isEmpty() ? world.size() : world.rank(), Op.MIN);
        if (distinctNumbers == 0 || finder == world.size()) {
            return Optional.empty();
        }
        List<String> found = world.broadcastStrings(
                world.rank() == finder
                        ? List.of(
                                column.at(row.getAsInt(), (piece, i) -> Objects.requireNonNull(piece.text(i))),
                                table.place(row.getAsInt()))
                        : List.of(),
                finder);
        return Optional.of(new StrayText(found.get(0), found.get(1), distinctNumbers));
    }

    /** A quick test that spares ordinary text the patterns. */
    private static boolean startsLikeNumber(String text) {
        return !text.isEmpty() && !Character.isLetter(text.charAt(0));
    }

    private static Predicate<String> commonestSpelling(Communicator world, Pieces<TextColumn> column) {
        var rows = new long[SPELLINGS.size()];
        column.forEach((piece, _) -> {
            var rowsWith = new long[piece.dictionary().size()];
            Arrays.stream(piece.codes())
                    .filter(code -> code != TextColumn.MISSING)
                    .forEach(code -> rowsWith[code]++);
            Arrays.setAll(
                    rows,
                    k -> rows[k]
                            + IntStream.range(0, rowsWith.length)
                                    .filter(code -> SPELLINGS
                                            .get(k)
                                            .test(piece.dictionary().get(code)))
                                    .mapToLong(code -> rowsWith[code])
                                    .sum());
        });
        world.allreduce(Slice.of(rows), Op.SUM);
        return SPELLINGS.get(IntStream.range(0, rows.length)
                .reduce((a, b) -> rows[b] > rows[a] ? b : a)
                .orElseThrow());
    }

    private static Predicate<String> number(String mark, String grouping) {
        String whole = "(\\d+|\\d{1,3}([" + grouping + "\\h'’]\\d{3})+)";
        return matching(
                "[-+−]?((" + whole + "(" + mark + "\\d*)?|" + mark + "\\d+)([eE][-+−]?\\d+)?|(?i:inf(inity)?))");
    }

    private static Predicate<String> matching(String regex) {
        Predicate<String> pattern = Pattern.compile(regex).asMatchPredicate();
        return text -> text.length() <= LONGEST_NUMBER && pattern.test(text);
    }
}
