package tessera.table.inspect;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Remedy;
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
        if (!(table.column(name) instanceof TextColumn column)
                || column.categories().isPresent()) {
            return Optional.empty();
        }
        Communicator world = table.communicator();
        List<String> dictionary = column.dictionary();
        if (!world.any(dictionary.stream().anyMatch(StrayText::startsLikeNumber))) {
            return Optional.empty();
        }
        Predicate<String> isNumber = commonestSpelling(world, column);
        List<String> numbers = dictionary.stream()
                .filter(isNumber.or(WITH_UNIT))
                .limit(MOST_COUNTED)
                .toList();
        int distinctNumbers =
                DistinctStrings.first(world, numbers, MOST_COUNTED).size();

        // The dictionary is in order of first appearance, so its first stray entry is the first stray row's.
        int code = IntStream.range(0, dictionary.size())
                .filter(i -> !isNumber.test(dictionary.get(i)) && !meansMissingNumber(dictionary.get(i)))
                .findFirst()
                .orElse(TextColumn.MISSING);
        int finder = world.allreduce(code == TextColumn.MISSING ? world.size() : world.rank(), Op.MIN);
        if (distinctNumbers == 0 || finder == world.size()) {
            return Optional.empty();
        }
        List<String> found = List.of();
        if (world.rank() == finder) {
            int row = IntStream.range(0, column.size())
                    .filter(i -> column.codes()[i] == code)
                    .findFirst()
                    .orElseThrow();
            found = List.of(Objects.requireNonNull(column.text(row)), table.place(row));
        }
        found = world.broadcastStrings(found, finder);
        return Optional.of(new StrayText(found.get(0), found.get(1), distinctNumbers));
    }

    /** A quick test that spares ordinary text the patterns. */
    private static boolean startsLikeNumber(String text) {
        return !text.isEmpty() && !Character.isLetter(text.charAt(0));
    }

    private static Predicate<String> commonestSpelling(Communicator world, TextColumn column) {
        var rowsWith = new long[column.dictionary().size()];
        Arrays.stream(column.codes()).filter(code -> code != TextColumn.MISSING).forEach(code -> rowsWith[code]++);
        Predicate<String> commonest = SPELLINGS.getFirst();
        long most = 0;
        for (Predicate<String> spelling : SPELLINGS) {
            long mine = IntStream.range(0, rowsWith.length)
                    .filter(code -> spelling.test(column.dictionary().get(code)))
                    .mapToLong(code -> rowsWith[code])
                    .sum();
            long rows = world.allreduce(mine, Op.SUM);
            if (rows > most) {
                most = rows;
                commonest = spelling;
            }
        }
        return commonest;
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
