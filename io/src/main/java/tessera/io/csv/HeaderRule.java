package tessera.io.csv;

import static tessera.io.ReadOption.HEADER_LINE;
import static tessera.io.csv.FieldNames.countFrom;

import java.util.List;
import java.util.Set;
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
            Pattern.compile("(1[89]|2[01])\\d\\d([.,]\\d+)?").asMatchPredicate();
    private static final Predicate<String> COUNT = Pattern.compile("\\d{1,9}").asMatchPredicate();
    private static final Pattern ADDRESS = Pattern.compile("(?s)^(\\w+://.+|[^\\s@]++@[^\\s@.]++\\.\\S+)$");

    /** Whether numbers might name columns: they are distinct years, or rise in even steps. Fewer than three must count. */
    static boolean areSeries(List<String> numbers) {
        if (numbers.isEmpty() || !numbers.stream().allMatch(COUNT) || !FieldNames.areDistinct(numbers)) {
            return false;
        }
        int first = Integer.parseInt(numbers.getFirst());
        int step = numbers.size() > 2 ? Integer.parseInt(numbers.get(1)) - first : first <= 1 ? 1 : 0;
        return numbers.stream().allMatch(YEAR) || (step > 0 && steps(numbers).allMatch(other -> other == step));
    }

    boolean isHeader(String file) {
        List<Cell> numbers = row.cells().stream().filter(Cell::isNumber).toList();
        boolean quotesNumbers = !numbers.isEmpty()
                && numbers.stream()
                        .allMatch(cell -> cell.isQuoted() && !cell.text().contains(","));
        if (columns().anyMatch(j -> row.cell(j).isText() && below.isNumeric(j))
                || (quotesNumbers && below.cells().anyMatch(cell -> cell.isNumber() && !cell.isQuoted()))) {
            return true;
        }
        if (row.cells().stream().anyMatch(Cell::isText)
                || isAboveRowNames()
                || (numbers.isEmpty() && below.cells().noneMatch(Cell::isNumber))) {
            if (!isPandasCorner() && !isUnlikeData()) {
                throw doubt(file);
            }
            return true;
        }
        // pandas calls unnamed columns 0, 1, 2 and so on. A row of data may well be 0, 1, 2, but hardly a longer count.
        boolean isCount =
                countFrom(0, row.texts()) && below.cells().map(Cell::text).noneMatch(NumberText::isWhole);
        List<String> texts = numbers.stream().map(Cell::text).toList();
        boolean areYears = areSeries(texts)
                && YEAR.test(texts.getFirst())
                && below.cells().map(Cell::text).noneMatch(YEAR);
        if ((isCount ? row.width() <= 3 : areYears) && numbers.size() > 1 && below.size() > 0) {
            throw doubt(file);
        }
        return isCount && row.width() > 3;
    }

    private TesseraException doubt(String file) {
        return new TesseraException(
                row.quote(file) + " could be data or column names.",
                Remedy.of(HEADER_LINE, 0).when("If the file has no header"),
                Remedy.of(HEADER_LINE, row.line()).when("If these are the names"));
    }

    /** Whether the row starts with an empty corner, as in a cross table or above the index of pandas. */
    private boolean isAboveRowNames() {
        List<String> first = below.texts(0);
        boolean areNames = !first.isEmpty() && (!below.isNumeric(0) || FieldNames.areRowNumbers(first));
        return row.text(0).isEmpty() && row.hasNumber() && !first.contains("") && (areNames || isPandasCorner());
    }

    private boolean isPandasCorner() {
        return !row.cell(0).isText() && countFrom(0, row.texts().subList(1, row.width()));
    }

    /** Its numbers must be a series, or rise as doses do above measurements, and its text must be no more like data than not. */
    private boolean isUnlikeData() {
        int[] numeric = columns()
                .filter(j -> row.cell(j).isNumber() && below.isNumeric(j))
                .toArray();
        List<String> numbers = IntStream.of(numeric).mapToObj(row::text).toList();
        boolean areDoses = numbers.size() > 1
                && numbers.stream().allMatch(COUNT)
                && steps(numbers).allMatch(step -> step > 0)
                && IntStream.of(numeric)
                        .noneMatch(j -> below.texts(j).stream()
                                .filter(COUNT)
                                .anyMatch(text -> text.length() == row.text(j).length()));
        boolean numbersAreNames =
                (areSeries(numbers) || areDoses) && !IntStream.of(numeric).allMatch(this::fitsBelow);
        var votes =
                columns().filter(j -> !below.isNumeric(j)).map(this::likeness).summaryStatistics();
        return (numbers.isEmpty() || numbersAreNames) && (votes.getMax() <= 0 || votes.getSum() < 0);
    }

    /** Positive if a cell is like the values below it, and negative if it is unlike them. Codes and dates weigh the most. */
    private int likeness(int column) {
        List<String> forms =
                below.column(column).map(HeaderRule::form).distinct().toList();
        if (below.isMostlyNumeric(column) && row.cell(column).isText()) {
            return -row.width();
        }
        if (forms.size() == 1
                && forms.getFirst().contains("9")
                && !row.text(column).matches("\\p{L}+\\d")) {
            return form(row.cell(column)).equals(forms.getFirst()) ? row.width() : -row.width();
        }
        // Where all values differ, as in a list of fields with one called "name", a recurrence says nothing.
        int distinct = Set.copyOf(below.texts(column)).size();
        if (recurs(column)) {
            return below.size() < 4 || distinct < below.size() ? 1 : 0;
        }
        return 2 * distinct <= below.size() ? -1 : 0;
    }

    /** Such as AA-9 for both ID-007 and NR-12. All web and mail addresses have one form. */
    private static String form(Cell cell) {
        String text = ADDRESS.matcher(cell.text()).replaceFirst("@9");
        return text.replaceAll("\\p{Lu}", "A").replaceAll("\\p{Ll}+", "a").replaceAll("\\d+", "9");
    }

    private static IntStream steps(List<String> numbers) {
        return IntStream.range(1, numbers.size())
                .map(j -> Integer.parseInt(numbers.get(j)) - Integer.parseInt(numbers.get(j - 1)));
    }

    /** Whether a whole number belongs with those below it: it recurs, they count on from it, or all are years. */
    private boolean fitsBelow(int column) {
        return recurs(column)
                || countFrom(Integer.parseInt(row.text(column)) + 1, below.texts(column))
                || (YEAR.test(row.text(column)) && below.texts(column).stream().allMatch(YEAR));
    }

    private boolean recurs(int column) {
        return !row.text(column).isEmpty() && below.texts(column).contains(row.text(column));
    }

    private IntStream columns() {
        return IntStream.range(0, row.width());
    }
}
