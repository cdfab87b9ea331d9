package tessera.io.csv;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tessera.io.csv.SampleRow.Cell;

/** The separator is the one that splits the most rows evenly. Spaces separate only if nothing else does. */
final class SeparatorRule {
    static final Comparator<CsvSample> BY_FIT = Comparator.comparingInt(SeparatorRule::evenRows)
            .thenComparing(sample -> sample.failure() == null)
            .thenComparingLong(sample -> -sample.cells().filter(Cell::isText).count());

    private SeparatorRule() {}

    /** @param split the sample as each separator splits it */
    static CsvSample choose(Function<Character, CsvSample> split, boolean allowsTitles) {
        CsvSample semicolons = split.apply(';');
        if (isOneColumnOfDecimalCommas(afterComments(semicolons))) {
            return semicolons;
        }
        // The first wins a tie, and a comma is the likeliest to stand within a field.
        List<CsvSample> candidates = Stream.of('\t', ';', '|', ',')
                .filter(separator -> separator == ';' || separator == ',' || mayHold(semicolons, separator))
                .map(separator -> separator == ';' ? semicolons : split.apply(separator))
                .toList();
        return candidates.stream()
                .filter(candidate -> splitsRows(afterComments(candidate), allowsTitles))
                .max(BY_FIT)
                .or(() -> Optional.of(split.apply(' ')).filter(sample -> hasColumnsOfNumbers(afterComments(sample))))
                .or(() ->
                        candidates.stream().filter(one -> one.failure() != null).findFirst())
                .orElse(candidates.getLast());
    }

    /** Splitting takes much of the time to read a small file, so rare separators are tried only if they occur. */
    private static boolean mayHold(CsvSample sample, char separator) {
        return sample.failure() != null
                || sample.rows().stream().anyMatch(row -> row.text().indexOf(separator) >= 0);
    }

    private static CsvSample afterComments(CsvSample sample) {
        int comments = sample.leading(SampleRow::startsWithHash);
        return comments == sample.size() ? sample : sample.from(comments);
    }

    /** Whether the separator splits the first row, or else most rows below some titles. */
    private static boolean splitsRows(CsvSample sample, boolean allowsTitles) {
        int titles = sample.leading(row -> row.width() == 1);
        int split = sample.where(row -> row.width() > 1).size();
        return titles == 0 ? split > 0 : allowsTitles && split >= 2 && 4 * split >= 3 * (sample.size() - titles);
    }

    /** The header counts too if it lacks the rows' trailing separator, or a field above R's row names. */
    private static int evenRows(CsvSample sample) {
        CsvSample split = sample.where(row -> row.width() > 1);
        int usual = split.usualWidth();
        return split.where(row -> Math.abs(row.width() - usual)
                        <= (row.line() == split.row(0).line() ? 1 : 0))
                .size();
    }

    private static boolean isOneColumnOfDecimalCommas(CsvSample sample) {
        return sample.column(0).anyMatch(cell -> cell.text().contains(","))
                && !sample.row(0).text(0).contains(",")
                && sample.leading(row -> row.width() == 1) == sample.size()
                && sample.from(1).column(0).allMatch(cell -> cell.isMissing() || cell.readsWithComma());
    }

    private static boolean hasColumnsOfNumbers(CsvSample sample) {
        int usual = sample.usualWidth();
        int fitting =
                sample.where(row -> row.width() == usual && row.hasNumber()).size();
        return usual > 1 && sample.row(0).width() >= Math.max(2, usual - 1) && 2 * fitting >= sample.size();
    }
}
