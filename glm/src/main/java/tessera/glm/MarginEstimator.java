package tessera.glm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.glm.MarginalEffects.Row;
import tessera.glm.design.Counterfactuals;
import tessera.glm.design.Counterfactuals.Input;
import tessera.glm.design.ModelFrame;
import tessera.glm.design.RowValues;
import tessera.glm.family.Link;
import tessera.glm.information.SparseVector;
import tessera.glm.judge.AveragePrediction;
import tessera.glm.judge.AveragePrediction.Predictor;
import tessera.table.Pieces;

/** Finds {@link MarginalEffects} as differences between average predictions: two for a slope, and one for each level. Collective. */
final class MarginEstimator {
    /** How many scenarios may share a pass over the design. */
    private static final int MOST_TOGETHER = 64;

    private final FitResult result;
    private final Summary summary;
    private final Model model;
    private final Predictor predictor;
    private final double totalWeight;
    private final double reach;
    private final List<SparseVector> dependencies;
    private final Optional<String> whyNoErrors;

    private MarginEstimator(ModelFrame frame, FitResult result, double level) {
        this.result = result;
        summary = result.summary();
        model = result.model();
        reach = summary.criticalValue(level);
        RowValues weights = frame.response().weight();
        RowValues effects = RowValues.constant(0);
        if (result instanceof AbsorbedFit absorbed) {
            double[] eta = absorbed.linearPredictor();
            double[] sums = frame.design()
                    .collect(x -> x.multiply(model.coefficients), Pieces.whole(eta.length))
                    .get(0);
            double[] offsets = frame.response().offset().toArray(0, eta.length);
            Arrays.setAll(sums, row -> eta[row] - sums[row] - offsets[row]);
            var unfitted = new BitSet();
            IntStream.range(0, eta.length)
                    .filter(row -> !Double.isFinite(eta[row]))
                    .forEach(unfitted::set);
            weights = weights.zeroIn(unfitted);
            effects = RowValues.of(sums);
        }
        double mine = frame.table().ranges().read(weights).stream()
                .flatMapToDouble(Arrays::stream)
                .sum();
        totalWeight = frame.design().world().allreduce(mine, Op.SUM);
        predictor = new Predictor(
                model.family, Math.max(1, model.levels().size()), model.coefficients, model.limit, weights, effects);
        dependencies =
                result instanceof AbsorbedFit ? List.of(SparseVector.of(model.absorbed.aliasing())) : model.nullVectors;
        whyNoErrors = result instanceof PenalizedFit
                ? Optional.of("no standard errors under a penalty")
                : Optional.of("no standard errors, which would need the covariance of the absorbed effects")
                        .filter(_ -> result instanceof AbsorbedFit && model.family.link() != Link.IDENTITY);
    }

    static MarginalEffects estimate(ModelFrame frame, FitResult result, double level) {
        return result.whyNoModel()
                .map(reason -> new MarginalEffects(List.of(), "none, since " + reason))
                .orElseGet(() -> new MarginEstimator(frame, result, level).all(frame));
    }

    private MarginalEffects all(ModelFrame frame) {
        List<Input> inputs = new Counterfactuals(frame).inputs();
        // A scenario may hold some columns of its own, so a pass takes fewer of them than the design has.
        int together = Math.clamp(frame.design().denseCols() / 2, 1, MOST_TOGETHER);
        Iterator<AveragePrediction> averages = inputs.stream()
                .flatMap(input -> IntStream.range(0, input.count()).mapToObj(k -> Map.entry(input, k)))
                .gather(Gatherers.windowFixed(together))
                .toList()
                .stream()
                .flatMap(some -> average(some).stream())
                .iterator();
        var rows = new ArrayList<Row>();
        for (Input input : inputs) {
            AveragePrediction baseline = averages.next();
            for (int k = 1; k < input.count(); k++) {
                AveragePrediction changed = averages.next();
                for (int outcome = 0; outcome < predictor.outcomes(); outcome++) {
                    rows.add(row(input, k, outcome, changed, baseline));
                }
            }
        }
        var remarks = new ArrayList<>(whyNoErrors.stream().toList());
        if (rows.stream().anyMatch(row -> Double.isNaN(row.estimate()))) {
            remarks.add("NA where the fit cannot predict every row with the variable changed, or has no slope in one");
        }
        return new MarginalEffects(List.copyOf(rows), String.join("; ", remarks));
    }

    private List<AveragePrediction> average(List<Map.Entry<Input, Integer>> scenarios) {
        return AveragePrediction.of(
                predictor,
                scenarios.stream()
                        .map(entry -> entry.getKey().scenarios().apply(entry.getValue()))
                        .toList());
    }

    /** A change that takes rows to or from a separated limit is a jump: it has no slope, and no standard error. */
    private Row row(Input input, int scenario, int outcome, AveragePrediction changed, AveragePrediction baseline) {
        boolean isSlope = input.levels().isEmpty();
        boolean isSmooth = changed.hasLimitsOf(baseline);
        boolean exists =
                (isSmooth || !isSlope) && dependencies.stream().noneMatch(vector -> changed.breaks(vector, baseline));
        double estimate = exists ? changed.changeFrom(baseline, outcome) / totalWeight : Double.NaN;
        double error = Double.NaN;
        if (Double.isFinite(estimate) && isSmooth && whyNoErrors.isEmpty() && model.covariance.exists()) {
            double[] gradient = IntStream.range(result instanceof AbsorbedFit ? 1 : 0, model.coefficients.length)
                    .mapToDouble(j -> (changed.gradients[outcome][j] - baseline.gradients[outcome][j]) / totalWeight)
                    .toArray();
            error = Math.sqrt(Arrays.stream(result.covarianceRoot().transposedTimes(gradient))
                    .map(x -> x * x)
                    .sum());
        }
        double statistic = estimate / error;
        return new Row(
                input.name(),
                isSlope
                        ? Row.SLOPE
                        : input.levels().get(scenario) + " - " + input.levels().getFirst(),
                model.levels().isEmpty() ? "" : model.levels().get(outcome),
                estimate,
                error,
                statistic,
                Double.isNaN(statistic)
                        ? statistic
                        : 2
                                * Summary.reference(summary.family(), summary.testDegrees())
                                        .survivalProbability(Math.abs(statistic)),
                estimate - reach * error,
                estimate + reach * error);
    }
}
