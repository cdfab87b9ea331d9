package tessera.io.csv;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.table.text.Excerpt;

/** Refuses first and last rows that look like units, a second header, totals or a note, and would pass for data. */
final class OddRows {
    private static final Pattern TOTAL = Pattern.compile("(?iu)((grand|sub|overall)[- ]?)?"
            + "(totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|totale|totaal|totalt|suma|somme|итого|всего|合计|总计|合計)"
            + "( (general|général|geral|\\(.*\\)))? ?:?");
    private static final Pattern AVERAGE =
            Pattern.compile("(?iu)(mean|average|avg|median|mittelwert|durchschnitt|moyenne|promedio) ?:?");
    /** These are also ordinary values, so they count only in a column of numbers. */
    private static final Pattern SUMMARY = Pattern.compile("(?i)(total .*|all|count):?");

    private static final Pattern NOTE =
            Pattern.compile("(?isu)(\\*+ ?\\p{L}|©|# |(data )?(sources?|notes?|quelle|fuente|fonte) ?:"
                    + "|(copyright|generated|exported|printed|downloaded|last updated)[ :]).*");

    private static final int FEWEST_ROWS_UNDER_HEADER = 2;

    private OddRows() {}

    /** The words for totals and averages that these rows hold, and that are therefore ordinary values of the file. */
    static List<String> labels(List<Row> rows) {
        return rows.stream()
                .flatMap(row -> row.cells().stream())
                .filter(cell ->
                        TOTAL.matcher(cell).matches() || AVERAGE.matcher(cell).matches())
                .distinct()
                .toList();
    }

    /** @param below what the columns hold in the rows under the first one */
    static void checkFirst(Row row, List<Profile> below, Layout layout, String file, ReadOptions options) {
        checkLabel(row, layout, file);
        List<String> aboveNumbers = IntStream.range(0, below.size())
                .filter(j -> below.get(j).isNumeric()
                        && Layout.isColumn(layout.names().get(j)))
                .mapToObj(row::cell)
                .filter(cell -> !CellText.isMissingNumber(cell, options.missing()))
                .toList();
        if (!aboveNumbers.isEmpty()
                && aboveNumbers.stream().noneMatch(NumberText::isNumber)
                && row.extent() <= below.size()) {
            throw new TesseraException("Line " + row.line() + " of " + file + " has text such as '"
                    + Excerpt.of(aboveNumbers.getFirst())
                    + "' above numbers, like a row of units or a second header. Pass --skip-lines "
                    + row.line() + " to leave it out, --header-line " + row.line()
                    + " if it holds the column names, or --keep-odd-rows if it is data.");
        }
    }

    /** Refuses a header further down: below notes that are as wide as the table, or where two files were joined. */
    static void checkLaterHeader(List<Row> data, String file, ReadOptions options) {
        int last = data.size() - 1 - FEWEST_ROWS_UNDER_HEADER;
        while (last > 0 && data.get(last).hasNumber()) {
            last--;
        }
        if (last <= 0) {
            return;
        }
        Row row = data.get(last);
        List<Row> below = data.subList(last + 1, data.size());
        long names = IntStream.range(0, row.width())
                .filter(j -> isWord(row.cell(j), options)
                        && Profile.of(below, j, options.missing()).isNumeric())
                .mapToObj(row::cell)
                .distinct()
                .count();
        if (names > 1 || (names == 1 && row.afterBlank() && !below.getFirst().afterBlank())) {
            throw new TesseraException(
                    "Line " + row.line() + " of " + file + " has words above numbers, like a header ('"
                            + Excerpt.of(String.join(", ", row.cells())) + "'). Pass --header-line " + row.line()
                            + " if the table starts there, --skip-lines " + row.line()
                            + " to leave it out, or --keep-odd-rows if it is data.");
        }
    }

    static boolean isWord(String cell, ReadOptions options) {
        return cell.codePoints().anyMatch(Character::isLetter)
                && !NumberText.isNumber(cell)
                && !CellText.isMissingNumber(cell, options.missing());
    }

    static void checkLast(Row row, Layout layout, String file, ReadOptions options) {
        checkLabel(row, layout, file);
        int field = row.firstFilled();
        String cell = row.cell(field);
        boolean isAlone = row.filled() == 1 && layout.columns().size() > 1;
        boolean isOdd =
                (!layout.isWordy(field) && (isAlone || SUMMARY.matcher(cell).matches()))
                        || (isAlone && NOTE.matcher(cell).matches())
                        || (row.hasNumber()
                                && AVERAGE.matcher(cell).matches()
                                && !layout.usualLabels().contains(cell));
        if (isWord(cell, options) && isOdd && row.line() > layout.dataLine() + 1) {
            throw refusal(
                    "Line " + row.line() + " of " + file + " looks like a note or a summary ('" + Excerpt.of(cell)
                            + "')",
                    row.line());
        }
    }

    private static void checkLabel(Row row, Layout layout, String file) {
        for (String cell : row.cells()) {
            if (TOTAL.matcher(cell).matches() && !layout.usualLabels().contains(cell) && row.hasNumber()) {
                throw refusal(
                        "Line " + row.line() + " of " + file + " looks like a totals row ('" + Excerpt.of(cell) + "')",
                        row.line());
            }
        }
    }

    static TesseraException refusal(String suspicion, long line) {
        return new TesseraException(
                suspicion + ". Pass --skip-lines " + line + " to leave it out, or --keep-odd-rows if it is data.");
    }
}
