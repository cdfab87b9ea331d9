package tessera.io.csv;

import static tessera.io.ReadOption.HEADER_LINE;
import static tessera.io.ReadOption.KEEP_ODD_ROWS;
import static tessera.io.ReadOption.SKIP_LINES;

import java.util.List;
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
    private static final Predicate<String> SUMMARY =
            TOTAL.or(matching("(mean|average|avg|median|mittelwert|durchschnitt|moyenne|promedio) ?:?"));

    /** These are also ordinary values, so they count only in a column of numbers. */
    private static final Predicate<String> VAGUE_SUMMARY = matching("(total .*|all|count):?");

    private static final Predicate<String> NOTE =
            matching("(\\*+ ?\\p{L}|©|# |(data )?(sources?|notes?|quelle|fuente|fonte) ?:"
                    + "|(copyright|generated|exported|printed|downloaded|last updated)[ :]).*");

    private OddRows() {}

    /** The words for totals and averages that stand amid the data, and are therefore ordinary values of this file. */
    static List<String> usualLabels(CsvSample data) {
        return data.inner()
                .cells()
                .filter(Cell::isText)
                .map(Cell::text)
                .distinct()
                .filter(SUMMARY)
                .toList();
    }

    /** Refuses a row with words in place of all numbers, and totals at the start. */
    static void checkSample(CsvSample data, FileLayout layout, String file) {
        int end = data.size() > 2 ? data.size() - 1 : data.size();
        for (int i = Math.max(0, data.size() - 3); i >= 0 && data.size() > 0; i--) {
            SampleRow row = data.rows().get(i);
            checkLabel(row, i == 0 ? TOTAL : SUBTOTAL, layout, file);
            CsvSample below = i == 0 ? data.with(data.rows().subList(1, end)) : data.from(i + 1);
            if (standsAboveNumbers(row, below, layout, i == 0)) {
                throw new TesseraException(
                        row.quote(file) + " has text above numbers, like a row of units or a second header.",
                        Remedy.of(SKIP_LINES, row.line()).when("To leave it out"),
                        Remedy.of(HEADER_LINE, row.line()).when("If it holds the column names"),
                        Remedy.of(KEEP_ODD_ROWS).when("If it is data"));
            }
        }
    }

    /** Further down, a single word among numbers is more likely a stray value, unless a blank line sets it apart. */
    private static boolean standsAboveNumbers(SampleRow row, CsvSample below, FileLayout layout, boolean isFirst) {
        int width = layout.names().size();
        if (row.extent() > width
                || IntStream.range(0, width)
                        .anyMatch(j -> row.cell(j).isNumber()
                                && !row.cell(j).isMissing()
                                && (!isFirst || (layout.isColumn(j) && below.isNumeric(j))))) {
            return false;
        }
        long words = IntStream.range(0, width)
                .filter(j -> (isFirst ? row.cell(j).isText() : row.cell(j).isWord())
                        && layout.isColumn(j)
                        && below.isNumeric(j))
                .mapToObj(row::text)
                .distinct()
                .count();
        return words > 1
                || (words == 1
                        && (isFirst
                                || (row.afterBlank() && !below.rows().getFirst().afterBlank())));
    }

    /** Refuses a file's last row if it is labelled as a summary, or is a lone remark. */
    static void checkLast(SampleRow row, FileLayout layout, String file) {
        boolean hasRowsAbove = row.line() > layout.dataLine() + 1;
        checkLabel(row, hasRowsAbove ? SUMMARY : TOTAL, layout, file);
        int field = IntStream.range(0, row.width())
                .filter(j -> !row.text(j).isEmpty())
                .findFirst()
                .orElse(0);
        boolean isAlone = row.filled().size() == 1 && layout.columns().size() > 1;
        boolean isOdd = layout.isWordy(field)
                ? isAlone && NOTE.test(row.text(field))
                : isAlone || VAGUE_SUMMARY.test(row.text(field));
        if (hasRowsAbove && row.cell(field).isWord() && isOdd) {
            throw refusal(row.quote(file) + " looks like a note or a summary.", row.line());
        }
    }

    /** A word for totals counts in any field, and one for averages only as the row's first value. */
    private static void checkLabel(SampleRow row, Predicate<String> isLabel, FileLayout layout, String file) {
        List<Cell> cells = row.filled();
        for (int j = 0; j < cells.size(); j++) {
            String text = cells.get(j).text();
            if (cells.get(j).isText()
                    && (SUBTOTAL.test(text) || (isLabel.test(text) && (j == 0 || TOTAL.test(text))))
                    && !layout.usualLabels().contains(text)
                    && row.hasNumber()) {
                throw refusal(row.quote(file) + " looks like a row of totals or another summary.", row.line());
            }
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
