package tessera.glm.judge;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.comm.Op;
import tessera.glm.categorical.CoefficientLayout;
import tessera.glm.categorical.LevelProbabilities;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Counterfactuals.Scenario;
import tessera.glm.design.Design;
import tessera.glm.design.DesignBlock;
import tessera.glm.design.RowValues;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;
import tessera.glm.family.Family;
import tessera.glm.family.Link;
import tessera.glm.information.SparseVector;
import tessera.glm.limit.Limit;

/** The weighted sum of a model's predictions in a scenario, with its gradient by the coefficients. Replicated. */
public final class AveragePrediction {
    /**
     * A fitted model and the rows to sum over.
     *
     * @param outcomes how many levels its response has, or 1 for a mean
     * @param fixed added to the offset in every scenario
     */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    public record Predictor(
            Family family, int outcomes, double[] coefficients, Limit limit, RowValues weights, RowValues fixed) {}

    /** One for each outcome, and likewise the gradients. */
    private final double[] values;

    public final double[][] gradients;

    /** The same sum of the design's rows. */
    private final double[] row;

    /** And of the scenario's offsets. */
    private final double[] offset = new double[1];

    /** How many rows separation sends to the lower limit, and to the upper. */
    private final double[] atLimits = new double[2];

    private final Predictor model;
    private final Scenario scenario;
    private final BlockFunction shifts;

    private AveragePrediction(Predictor model, Scenario scenario) {
        this.model = model;
        this.scenario = scenario;
        values = new double[model.outcomes];
        gradients = new double[model.outcomes][model.coefficients.length];
        row = new double[scenario.design().cols()];
        shifts = model.limit.directions().isEmpty() || model.family.isCategorical()
                ? x -> new double[x.rows()]
                : model.limit.shifts(scenario.design());
    }

    /** One for each of some scenarios, in one pass for all. Collective. */
    public static List<AveragePrediction> of(Predictor model, List<Scenario> scenarios) {
        List<AveragePrediction> all = scenarios.stream()
                .map(scenario -> new AveragePrediction(model, scenario))
                .toList();
        Design.sweepTogether(
                scenarios.stream().map(Scenario::design).toList(),
                (x, k) -> all.get(k).add(x));
        all.forEach(AveragePrediction::sumOverRanks);
        return all;
    }

    private void add(DesignBlock x) {
        double[] weights = model.weights.toArray(x.first(), x.rows());
        double[] scales = scenario.scale().toArray(x.first(), x.rows());
        double[] offsets = scenario.offset().toArray(x.first(), x.rows());
        double[] fixed = model.fixed.toArray(x.first(), x.rows());
        for (int i = 0; i < weights.length; i++) {
            weights[i] = weights[i] > 0 ? weights[i] * scales[i] : 0;
            offset[0] += weights[i] == 0 ? 0 : weights[i] * offsets[i];
            offsets[i] += fixed[i];
        }
        x.addTransposedProduct(weights, row);
        if (model.family.isCategorical()) {
            addLevels(x, row.length, weights, offsets);
        } else {
            addMeans(x, weights, offsets, shifts.of(x));
        }
    }

    private void sumOverRanks() {
        Stream.concat(Stream.of(values, row, offset, atLimits), Stream.of(gradients))
                .forEach(sums -> scenario.design().world().allreduce(sums, Op.SUM));
    }

    private void addMeans(DesignBlock x, double[] weights, double[] offsets, double[] shifts) {
        LinkFunction link = LinkFunction.of(model.family);
        var mean = new Mean();
        double[] eta = x.multiply(model.coefficients);
        var slopes = new double[eta.length];
        double sum = 0;
        for (int i = 0; i < eta.length; i++) {
            if (weights[i] != 0 && shifts[i] == 0) {
                sum += weights[i] * link.invert(eta[i] + offsets[i], mean).value();
                slopes[i] = weights[i] * mean.slope();
            } else if (weights[i] != 0) {
                sum += weights[i] * link.meanAtInfinity(shifts[i]);
                atLimits[shifts[i] > 0 ? 1 : 0]++;
            }
        }
        values[0] += sum;
        x.addTransposedProduct(slopes, gradients[0]);
    }

    private void addLevels(DesignBlock x, int columns, double[] weights, double[] offsets) {
        var layout = new CoefficientLayout(model.family, model.outcomes, columns);
        var levels = new LevelProbabilities(layout, model.coefficients, model.limit, x, offsets);
        for (int k = 0; k < values.length; k++) {
            double sum = 0;
            for (int i = 0; i < weights.length; i++) {
                if (weights[i] != 0) {
                    sum += weights[i] * levels.probabilities[k][i];
                    atLimits[0] += levels.shifts[i] != 0 && levels.probabilities[k][i] == 0 ? 1 : 0;
                }
            }
            values[k] += sum;
            levels.addGradient(k, weights, gradients[k]);
        }
    }

    /** Under the identity link the columns are compared, so that a response far from 0 costs a small change no digits. */
    public double changeFrom(AveragePrediction other, int outcome) {
        if (model.family.link() != Link.IDENTITY) {
            return values[outcome] - other.values[outcome];
        }
        return (offset[0] - other.offset[0])
                + IntStream.range(0, row.length)
                        .mapToDouble(j -> (row[j] - other.row[j]) * model.coefficients[j])
                        .sum();
    }

    public boolean hasLimitsOf(AveragePrediction other) {
        return Arrays.equals(atLimits, other.atLimits);
    }

    /** Whether the change from another scenario breaks a dependency among the fitted columns by more than rounding does. */
    public boolean breaks(SparseVector dependency, AveragePrediction other) {
        double miss = 0;
        double rounding = 0;
        for (int k = 0; k < dependency.count(); k++) {
            int j = dependency.indices()[k];
            double change = dependency.values()[k] * (row[j] - other.row[j]);
            miss += change;
            rounding += 1e-7 * Math.abs(change) + 1e-12 * Math.abs(dependency.values()[k] * row[j]);
        }
        return Math.abs(miss) > rounding;
    }
}
