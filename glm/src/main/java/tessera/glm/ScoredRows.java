package tessera.glm;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import tessera.glm.EmptyRows.Cause;
import tessera.glm.Predictions.Scale;
import tessera.glm.design.ObservedResponse;
import tessera.glm.design.UnseenLevels;
import tessera.glm.distribution.Distribution;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;
import tessera.glm.family.Family;
import tessera.table.Pieces;
import tessera.table.Table;

/**
 * This rank's held-out rows beside one model's predictions. For a response with levels, the prediction is the probability of the
 * likeliest level, and what is observed is whether that was right.
 */
final class ScoredRows {
    final double[] predicted;
    final double[] weights;

    /** Times the weight. */
    final double[] observed;

    /** The rows of all ranks that were left out. */
    final PredictionCounts counts;

    final Optional<String> event;

    /** Weighted sums over this rank's rows. */
    double deviance;

    double logLoss;
    double squares;

    /** How many rows have a response that the model rules out, or a mean that the family does. */
    long impossible;

    /** Collective. */
    ScoredRows(Model model, Table table, Optional<String> weighting) {
        Family family = model.family;
        var read = ObservedResponse.read(
                table,
                model.encoding,
                family,
                SavedResponse.weights(model, weighting, table.names()),
                model.response.isPresent());
        event = Optional.of(read.levels())
                .filter(levels -> family.isBinomial() && !levels.isEmpty())
                .map(levels -> model.encoding.terms().response() + " = " + levels.getLast());
        int count = table.localRowCount();
        double[] y = read.response().y().toArray(0, count);
        double[] prior = read.response().weight().toArray(0, count);
        // The linear predictor keeps the digits of a probability that rounds to 1.
        Predictions predictions = model.predict(table, family.isCategorical() ? Scale.RESPONSE : Scale.LINK);
        double[] values = predictions.values();

        var causes = new ArrayList<EmptyRows>();
        predictions.leaveEmpty(causes, Cause.MISSING_RESPONSE, "", read.missing(), table::place);
        for (UnseenLevels levels : read.unseen()) {
            predictions.leaveEmpty(causes, levels, table);
        }
        predictions.leaveEmpty(causes, Cause.NO_WEIGHT, "", where(count, row -> prior[row] == 0), table::place);
        LinkFunction link = LinkFunction.of(family);
        var mean = new Mean();
        if (!family.isCategorical()) {
            BitSet meanless = where(
                    count,
                    row -> !Double.isFinite(invert(link, values[row], mean).value()));
            predictions.leaveEmpty(causes, Cause.OUT_OF_RANGE, "", meanless, table::place);
        }
        counts = predictions.counts().plus(new PredictionCounts(causes, 0, 0).summedOver(table.communicator()));

        int[] rows = IntStream.range(0, count).filter(predictions::has).toArray();
        weights = IntStream.of(rows).mapToDouble(row -> prior[row]).toArray();
        predicted = new double[rows.length];
        observed = new double[rows.length];
        if (family.isCategorical()) {
            scoreLevels(predictions, rows, values, y);
        } else {
            scoreMeans(family, rows, values, y);
        }
    }

    private static BitSet where(int count, IntPredicate test) {
        var rows = new BitSet();
        IntStream.range(0, count).filter(test).forEach(rows::set);
        return rows;
    }

    private static Mean invert(LinkFunction link, double eta, Mean mean) {
        return Double.isFinite(eta) ? link.invert(eta, mean) : mean.set(link.meanAtInfinity(eta));
    }

    static boolean hasDeviance(Family family) {
        return !family.isNegativeBinomial() || Double.isFinite(family.theta());
    }

    private void scoreMeans(Family family, int[] rows, double[] eta, double[] responses) {
        LinkFunction link = LinkFunction.of(family);
        Distribution distribution = Distribution.of(family);
        var mean = new Mean();
        for (int i = 0; i < rows.length; i++) {
            double y = responses[rows[i]];
            predicted[i] = invert(link, eta[rows[i]], mean).value() + 0.0;
            observed[i] = weights[i] * y;
            squares += weights[i] * (y - predicted[i]) * (y - predicted[i]);
            if (distribution.allows(mean)) {
                deviance += weights[i] * distribution.deviance(y, mean);
                if (family.isBinomial()) {
                    logLoss += y == 0 ? 0 : observed[i] * distribution.deviance(1, mean) / 2;
                    logLoss += y == 1 ? 0 : (weights[i] - observed[i]) * distribution.deviance(0, mean) / 2;
                }
            } else if (y != predicted[i]) {
                impossible++;
            }
        }
        deviance = hasDeviance(family) ? deviance : Double.NaN;
    }

    private void scoreLevels(Predictions predictions, int[] rows, double[] likeliest, double[] responses) {
        List<Pieces<double[]>> columns = predictions.logProbabilities();
        for (int level = 0; level < columns.size(); level++) {
            double[] logarithms = predictions.whole(columns.get(level));
            for (int i = 0; i < rows.length; i++) {
                double logarithm = logarithms[rows[i]];
                boolean isObserved = responses[rows[i]] == level;
                if (likeliest[rows[i]] == level) {
                    predicted[i] = Math.exp(logarithm);
                    observed[i] = isObserved ? weights[i] : 0;
                }
                if (isObserved) {
                    logLoss -= weights[i] * logarithm;
                    impossible += logarithm == Double.NEGATIVE_INFINITY ? 1 : 0;
                }
            }
        }
        deviance = 2 * logLoss;
    }
}
