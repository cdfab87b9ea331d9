package tessera.io.csv;

import static tessera.io.ReadOption.HEADER_LINE;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.csv.SampleRow.Cell;

/**
 * The first row is the header if it differs from the rows below, and data if it holds only numbers like theirs. A wrong
 * guess would add or lose a row, so any other first row that resembles the data is an error.
 */
record HeaderRule(SampleRow row, CsvSample below) {
    private static final Predicate<String> YEAR =
            Pattern.compile("(1[89]|2[01])\\d\\d").asMatchPredicate();
    private static final Predicate<String> COUNT = Pattern.compile("\\d{1,9}").asMatchPredicate();
    private static final Predicate<String> NUMBERED_NAME =
            Pattern.compile("\\p{L}+\\d").asMatchPredicate();
    private static final Pattern ADDRESS = Pattern.compile("(?s)^(\\w+://.+|[^\\s@]++@[^\\s@.]++\\.\\S+)$");

    /** Whether a row of these numbers and no words might be taken for names. */
    static boolean couldBeNames(List<String> numbers) {
        return !numbers.isEmpty() && (areYears(numbers) || (numbers.getFirst().equals("0") && riseEvenly(numbers)));
    }

    boolean isHeader(String file) {
        List<Cell> numbers = row.cells().stream().filter(Cell::isNumber).toList();
        boolean onlyNumbers = row.cells().stream().noneMatch(Cell::isText)
                && (row.hasNumber() || below.cells().anyMatch(Cell::isNumber));
        if (columns().anyMatch(j -> row.cell(j).isText() && below.isNumeric(j))
                || quotesNumbersAboveBareOnes(numbers)) {
            return true;
        }
        boolean inDoubt;
        if (onlyNumbers && !isAboveRowNames()) {
            // pandas calls unnamed columns 0, 1, 2 and so on. A row of data may well be 0, 1, 2, but hardly a longer
            // count.
            boolean isCount = countsFrom(0) && below.cells().map(Cell::text).noneMatch(NumberText::isWhole);
            if (isCount && row.width() > 3) {
                return true;
            }
            boolean areYears = areYears(numbers.stream().map(Cell::text).toList())
                    && below.cells().noneMatch(cell -> YEAR.test(cell.text().replaceFirst("[.,].*", "")));
            if (numbers.size() < 2 || below.size() == 0 || !(isCount || areYears)) {
                return false;
            }
            inDoubt = true;
        } else {
            inDoubt = !(onlyNumbers && countsFrom(1)) && (numbersAreLikeData() || textIsLikeData());
        }
        if (inDoubt) {
            throw new TesseraException(
                    row.quote(file) + " could be data or column names.",
                    Remedy.of(HEADER_LINE, 0).when("If the file has no header"),
                    Remedy.of(HEADER_LINE, row.line()).when("If these are the names"));
        }
        return true;
    }

    private boolean quotesNumbersAboveBareOnes(List<Cell> numbers) {
        return !numbers.isEmpty()
                && numbers.stream()
                        .allMatch(cell -> cell.isQuoted()
                                && cell.text().indexOf(below.dialect().separator()) < 0)
                && below.cells().anyMatch(cell -> cell.isNumber() && !cell.isQuoted());
    }

    /** Whether the row starts with an empty corner, as in a cross table or above the index of pandas. */
    private boolean isAboveRowNames() {
        return row.text(0).isEmpty()
                && row.hasNumber()
                && below.column(0).noneMatch(cell -> cell.text().isEmpty())
                && (countsFrom(1) || (below.size() > 0 && (!below.isNumeric(0) || FieldNames.countsRows(below))));
    }

    /** Whether the cells from this one on are 0, 1, 2 and so on. */
    private boolean countsFrom(int first) {
        return IntStream.range(first, row.width()).allMatch(j -> row.text(j).equals(Integer.toString(j - first)));
    }

    /** Numbers above numbers are data, unless they are years, or rise evenly or as doses and hours do above measurements. */
    private boolean numbersAreLikeData() {
        int[] columns = columns()
                .filter(j -> row.cell(j).isNumber() && below.isNumeric(j))
                .toArray();
        List<String> numbers = IntStream.of(columns).mapToObj(row::text).toList();
        if (IntStream.of(columns).allMatch(this::recurs)) {
            return columns.length > 0;
        }
        boolean unlikeValues = IntStream.of(columns)
                .allMatch(j -> below.column(j)
                        .noneMatch(cell -> COUNT.test(cell.text())
                                && cell.text().length() == row.text(j).length()));
        return !(areYears(numbers) || riseEvenly(numbers) || (numbers.size() > 1 && rise(numbers) && unlikeValues));
    }

    /** A name is no date above dates, is not formed like the codes below it, and hardly ever recurs among its own values. */
    private boolean textIsLikeData() {
        if (columns()
                .anyMatch(j -> isDate(row.cell(j))
                        && below.size() > 0
                        && below.column(j).allMatch(HeaderRule::isDate))) {
            return true;
        }
        if (row.hasNumber()) {
            return columns().anyMatch(j -> !below.isNumeric(j) && recurs(j));
        }
        int[] coded = columns().filter(this::holdsCodes).toArray();
        if (columns().anyMatch(below::isMostlyNumeric)
                || IntStream.of(coded)
                        .anyMatch(j -> !form(row.cell(j))
                                .equals(form(below.rows().getFirst().cell(j))))) {
            return false;
        }
        // Where all values differ, as in a list of fields with one called "name", a recurrence says nothing.
        long likeCategories = columns()
                .filter(j ->
                        row.cell(j).isText() && recurs(j) && (below.size() < 4 || below.distinct(j) < below.size()))
                .count();
        long unlikeCategories = columns()
                .filter(j -> !recurs(j) && 2 * below.distinct(j) <= below.size())
                .count();
        return IntStream.of(coded).anyMatch(j -> !NUMBERED_NAME.test(row.text(j)))
                || likeCategories >= Math.max(1, unlikeCategories);
    }

    private boolean holdsCodes(int column) {
        List<String> forms =
                below.column(column).map(HeaderRule::form).distinct().limit(2).toList();
        return below.size() > 1 && forms.size() == 1 && forms.getFirst().contains("9");
    }

    /** Such as AA-9 for both ID-007 and NR-12. All web and mail addresses have one form. */
    private static String form(Cell cell) {
        return ADDRESS.matcher(cell.text())
                .replaceFirst("@9")
                .replaceAll("\\p{Lu}", "A")
                .replaceAll("\\p{Ll}+", "a")
                .replaceAll("\\d+", "9");
    }

    private static boolean isDate(Cell cell) {
        return DateText.parse(cell.text()) != null;
    }

    private static boolean areYears(List<String> numbers) {
        return numbers.stream().allMatch(YEAR) && numbers.stream().distinct().count() == numbers.size();
    }

    private static boolean rise(List<String> numbers) {
        return numbers.stream().allMatch(COUNT) && steps(numbers).allMatch(step -> step > 0);
    }

    /** Any two numbers are evenly spaced, so fewer than three must count from 0 or 1. */
    private static boolean riseEvenly(List<String> numbers) {
        return rise(numbers)
                && (numbers.size() > 2
                        ? steps(numbers).distinct().count() == 1
                        : Integer.parseInt(numbers.getFirst()) <= 1
                                && steps(numbers).allMatch(step -> step == 1));
    }

    private static IntStream steps(List<String> numbers) {
        return IntStream.range(1, numbers.size())
                .map(j -> Integer.parseInt(numbers.get(j)) - Integer.parseInt(numbers.get(j - 1)));
    }

    private boolean recurs(int column) {
        return !row.text(column).isEmpty()
                && below.column(column).map(Cell::text).anyMatch(row.text(column)::equals);
    }

    private IntStream columns() {
        return IntStream.range(0, row.width());
    }
}
