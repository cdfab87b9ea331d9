package tessera.io.csv;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.TesseraException;
import tessera.table.text.Excerpt;

/** Tells whether a table's first row holds names or data. A wrong guess would add or lose a row, so doubt is an error. */
record FirstRow(Row row, List<Row> below, List<String> missing) {
    private static final Predicate<String> YEAR =
            Pattern.compile("(1[89]|2[01])\\d\\d").asMatchPredicate();
    private static final Predicate<String> COUNT = Pattern.compile("\\d{1,9}").asMatchPredicate();

    private static final Predicate<String> ADDRESS =
            Pattern.compile("(?s)\\w+://.+|[^\\s@]++@[^\\s@.]++\\.\\S+").asMatchPredicate();
    private static final Predicate<String> NO_PLAIN_WORD =
            ADDRESS.or(Pattern.compile("\\d").asPredicate());
    private static final Predicate<String> SHORT_NAME =
            Pattern.compile("\\p{L}+\\d").asMatchPredicate();
    private static final int FEWEST_PATTERNED_ROWS = 2;

    /** Fewer values may all differ by chance. */
    private static final int FEWEST_LISTED_ROWS = 4;

    /** A row of data may well be 0, 1 or 0, 1, 2, but hardly a longer count. */
    private static final int FEWEST_COUNTED_COLUMNS = 4;

    /** Whether a row of these numbers and no words might be taken for names. */
    static boolean needsDecimalPoints(List<String> numbers) {
        return couldBeNames(numbers) && (numbers.getFirst().equals("0") || areYears(numbers));
    }

    /** Whether numbers might name columns: they are years, or rise in even steps. */
    private static boolean couldBeNames(List<String> numbers) {
        if (numbers.isEmpty() || !numbers.stream().allMatch(COUNT)) {
            return false;
        }
        int[] values = numbers.stream().mapToInt(Integer::parseInt).toArray();
        int step = values.length > 2 ? values[1] - values[0] : 1;
        return areYears(numbers)
                || (step > 0
                        && (values.length > 2 || values[0] <= 1)
                        && IntStream.range(1, values.length).allMatch(j -> values[j] - values[j - 1] == step));
    }

    private static boolean areYears(List<String> numbers) {
        return numbers.stream().allMatch(YEAR) && numbers.stream().distinct().count() == numbers.size();
    }

    boolean isData(String file) {
        if (row.quotesNumbers()
                && below.stream()
                        .anyMatch(other -> other.hasNumber() && !other.quotesNumbers() && !hasCommaInNumber(other))) {
            return false;
        }
        boolean onlyNumbers = row.cells().stream().allMatch(this::fitsNumbers)
                && (row.hasNumber() || below.stream().anyMatch(Row::hasNumber));
        if (onlyNumbers && !standsAboveRowNames()) {
            if (countsFrom(0) && row.width() >= FEWEST_COUNTED_COLUMNS && noneBelow(NumberText::isWhole)) {
                return false; // What pandas writes for unnamed columns.
            }
            if (differsFromRowsBelow()) {
                throw doubt(file, "could be data or column names");
            }
            return true;
        }
        if (!(onlyNumbers && countsFrom(1)) && resemblesRowsBelow()) {
            throw doubt(file, "looks like data rather than column names");
        }
        return false;
    }

    /** Such a number may be quoted of need, so it does not show how the file quotes others. */
    private static boolean hasCommaInNumber(Row other) {
        return other.startsQuoted() && other.cells().stream().anyMatch(cell -> cell.contains(","));
    }

    private boolean fitsNumbers(String cell) {
        return NumberText.isNumber(cell) || CellText.isMissingNumber(cell, missing);
    }

    /** Whether the row starts with an empty corner, as in a cross table or above the index of pandas. */
    private boolean standsAboveRowNames() {
        return row.cell(0).isEmpty()
                && row.hasNumber()
                && below.stream().noneMatch(other -> other.cell(0).isEmpty())
                && (countsFrom(1) || (!below.isEmpty() && (!isNumeric(0) || Header.countsRows(below))));
    }

    /** Whether the cells from this one on are 0, 1, 2 and so on. */
    private boolean countsFrom(int first) {
        return IntStream.range(first, row.width()).allMatch(j -> row.cell(j).equals(Integer.toString(j - first)));
    }

    /** Of a row of numbers: whether it is a count above decimals, or years above numbers of another size. */
    private boolean differsFromRowsBelow() {
        List<String> numbers = numbers();
        return numbers.size() > 1
                && !below.isEmpty()
                && ((countsFrom(0) && noneBelow(NumberText::isWhole))
                        || (areYears(numbers) && noneBelow(cell -> YEAR.test(cell.replaceFirst("[.,].*", "")))));
    }

    private boolean resemblesRowsBelow() {
        int[] numeric = columns().filter(this::isNumeric).toArray();
        if (!IntStream.of(numeric).mapToObj(row::cell).allMatch(this::fitsNumbers)) {
            return false;
        }
        int[] numbered = IntStream.of(numeric)
                .filter(j -> NumberText.isNumber(row.cell(j)))
                .toArray();
        boolean numbersAreValues = numbered.length > 0
                && (!(couldBeNames(IntStream.of(numbered).mapToObj(row::cell).toList()) || risesUnlikeValues(numbered))
                        || IntStream.of(numbered).allMatch(this::recurs));
        return numbersAreValues
                || columns().anyMatch(this::holdsOnlyDates)
                || (row.hasNumber() && columns().anyMatch(j -> !isNumeric(j) && recurs(j)))
                || textResemblesRowsBelow();
    }

    /** A name hardly ever recurs among its own values, or is cut like codes, times or addresses below it. */
    private boolean textResemblesRowsBelow() {
        int[] patterned = columns().filter(this::hasOnePattern).toArray();
        boolean fitsPatterns = IntStream.of(patterned).allMatch(this::fitsPattern);
        return fitsPatterns
                && !row.hasNumber()
                && columns().noneMatch(j -> Profile.of(below, j, missing).isMostlyNumeric())
                && (IntStream.of(patterned).anyMatch(j -> !SHORT_NAME.test(row.cell(j))) || recursAsDataDoes());
    }

    /** The name ICD10 is not like the codes A00 and B20, which are all of one length. */
    private boolean fitsPattern(int column) {
        String cell = row.cell(column);
        String first = below.getFirst().cell(column);
        return pattern(cell).equals(pattern(first))
                && (cell.length() == first.length()
                        || ADDRESS.test(cell)
                        || below.stream().anyMatch(other -> other.cell(column).length() != first.length()));
    }

    /**
     * Data recur where other values do. A word that alone recurs says nothing, as in a list of fields with one called
     * "name". Nor does one that recurs in fewer columns than it stands apart from a few categories.
     */
    private boolean recursAsDataDoes() {
        long recurring = columns()
                .filter(j -> !fitsNumbers(row.cell(j)) && recurs(j))
                .filter(j -> below.size() < FEWEST_LISTED_ROWS || distinct(j) < below.size())
                .count();
        long apart = columns()
                .filter(j -> !recurs(j) && 2 * distinct(j) <= below.size())
                .count();
        return recurring > 0 && recurring >= apart;
    }

    private long distinct(int column) {
        return below.stream().map(other -> other.cell(column)).distinct().count();
    }

    private boolean hasOnePattern(int column) {
        return below.size() >= FEWEST_PATTERNED_ROWS
                && below.stream().allMatch(other -> NO_PLAIN_WORD.test(other.cell(column)))
                && below.stream()
                                .map(other -> pattern(other.cell(column)))
                                .distinct()
                                .count()
                        == 1;
    }

    /** Such as A-9 for both ID-007 and NR-12. All addresses are alike. */
    private static String pattern(String cell) {
        if (ADDRESS.test(cell)) {
            return "@";
        }
        return cell.replaceAll("\\p{Lu}+", "A").replaceAll("\\p{Ll}+", "a").replaceAll("\\d+", "9");
    }

    /** Whether the columns hold rising whole numbers, such as doses or hours, with none of their kind below them. */
    private boolean risesUnlikeValues(int[] columns) {
        List<String> cells = IntStream.of(columns).mapToObj(row::cell).toList();
        return cells.size() > 1
                && cells.stream().allMatch(COUNT)
                && IntStream.range(1, cells.size())
                        .allMatch(j -> Integer.parseInt(cells.get(j - 1)) < Integer.parseInt(cells.get(j)))
                && IntStream.of(columns)
                        .allMatch(j -> below.stream()
                                .map(other -> other.cell(j))
                                .noneMatch(cell -> COUNT.test(cell)
                                        && cell.length() == row.cell(j).length()));
    }

    private boolean holdsOnlyDates(int column) {
        return !below.isEmpty()
                && DateText.parse(row.cell(column)) != null
                && below.stream().allMatch(other -> DateText.parse(other.cell(column)) != null);
    }

    private boolean recurs(int column) {
        String cell = row.cell(column);
        return !cell.isEmpty()
                && below.stream().anyMatch(other -> other.cell(column).equals(cell));
    }

    private boolean isNumeric(int column) {
        return Profile.of(below, column, missing).isNumeric();
    }

    private boolean noneBelow(Predicate<String> test) {
        return below.stream().flatMap(other -> other.cells().stream()).noneMatch(test);
    }

    private List<String> numbers() {
        return row.cells().stream().filter(NumberText::isNumber).toList();
    }

    private IntStream columns() {
        return IntStream.range(0, row.width());
    }

    private TesseraException doubt(String file, String suspicion) {
        return new TesseraException("Line " + row.line() + " of " + file + " " + suspicion + " ('"
                + Excerpt.of(String.join(", ", row.cells()))
                + "'). Pass --header-line 0 if the file has no header, or --header-line " + row.line()
                + " if these are the names.");
    }
}
