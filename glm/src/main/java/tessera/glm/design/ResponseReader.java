package tessera.glm.design;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.distribution.Distribution;
import tessera.glm.family.Family;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Call;
import tessera.glm.formula.Role;
import tessera.glm.formula.Terms;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.text.DistinctStrings;
import tessera.table.text.Excerpt;

/** Reads the response in any of its forms, with the weights and offsets. Its methods are collective. */
final class ResponseReader {
    private final Table table;
    private final Family family;
    private final Terms terms;
    private final Expression source;
    final Value outcome;
    private final @Nullable Pieces<double[]> failures;
    private final @Nullable Pieces<double[]> weights;
    private final Pieces<double[]> offset;

    /**
     * @param trials what R's binomial likelihood takes as each row's number of trials
     * @param event for a binary response, the value whose probability is modelled
     * @param levels those of a response of labels, under its name
     */
    record Result(Response response, RowValues trials, Optional<String> event, Map<String, List<String>> levels) {}

    ResponseReader(Table table, CompleteCases rows, Terms terms, Family family) {
        this.table = table;
        this.family = family;
        this.terms = terms;
        this.source = terms.response();
        if (family.isBinomial() && source instanceof Call pair && pair.function() == Builtin.CBIND) {
            outcome = Numbers.of(rows.readNumbers(pair.first()));
            failures = rows.readNumbers(pair.required("failures"));
        } else {
            outcome = rows.read(source);
            failures = null;
        }
        weights = terms.extras().value(Role.WEIGHTS).map(rows::readNumbers).orElse(null);
        offset = rows.readOffsets(terms.offsets());
    }

    Result finish(Evaluator evaluator, FactorReader factors, RowStore store, BitSet incomplete, List<String> notes) {
        Pieces<double[]> weight = priorWeights(store, incomplete);
        if (family.isCategorical()) {
            var read = LevelResponse.read(table, evaluator, terms, family, outcome, weight, notes);
            Response response = response(store.keep(read.codes()), weight, store, incomplete);
            return new Result(response, response.weight(), Optional.empty(), Map.of(source.toString(), read.levels()));
        }
        Pieces<double[]> y;
        Optional<String> event = Optional.empty();
        Map<String, List<String>> labelled = Map.of();
        if (outcome instanceof Labels labels && family.isBinomial()) {
            List<String> levels = factors.learn(source, labels);
            if (levels.size() != 2) {
                throw new TesseraException(
                        levels.size() == 1
                                ? "The response " + source + " is constant: it is " + Factors.list(levels)
                                        + " in every row used."
                                : "A binomial response needs two values, but " + source + " has " + levels.size() + ": "
                                        + Factors.list(levels) + ". To model one of them, write I(" + source + " == \""
                                        + Excerpt.of(levels.getLast())
                                        + "\"); to model all, use the multinomial family.");
            }
            y = store.keep(RowStore.asNumbers(factors.codes(source, labels, levels)));
            event = Optional.of(levels.getLast());
            labelled = Map.of(source.toString(), levels);
        } else {
            refuseTwoLabels();
            y = store.keep(evaluator.numbers(outcome, source), incomplete);
        }
        Trials counted = perTrial(y, weight, store, incomplete);
        y = counted.y;
        weight = counted.weight;
        Pieces<double[]> trials = counted.trials;
        Response response = response(y, weight, store, incomplete);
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
                && any(weight, Numbers.zip(trials, y, (total, share) -> total * share), count -> !isWhole(count))) {
            notes.add("Some rows have a fractional number of successes, so the binomial standard errors and AIC may"
                    + " mislead. Give the numbers of trials as weights, or use the quasibinomial family.");
        }
        if (family.name().equals("poisson") && any(weight, y, count -> !isWhole(count))) {
            notes.add(
                    "Some counts are not whole numbers, so there is no AIC. The quasipoisson family may suit better.");
        }
        return new Result(response, RowValues.of(trials), event, labelled);
    }

    /** For new rows, by the levels that the fit found, if any. */
    Response asFitted(Evaluator evaluator, FactorReader factors, List<String> levels, BitSet incomplete) {
        var store = new RowStore(table);
        Pieces<double[]> y = levels.isEmpty()
                ? evaluator.numbers(outcome, source)
                : RowStore.asNumbers(factors.codes(source, evaluator.labels(outcome, source), levels));
        Trials counted = perTrial(store.keep(y, incomplete), priorWeights(store, incomplete), store, incomplete);
        Response response = response(counted.y, counted.weight, store, incomplete);
        if (levels.isEmpty()) {
            requireAllowed(response.statistics(), counted.y, counted.weight);
        }
        return response;
    }

    private record Trials(Pieces<double[]> y, Pieces<double[]> weight, Pieces<double[]> trials) {}

    /** Turns any counts of successes and failures into shares, whose weights include the trials. */
    private Trials perTrial(Pieces<double[]> y, Pieces<double[]> prior, RowStore store, BitSet incomplete) {
        if (failures == null) {
            return new Trials(y, prior, prior);
        }
        Pieces<double[]> totals = store.keep(totals(y, store.keep(failures, incomplete)));
        Pieces<double[]> weight = store.keep(Numbers.zip(prior, totals, (given, total) -> given * total));
        return new Trials(
                store.keep(Numbers.zip(y, totals, (successes, total) -> total == 0 ? 0 : successes / total)),
                weight,
                any(weight, totals, total -> total > 1) ? totals : weight);
    }

    private Response response(Pieces<double[]> y, Pieces<double[]> weight, RowStore store, BitSet incomplete) {
        return Response.of(
                table.communicator(),
                table.localRowCount(),
                RowValues.of(y),
                RowValues.of(weight),
                RowValues.of(store.keep(offset, incomplete)));
    }

    private void refuseTwoLabels() {
        if (outcome instanceof Labels labels) {
            List<String> some = DistinctStrings.first(table.communicator(), labels.values(), 3);
            if (some.size() == 2 && some.stream().allMatch(level -> Double.isNaN(Factors.parse(level)))) {
                throw new TesseraException("The response " + source + " has the two values " + Factors.list(some)
                        + ", and the " + family.name() + " family needs numbers. Use the binomial family.");
            }
        }
    }

    private Pieces<double[]> priorWeights(RowStore store, BitSet incomplete) {
        if (weights == null) {
            return table.ranges().read(RowValues.constant(1).zeroIn(incomplete));
        }
        Pieces<double[]> weight = store.keep(weights, incomplete);
        refuseNegative("A weight cannot be negative", "the weight", weight);
        return weight;
    }

    /** The allowed responses are an interval, so its ends settle the usual case. */
    private void requireAllowed(ResponseStatistics statistics, Pieces<double[]> y, Pieces<double[]> weight) {
        Distribution distribution = Distribution.of(family);
        if (!distribution.allowsResponse(statistics.least()) || !distribution.allowsResponse(statistics.greatest())) {
            refuse(
                    weighted(weight, y, value -> !distribution.allowsResponse(value)),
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

    /** The number of trials in each row. */
    private Pieces<double[]> totals(Pieces<double[]> successes, Pieces<double[]> failed) {
        var pair = (Call) source;
        String rule = "A count of successes or failures cannot be negative";
        refuseNegative(rule, pair.first(), successes);
        refuseNegative(rule, pair.required("failures"), failed);
        return Numbers.zip(successes, failed, Double::sum);
    }

    private void refuseNegative(String rule, Object name, Pieces<double[]> values) {
        refuse(values.map(piece -> row -> piece[row] < 0), rule, name, values);
    }

    private void refuse(Pieces<IntPredicate> faulty, String rule, Object name, Pieces<double[]> values) {
        RowCheck.refuse(
                table,
                faulty,
                row -> rule + ", but " + name + " is "
                        + Factors.label(ColumnType.NUMBER, values.<Double>at(row, (piece, i) -> piece[i])) + " in "
                        + RowCheck.place(table, row) + ".");
    }

    private boolean any(Pieces<double[]> weight, Pieces<double[]> values, DoublePredicate test) {
        boolean found = false;
        for (int k = 0; k < weight.count() && !found; k++) {
            double[] w = weight.get(k);
            double[] v = values.get(k);
            for (int row = 0; row < w.length && !found; row++) {
                found = w[row] > 0 && test.test(v[row]);
            }
        }
        return table.communicator().any(found);
    }

    /** The rows that have weight, and whose value passes a test. */
    private static Pieces<IntPredicate> weighted(
            Pieces<double[]> weight, Pieces<double[]> values, DoublePredicate test) {
        return weight.zip(values, (w, v) -> row -> w[row] > 0 && test.test(v[row]));
    }

    private static boolean isWhole(double count) {
        return Math.abs(count - Math.rint(count)) <= 1e-3;
    }
}
