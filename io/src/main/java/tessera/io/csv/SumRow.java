package tessera.io.csv;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.table.ColumnType;
import tessera.table.Table;

/** Refuses a table whose last row holds the sums of the others, whatever its label. */
final class SumRow {
    /** With fewer rows or columns, a last row can equal the sums by chance. */
    private static final int FEWEST_SUMMED_ROWS = 6;

    private static final int FEWEST_SUMMED_COLUMNS = 2;

    /** A spreadsheet adds up values that it has not yet rounded for display. */
    private static final double SUM_TOLERANCE = 1e-4;

    /** One column alone is evidence only if its sum is right to rounding, and has enough terms. */
    private static final double EXACT_SUM_TOLERANCE = 1e-12;

    /** In a short table, sums count if chance would give them less than once in so many times. */
    private static final double ODDS_WITH_LABEL = 100;

    private static final double ODDS_WITH_HINT = 4;

    private static final double ODDS_WITHOUT_LABEL = 20_000;

    private static final Predicate<String> HINTS_AT_SUMS = Pattern.compile(
                    "(?iu)\\b(all|alle|both|total\\w*|overall|combined|together|sum|sums|whole|entire|tous|todos|zusammen)\\b|[Σ∑]")
            .asPredicate();

    private SumRow() {}

    /**
     * Collective.
     *
     * @param lastRow this rank's, if it has rows
     */
    static void check(Table table, Optional<Row> lastRow, String file) {
        Communicator world = table.communicator();
        List<double[]> columns = table.names().stream()
                .filter(name -> table.column(name).type() == ColumnType.NUMBER)
                .map(table::numbers)
                .toList();
        if (table.rowCount() < 3 || columns.isEmpty()) {
            return;
        }
        int holder = world.allreduce(table.localRowCount() > 0 ? world.rank() : 0, Op.MAX);
        boolean isSums = table.rowCount() > FEWEST_SUMMED_ROWS
                ? sumsManyRows(table, columns, holder)
                : sumsFewRows(
                        gather(table, columns),
                        world.broadcastStrings(lastRow.map(Row::cells).orElse(List.of()), holder));
        if (isSums) {
            long line = world.broadcast((long) lastRow.map(Row::line).orElse(0L), holder);
            throw OddRows.refusal(
                    "Line " + line + " of " + file + " looks like a totals row (it holds the sums of the rows above)",
                    line);
        }
    }

    private static boolean sumsManyRows(Table table, List<double[]> columns, int holder) {
        Communicator world = table.communicator();
        int others = table.localRowCount() - (world.rank() == holder ? 1 : 0);
        double[] last = columns.stream()
                .mapToDouble(values -> world.rank() == holder ? values[others] : 0)
                .toArray();
        world.broadcast(last, holder);
        double[] sums = IntStream.range(0, last.length)
                .mapToDouble(j -> sumIfSmaller(columns.get(j), others, last[j]))
                .toArray();
        world.allreduce(sums, Op.SUM);
        long matches = IntStream.range(0, last.length)
                .filter(j -> Math.abs(sums[j] - last[j]) < SUM_TOLERANCE * Math.abs(last[j]))
                .count();
        boolean isExact = IntStream.range(0, last.length)
                .filter(j -> Math.abs(sums[j] - last[j]) < EXACT_SUM_TOLERANCE * Math.abs(last[j]))
                .anyMatch(j -> world.allreduce(
                                Arrays.stream(columns.get(j), 0, others)
                                        .filter(value -> value * last[j] > 0)
                                        .count(),
                                Op.SUM)
                        >= FEWEST_SUMMED_ROWS);
        return matches >= FEWEST_SUMMED_COLUMNS || isExact;
    }

    /** The sum of the first values, or NaN as soon as one is as large as the supposed total; on real data, at once. */
    private static double sumIfSmaller(double[] values, int count, double total) {
        double sum = 0;
        for (int row = 0; row < count && !Double.isNaN(sum); row++) {
            double value = Double.isNaN(values[row]) ? 0 : values[row];
            sum += Math.abs(value) < Math.abs(total) ? value : Double.NaN;
        }
        return sum;
    }

    /** All rows of each column, on every rank. */
    private static List<double[]> gather(Table table, List<double[]> columns) {
        int rows = (int) table.rowCount();
        var all = new double[rows * columns.size()];
        for (int j = 0; j < columns.size(); j++) {
            System.arraycopy(columns.get(j), 0, all, j * rows + (int) table.firstRow(), table.localRowCount());
        }
        table.communicator().allreduce(all, Op.SUM);
        return IntStream.range(0, columns.size())
                .mapToObj(j -> Arrays.copyOfRange(all, j * rows, (j + 1) * rows))
                .toList();
    }

    /**
     * Rows such as 1, 2, 3 or 10, 20, 30 add up by chance. So a sum weighs as much as it is large in units of its terms'
     * greatest common divisor, and proportional columns count once.
     */
    private static boolean sumsFewRows(List<double[]> columns, List<String> lastCells) {
        List<double[]> filled = columns.stream()
                .filter(values -> !Double.isNaN(values[values.length - 1]))
                .toList();
        List<List<BigInteger>> summed = filled.stream()
                .map(SumRow::termsIfSummed)
                .flatMap(Optional::stream)
                .toList();
        if (summed.isEmpty() || 2 * summed.size() < filled.size()) {
            return false;
        }
        double odds = summed.stream()
                .distinct()
                .mapToDouble(terms -> terms.getLast().abs().doubleValue())
                .reduce(1, (a, b) -> a * b);
        List<String> labels =
                lastCells.stream().filter(cell -> !NumberText.isNumber(cell)).toList();
        if (labels.isEmpty()) {
            return odds >= ODDS_WITHOUT_LABEL;
        }
        return odds >= (labels.stream().anyMatch(HINTS_AT_SUMS) ? ODDS_WITH_HINT : ODDS_WITH_LABEL);
    }

    /** The values in lowest terms, if the last is exactly the sum of two or more others. */
    private static Optional<List<BigInteger>> termsIfSummed(double[] values) {
        double total = values[values.length - 1];
        double sum = sumIfSmaller(values, values.length - 1, total);
        if (!(Math.abs(sum - total) < EXACT_SUM_TOLERANCE * Math.abs(total))) {
            return Optional.empty();
        }
        List<BigDecimal> decimals = Arrays.stream(values)
                .filter(value -> !Double.isNaN(value))
                .mapToObj(BigDecimal::valueOf)
                .toList();
        // The total may carry rounding noise in digits that its terms lack.
        int scale = decimals.stream()
                .limit(decimals.size() - 1L)
                .mapToInt(BigDecimal::scale)
                .max()
                .orElseThrow();
        List<BigInteger> whole = decimals.stream()
                .map(value -> value.setScale(scale, RoundingMode.HALF_EVEN).unscaledValue())
                .toList();
        BigInteger unit = whole.stream().reduce(BigInteger.ZERO, BigInteger::gcd);
        return Optional.of(whole.stream().map(value -> value.divide(unit)).toList());
    }
}
