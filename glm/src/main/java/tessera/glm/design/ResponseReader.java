package tessera.glm.design;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.distribution.Distribution;
import tessera.glm.family.Family;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Call;
import tessera.glm.formula.Expression.Name;
import tessera.glm.formula.Terms;
import tessera.table.ColumnType;
import tessera.table.Table;
import tessera.table.text.DistinctStrings;
import tessera.table.text.Excerpt;

/** Reads the response in any of its forms, with the weights and offsets. Its methods are collective. */
final class ResponseReader {
    private final Table table;
    private final Family family;
    private final Expression source;
    private final Value outcome;
    private final double @Nullable [] failures;
    private final double @Nullable [] weights;
    private final double[] offset;

    /**
     * @param trials what R's binomial likelihood takes as each row's number of trials
     * @param event for a binary response, the value whose probability is modelled
     */
    record Result(Response response, RowValues trials, Optional<String> event) {}

    ResponseReader(Table table, CompleteCases rows, Terms terms, Family family, @Nullable String weightColumn) {
        this.table = table;
        this.family = family;
        this.source = terms.response();
        if (family.isBinomial() && source instanceof Call pair && pair.function() == Builtin.CBIND) {
            outcome = Numbers.of(rows.readNumbers(pair.first()));
            failures = rows.readNumbers(pair.required("failures"));
        } else {
            outcome = rows.read(source);
            failures = null;
        }
        weights = weightColumn == null ? null : rows.readNumbers(new Name(table.resolve(weightColumn), 0));
        offset = rows.readOffsets(terms.offsets());
    }

    Result finish(Evaluator evaluator, FactorReader factors, BitSet incomplete, List<String> notes) {
        int rows = table.localRowCount();
        var y = new double[rows];
        Optional<String> event = Optional.empty();
        if (outcome instanceof Labels labels && family.isBinomial()) {
            List<String> levels = factors.learn(source, labels);
            if (levels.size() != 2) {
                throw new TesseraException(
                        levels.size() == 1
                                ? "The response " + source + " is constant: it is " + Factors.list(levels)
                                        + " in every row used."
                                : "A binomial response needs two values, but " + source + " has " + levels.size() + ": "
                                        + Factors.list(levels) + ". To model one of them, write I(" + source + " == \""
                                        + Excerpt.of(levels.getLast()) + "\").");
            }
            int[] codes = factors.codes(source, labels, levels);
            Arrays.setAll(y, row -> codes[row]);
            event = Optional.of(levels.getLast());
        } else {
            refuseTwoLabels();
            System.arraycopy(evaluator.numbers(outcome, source), 0, y, 0, rows);
        }
        double[] weight = priorWeights(incomplete);
        double[] trials = failures == null ? weight : toShares(y, failures, weight, incomplete);
        for (int row = incomplete.nextSetBit(0); row >= 0; row = incomplete.nextSetBit(row + 1)) {
            offset[row] = y[row] = 0;
        }
        var response =
                Response.of(table.communicator(), rows, RowValues.of(y), RowValues.of(weight), RowValues.of(offset));
        ResponseStatistics statistics = response.statistics();
        requireAllowed(statistics, y, weight);
        requireSquaresInRange(statistics);
        if (family.isBinomial() && failures == null && event.isEmpty() && statistics.binary()) {
            boolean logical = outcome instanceof Numbers numbers && numbers.type() == ColumnType.LOGICAL;
            event = Optional.of(logical ? "TRUE" : "1");
        }
        if (family.isBinomial()
                && family.hasLikelihood()
                && !(statistics.binary() && statistics.whole() && failures == null)
                && any(weight, row -> !isWhole(trials[row] * y[row]))) {
            notes.add("Some rows have a fractional number of successes, so the binomial standard errors and AIC may"
                    + " mislead. Give the numbers of trials as weights, or use the quasibinomial family.");
        }
        if (family.name().equals("poisson") && any(weight, row -> !isWhole(y[row]))) {
            notes.add(
                    "Some counts are not whole numbers, so there is no AIC. The quasipoisson family may suit better.");
        }
        return new Result(response, RowValues.of(trials), event);
    }

    private void refuseTwoLabels() {
        if (outcome instanceof Labels labels) {
            List<String> some =
                    DistinctStrings.first(table.communicator(), labels.text().dictionary(), 3);
            if (some.size() == 2 && some.stream().allMatch(level -> Double.isNaN(Factors.parse(level)))) {
                throw new TesseraException("The response " + source + " has the two values " + Factors.list(some)
                        + ", and the " + family.name() + " family needs numbers. Use the binomial family.");
            }
        }
    }

    private double[] priorWeights(BitSet incomplete) {
        double[] weight = weights == null ? Tile.zeros(offset.length, 1).fill(1).array() : weights.clone();
        for (int row = incomplete.nextSetBit(0); row >= 0; row = incomplete.nextSetBit(row + 1)) {
            weight[row] = 0;
        }
        if (weights != null) {
            refuse(row -> weight[row] < 0, "A weight cannot be negative", "the weight", weight);
        }
        return weight;
    }

    /** The allowed responses are an interval, so its ends settle the usual case. */
    private void requireAllowed(ResponseStatistics statistics, double[] y, double[] weight) {
        Distribution distribution = Distribution.of(family);
        if (!distribution.allowsResponse(statistics.least()) || !distribution.allowsResponse(statistics.greatest())) {
            refuse(
                    row -> weight[row] > 0 && !distribution.allowsResponse(y[row]),
                    distribution.responseRule(),
                    source,
                    y);
        }
    }

    /** Deviances and variances are made of squares, which must neither overflow nor vanish. */
    private void requireSquaresInRange(ResponseStatistics statistics) {
        double largest = Math.max(-statistics.least(), statistics.greatest());
        if (largest > 1e150 || (largest > 0 && largest < 1e-140)) {
            throw new TesseraException(
                    "The response " + source + " has a size of " + Factors.label(ColumnType.NUMBER, largest)
                            + ", and its squares would leave the range of a double. Give it in another unit.");
        }
    }

    /** Turns successes into shares, multiplies the weights by the trials, and returns the trials. */
    private double[] toShares(double[] y, double[] failed, double[] weight, BitSet incomplete) {
        var pair = (Call) source;
        String rule = "A count of successes or failures cannot be negative";
        refuse(row -> !incomplete.get(row) && y[row] < 0, rule, pair.first(), y);
        refuse(row -> !incomplete.get(row) && failed[row] < 0, rule, pair.required("failures"), failed);
        var trials = new double[y.length];
        for (int row = 0; row < y.length; row++) {
            trials[row] = incomplete.get(row) ? 0 : y[row] + failed[row];
            y[row] = trials[row] == 0 ? 0 : y[row] / trials[row];
            weight[row] *= trials[row];
        }
        return any(weight, row -> trials[row] > 1) ? trials : weight;
    }

    private void refuse(IntPredicate faulty, String rule, Object name, double[] values) {
        RowCheck.refuse(
                table,
                faulty,
                row -> rule + ", but " + name + " is " + Factors.label(ColumnType.NUMBER, values[row]) + " in "
                        + RowCheck.place(table, row) + ".");
    }

    private boolean any(double[] weight, IntPredicate test) {
        boolean found = false;
        for (int row = 0; row < weight.length && !found; row++) {
            found = weight[row] > 0 && test.test(row);
        }
        return table.communicator().any(found);
    }

    private static boolean isWhole(double count) {
        return Math.abs(count - Math.rint(count)) <= 1e-3;
    }
}
