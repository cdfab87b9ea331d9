package tessera.io.csv;

import static tessera.io.ReadOption.HEADER_LINE;
import static tessera.io.ReadOption.KEEP_ODD_ROWS;
import static tessera.io.ReadOption.SKIP_LINES;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.csv.SampleRow.Cell;

/** Refuses rows whose words show them to be units, a second header, totals or a note, and that would pass for data. */
final class OddRows {
    private static final Predicate<String> TOTAL = matching("((grand|overall)[- ]?)?"
            + "(totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|totale|totaal|totalt|suma|somme|итого|всего|合计|总计|合計)"
            + "( (general|général|geral|\\(.*\\)))? ?:?");
    private static final Predicate<String> SUBTOTAL = matching("(sub[- ]?totals?|zwischensumme|sous-total) ?:?");
    private static final Predicate<String> AVERAGE =
            matching("(mean|average|avg|median|mittelwert|durchschnitt|moyenne|promedio) ?:?");

    /** These are also ordinary values, so they count only in a column of numbers. */
    private static final Predicate<String> VAGUE_SUMMARY = matching("(total .*|all|count):?");

    private static final Predicate<String> NOTE =
            matching("(\\*+ ?\\p{L}|©|# |(data )?(sources?|notes?|quelle|fuente|fonte) ?:"
                    + "|(copyright|generated|exported|printed|downloaded|last updated)[ :]).*");

    private OddRows() {}

    /** The words for totals and averages that stand amid the data, and are therefore ordinary values of this file. */
    static List<String> usualLabels(CsvSample data) {
        var words = data.inner().cells().filter(Cell::isText).map(Cell::text).distinct();
        return data.size() < 3 ? List.of() : words.filter(TOTAL.or(AVERAGE)).toList();
    }

    /** Refuses totals at the start, subtotals, and a row with words in place of all numbers. */
    static void checkSample(CsvSample data, FileLayout layout, String file) {
        data.rows().stream().limit(1).forEach(row -> checkLabel(row, TOTAL, layout, file));
        data.rows().forEach(row -> checkLabel(row, SUBTOTAL, layout, file));
        for (int i = data.size() > 2 ? data.size() - 3 : Math.min(0, data.size() - 1); i >= 0; i--) {
            SampleRow row = data.row(i);
            CsvSample below = i == 0 && data.size() > 2 ? data.inner() : data.from(i + 1);
            if ((i == 0 || !row.hasNumber()) && isLikeHeader(row, below, layout, i == 0)) {
                throw new TesseraException(
                        row.quote(file) + " has text above numbers, like a row of units or a second header.",
                        Remedy.of(SKIP_LINES, row.line()).when("To leave it out"),
                        Remedy.of(HEADER_LINE, row.line()).when("If it holds the column names"),
                        Remedy.of(KEEP_ODD_ROWS).when("If it is data"));
            }
        }
    }

    /** Further down, a single word among numbers is more likely a stray value, unless a blank line sets it apart. */
    private static boolean isLikeHeader(SampleRow row, CsvSample below, FileLayout layout, boolean isFirst) {
        List<Cell> cells = IntStream.range(0, layout.names().size())
                .filter(j -> layout.isColumn(j) && !row.cell(j).isMissing() && below.isNumeric(j))
                .mapToObj(row::cell)
                .toList();
        Predicate<Cell> isWord = isFirst ? Cell::isText : Cell::isWord;
        boolean standsOut = isFirst || (row.afterBlank() && !below.row(0).afterBlank());
        return row.extent() <= layout.names().size()
                && cells.stream().noneMatch(Cell::isNumber)
                && cells.stream()
                                .filter(isWord)
                                .map(cell -> Map.entry(cell.text(), cell.isQuoted()))
                                .distinct()
                                .count()
                        > (standsOut ? 0 : 1);
    }

    /** Refuses a file's last row if it is labelled as a summary, or is a lone remark. */
    static void checkLast(SampleRow row, FileLayout layout, String file) {
        checkLabel(row, TOTAL.or(SUBTOTAL), layout, file);
        int field = (int) row.texts().stream().takeWhile(String::isEmpty).count();
        String label = row.text(field);
        boolean isAlone = row.filled().size() == 1 && layout.columns().size() > 1;
        boolean isOdd = (layout.isWordy(field) ? isAlone && NOTE.test(label) : isAlone || VAGUE_SUMMARY.test(label))
                || (AVERAGE.test(label)
                        && row.hasNumber()
                        && !layout.usualLabels().contains(label));
        if (isOdd && row.cell(field).isWord() && row.line() > layout.dataLine() + 1) {
            throw refusal(row.quote(file) + " looks like a note or a summary.", row.line());
        }
    }

    private static void checkLabel(SampleRow row, Predicate<String> isLabel, FileLayout layout, String file) {
        Predicate<String> isUnusual = isLabel.and(text -> !layout.usualLabels().contains(text));
        if (row.hasNumber()
                && row.cells().stream().filter(Cell::isText).map(Cell::text).anyMatch(isUnusual)) {
            throw refusal(row.quote(file) + " looks like a totals row.", row.line());
        }
    }

    static TesseraException refusal(String suspicion, long line) {
        return new TesseraException(
                suspicion,
                Remedy.of(SKIP_LINES, line).when("To leave it out"),
                Remedy.of(KEEP_ODD_ROWS).when("If it is data"));
    }

    private static Predicate<String> matching(String regex) {
        return Pattern.compile("(?isu)" + regex).asMatchPredicate();
    }
}
