package tessera.io.csv;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tessera.io.LineSet;

/**
 * Whether a file's last row holds the sums of the rows above, whatever its label and whichever columns are read. Ranks
 * add up their own rows, and give up on a column as soon as it cannot match, which in ordinary data takes a few rows.
 */
final class TotalsCheck {
    private static final int MANY_TERMS = 6;

    private static final Predicate<String> HINTS_AT_SUMS = Pattern.compile(
                    "(?iu)\\b(all|alle|both|total\\w*|overall|combined|together|sum|sums|whole|entire|tous|todos|zusammen)\\b|[Σ∑]")
            .asPredicate();

    /** Three or more significant ones. BigDecimal could count them, but takes longer to initialize than a small file to read. */
    private static final Predicate<String> THREE_DIGITS =
            Pattern.compile("-?0*[1-9]\\d+[1-9]0*(E.*)?").asMatchPredicate();

    private static final double EXACT = 1e-12;

    /** A spreadsheet adds up values that it has not yet rounded for display. */
    private static final double DISPLAY_ROUNDING = 1e-4;

    /** A column is given up once its absolute values add up to this many times the supposed total. */
    private static final double MOST_CANCELLATION = 100;

    /** Each field's {@link #tallies}. The magnitude is infinite once it is given up; a step is half or a third of the total. */
    private static final int SUM = 0;

    private static final int MAGNITUDE = 1;
    private static final int TERMS = 2;
    private static final int STEPS = 3;
    private static final int STRIDE = 4;

    private final List<String> last;
    private final InputSplit split;
    private final char mark;
    private final double[] totals;
    private final double[] tallies;
    private final int numbers;
    private final boolean hasLabel;

    /** The weight of the fields that may yet be sums. */
    private int candidates;

    TotalsCheck(List<String> last, InputSplit split, char mark) {
        this.last = last;
        this.split = split;
        this.mark = mark;
        hasLabel = !last.stream().allMatch(NumberText::isNumber);
        totals = new double[Math.min(last.size(), split.layout().names().size())];
        tallies = new double[STRIDE * totals.length];
        for (int j = 0; j < totals.length; j++) {
            totals[j] = NumberText.parse(last.get(j), mark);
            boolean isCandidate = split.layout().isColumn(j) && Double.isFinite(totals[j]) && totals[j] != 0;
            tallies[STRIDE * j + MAGNITUDE] = isCandidate ? 0 : Double.POSITIVE_INFINITY;
            candidates += isCandidate ? weight(j) : 0;
        }
        numbers = (int)
                IntStream.range(0, totals.length).filter(this::isCandidate).count();
    }

    /** A labelled row often has averages beside one sum, so there a sum with the digits to rule out chance counts for five. */
    private int weight(int field) {
        return hasLabel && hasThreeDigits(field) ? 5 : 1;
    }

    private boolean isQuorum(int weight) {
        return weight > 0 && 4 * weight >= numbers;
    }

    /** Adds the split's rows that stand above the last line. */
    TotalsCheck add(LineSet skipped, long lastLine) {
        return split.read(text -> {
            var records = new RecordCursor(text, split.layout().dialect(), split.firstLine());
            var field = new FieldCursor(records);
            long end = text.start() + split.range().length();
            while (isQuorum(candidates)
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
        tallies[at + STEPS] += 2 * term == totals[field] || isClose(3 * term, totals[field], EXACT) ? 1 : 0;
        if (Math.abs(term) >= total || tallies[at + MAGNITUDE] > MOST_CANCELLATION * total) {
            tallies[at + MAGNITUDE] = Double.POSITIVE_INFINITY;
            candidates -= weight(field);
        }
    }

    /** What this rank has added, as a message to the one that holds the last row. Empty if too few columns are left. */
    List<String> encode() {
        return isQuorum(candidates)
                ? DoubleStream.of(tallies).mapToObj(Double::toString).toList()
                : List.of();
    }

    /** @param others the messages of the other ranks that hold rows of the file */
    boolean holdsSums(List<List<String>> others) {
        if (!isQuorum(candidates) || others.stream().anyMatch(List::isEmpty)) {
            return false;
        }
        others.forEach(other -> Arrays.setAll(tallies, i -> tallies[i] + Double.parseDouble(other.get(i))));
        int[] sums = IntStream.range(0, totals.length).filter(this::isSum).toArray();
        int ofMany =
                IntStream.of(sums).filter(this::hasManyTerms).map(this::weight).sum();
        long irregular = IntStream.of(sums).filter(this::isIrregular).count();
        // Few terms add up by chance, as in 3 + 4 = 7, so it takes more such sums, and a label or digits to back them.
        var hints = last.stream().filter(HINTS_AT_SUMS).toList();
        boolean isTelling = (last.getFirst().isEmpty() && split.layout().isWordy(0))
                || !split.layout().usualLabels().containsAll(hints);
        return isQuorum(ofMany) || (2 * sums.length >= numbers && (isTelling || irregular > (hasLabel ? 0 : 1)));
    }

    private boolean hasThreeDigits(int field) {
        return THREE_DIGITS.test(Double.toString(totals[field]).replace(".", ""));
    }

    private boolean hasManyTerms(int field) {
        return tallies[STRIDE * field + TERMS] >= MANY_TERMS;
    }

    private boolean isSum(int field) {
        int at = STRIDE * field;
        // In 1, 2, 4 and so on, each number misses the sum of those before it by just the first, which is no rounding.
        boolean mayBeRounded = hasManyTerms(field) && tallies[at + STEPS] == 0;
        return isCandidate(field)
                && tallies[at + MAGNITUDE] <= MOST_CANCELLATION * Math.abs(totals[field])
                && isClose(tallies[at + SUM], totals[field], mayBeRounded ? DISPLAY_ROUNDING : EXACT);
    }

    /** Whether a sum has three digits, and is not just the last of three equal steps, as in 125, 250, 375. */
    private boolean isIrregular(int field) {
        return hasThreeDigits(field) && !(tallies[STRIDE * field + TERMS] == 2 && tallies[STRIDE * field + STEPS] == 1);
    }

    private boolean isCandidate(int field) {
        return Double.isFinite(tallies[STRIDE * field + MAGNITUDE]);
    }

    private static boolean isClose(double value, double wanted, double tolerance) {
        return Math.abs(value - wanted) < tolerance * Math.abs(wanted);
    }
}
