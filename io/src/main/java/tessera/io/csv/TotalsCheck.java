package tessera.io.csv;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tessera.io.LineSet;

/**
 * Whether a file's last row holds the sums of the rows above, whatever its label and whichever columns are read: it does
 * if a quarter of its numbers are sums of six or more terms. Ranks add up their own rows, and give up on a column as soon as it cannot
 * match, which in ordinary data takes a few rows.
 */
final class TotalsCheck {
    private static final int MANY_TERMS = 6;

    private static final Predicate<String> HINTS_AT_SUMS = Pattern.compile(
                    "(?iu)\\b(all|alle|both|total\\w*|overall|combined|together|sum|sums|whole|entire|tous|todos|zusammen)\\b|[Σ∑]")
            .asPredicate();

    private static final double EXACT = 1e-12;

    /** A spreadsheet adds up values that it has not yet rounded for display. */
    private static final double DISPLAY_ROUNDING = 1e-4;

    /** A column is given up once its absolute values add up to this many times the supposed total. */
    private static final double MOST_CANCELLATION = 100;

    /** Each field has these numbers in {@link #tallies}. The magnitude is infinite once the column is given up. */
    private static final int SUM = 0;

    private static final int MAGNITUDE = 1;
    private static final int TERMS = 2;
    private static final int THIRDS = 3;
    private static final int STRIDE = 4;

    private final List<String> last;
    private final InputSplit split;
    private final char mark;
    private final double[] totals;
    private final double[] tallies;
    private final int numbers;
    private final int quorum;
    private int candidates;

    TotalsCheck(List<String> last, InputSplit split, char mark) {
        this.last = last;
        this.split = split;
        this.mark = mark;
        totals = new double[Math.min(last.size(), split.layout().names().size())];
        tallies = new double[STRIDE * totals.length];
        for (int j = 0; j < totals.length; j++) {
            totals[j] = NumberText.parse(last.get(j), mark);
            boolean isCandidate = split.layout().isColumn(j) && Double.isFinite(totals[j]) && totals[j] != 0;
            tallies[STRIDE * j + MAGNITUDE] = isCandidate ? 0 : Double.POSITIVE_INFINITY;
            candidates += isCandidate ? 1 : 0;
        }
        numbers = candidates;
        quorum = Math.max(1, Math.ceilDiv(numbers, 4));
    }

    /** Adds the split's rows that stand above the last line. */
    TotalsCheck add(LineSet skipped, long lastLine) {
        return split.read(text -> {
            var records = new RecordCursor(text, split.layout().dialect(), split.firstLine());
            var field = new FieldCursor(records);
            long end = text.start() + split.range().length();
            while (candidates >= quorum
                    && records.nextPosition() < end
                    && records.next()
                    && records.line() < lastLine) {
                if (split.layout().isRow(records) && !skipped.contains(records.line())) {
                    for (int j = 0, at = records.start(); j < totals.length && at <= records.end(); j++) {
                        at = field.read(at);
                        if (isCandidate(j) && !field.isEmpty()) {
                            add(j, NumberText.parse(field.text(), mark));
                        }
                    }
                }
            }
            return this;
        });
    }

    private void add(int field, double term) {
        if (Double.isNaN(term) || term == 0) {
            return;
        }
        int at = STRIDE * field;
        double total = Math.abs(totals[field]);
        tallies[at + SUM] += term;
        tallies[at + MAGNITUDE] += Math.abs(term);
        tallies[at + TERMS]++;
        tallies[at + THIRDS] += isClose(3 * term, totals[field], EXACT) ? 1 : 0;
        if (Math.abs(term) >= total || tallies[at + MAGNITUDE] > MOST_CANCELLATION * total) {
            tallies[at + MAGNITUDE] = Double.POSITIVE_INFINITY;
            candidates--;
        }
    }

    /** What this rank has added, as a message to the one that holds the last row. Empty if too few columns are left. */
    List<String> encode() {
        return candidates < quorum
                ? List.of()
                : DoubleStream.of(tallies).mapToObj(Double::toString).toList();
    }

    /** @param others the messages of the other ranks that hold rows of the file */
    boolean holdsSums(List<List<String>> others) {
        if (candidates < quorum || others.stream().anyMatch(List::isEmpty)) {
            return false;
        }
        others.forEach(other -> Arrays.setAll(tallies, i -> tallies[i] + Double.parseDouble(other.get(i))));
        int[] sums = IntStream.range(0, totals.length).filter(this::isSum).toArray();
        long ofMany = IntStream.of(sums).filter(this::hasManyTerms).count();
        long irregular = IntStream.of(sums).filter(this::isIrregular).count();
        // Few terms add up by chance, as in 3 + 4 = 7, so it takes more such sums, and a label or digits to back them.
        var hints = last.stream().filter(HINTS_AT_SUMS).toList();
        boolean isTelling =
                last.getFirst().isEmpty() || !split.layout().usualLabels().containsAll(hints);
        long needed = last.stream().allMatch(NumberText::isNumber) ? 2 : 1;
        return ofMany >= quorum || (2 * sums.length >= numbers && (isTelling || irregular >= needed));
    }

    private boolean hasManyTerms(int field) {
        return tallies[STRIDE * field + TERMS] >= MANY_TERMS;
    }

    private boolean isSum(int field) {
        int at = STRIDE * field;
        return isCandidate(field)
                && tallies[at + MAGNITUDE] <= MOST_CANCELLATION * Math.abs(totals[field])
                && isClose(tallies[at + SUM], totals[field], hasManyTerms(field) ? DISPLAY_ROUNDING : EXACT);
    }

    /** Whether a sum has three digits, and is not just the last of three equal steps, as in 125, 250, 375. */
    private boolean isIrregular(int field) {
        return BigDecimal.valueOf(totals[field]).stripTrailingZeros().precision() >= 3
                && !(tallies[STRIDE * field + TERMS] == 2 && tallies[STRIDE * field + THIRDS] == 1);
    }

    private boolean isCandidate(int field) {
        return Double.isFinite(tallies[STRIDE * field + MAGNITUDE]);
    }

    private static boolean isClose(double value, double wanted, double tolerance) {
        return Math.abs(value - wanted) < tolerance * Math.abs(wanted);
    }
}
