package tessera.io.csv;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The separator is the one that splits the most rows into the same number of fields; in a tie, the one that yields more
 * numbers. Spaces separate only if nothing else does, and the rows hold numbers.
 */
final class SeparatorRule {
    private SeparatorRule() {}

    /** @param split the sample as each separator splits it */
    static CsvSample choose(Function<Character, CsvSample> split, boolean headerIsFirst) {
        CsvSample semicolons = split.apply(';');
        if (isOneColumnOfDecimalCommas(afterComments(semicolons))) {
            return semicolons;
        }
        // The first wins a tie, and a comma is the likeliest to stand within a field.
        List<CsvSample> candidates = List.of(split.apply('\t'), semicolons, split.apply('|'), split.apply(','));
        return candidates.stream()
                .filter(candidate -> splitsRows(afterComments(candidate), headerIsFirst))
                .max(Comparator.comparingLong(SeparatorRule::regularRows)
                        .thenComparingLong(sample ->
                                -sample.cells().filter(cell -> !cell.isNumber()).count()))
                .or(() -> Optional.of(split.apply(' ')).filter(sample -> hasColumnsOfNumbers(afterComments(sample))))
                .or(() -> candidates.stream()
                        .filter(candidate -> candidate.failure() != null)
                        .findFirst())
                .orElse(candidates.getLast());
    }

    /** The second, if it splits the rows more evenly than the first, or only it reaches the sample's end. */
    static CsvSample moreRegular(CsvSample first, CsvSample second) {
        return Stream.of(first, second)
                .max(Comparator.comparingLong(SeparatorRule::regularRows)
                        .thenComparing(sample -> sample.failure() == null))
                .orElseThrow();
    }

    private static CsvSample afterComments(CsvSample sample) {
        int comments = (int)
                sample.rows().stream().takeWhile(SampleRow::startsWithHash).count();
        return comments == sample.size() ? sample : sample.from(comments);
    }

    /** Whether the separator splits the first row, or else most rows below some titles. */
    private static boolean splitsRows(CsvSample sample, boolean headerIsFirst) {
        long titles = sample.rows().stream().takeWhile(row -> row.width() == 1).count();
        long split = sample.rows().stream().filter(row -> row.width() > 1).count();
        return titles == 0 ? split > 0 : !headerIsFirst && split >= 2 && 4 * split >= 3 * (sample.size() - titles);
    }

    /** The header counts too if it lacks the rows' trailing separator, or a field above R's row names. */
    private static long regularRows(CsvSample sample) {
        List<SampleRow> split =
                sample.rows().stream().filter(row -> row.width() > 1).toList();
        int usual = sample.with(split).usualWidth();
        return split.stream()
                .filter(row -> Math.abs(row.width() - usual)
                        <= (row.line() == split.getFirst().line() ? 1 : 0))
                .count();
    }

    private static boolean isOneColumnOfDecimalCommas(CsvSample sample) {
        return sample.column(0).anyMatch(cell -> cell.text().contains(","))
                && !sample.rows().getFirst().text(0).contains(",")
                && sample.rows().stream().allMatch(row -> row.width() == 1)
                && sample.from(1).column(0).allMatch(cell -> cell.isMissing() || cell.readsWithComma());
    }

    private static boolean hasColumnsOfNumbers(CsvSample sample) {
        int usual = sample.usualWidth();
        long fitting = sample.rows().stream()
                .filter(row -> row.width() == usual && row.hasNumber())
                .count();
        return usual > 1 && sample.rows().getFirst().width() >= Math.max(2, usual - 1) && 2 * fitting >= sample.size();
    }
}
