package tessera.glm.absorb;

import static tessera.glm.absorb.EffectSolver.FINEST;
import static tessera.glm.absorb.EffectSolver.add;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.comm.text.Phase;
import tessera.glm.absorb.EffectSolver.Lengths;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;
import tessera.glm.design.Response;
import tessera.glm.design.RowValues;
import tessera.glm.information.Aliasing;
import tessera.glm.information.Information;
import tessera.glm.information.Step;
import tessera.glm.information.WeightedCrossproduct;
import tessera.grid.Grid;

/**
 * Weighted least squares on predictors X and absorbed factors D. It keeps X̃ = X − D A, which spans the same model for any A, and
 * makes X̃ orthogonal to D under each new set of weights, starting from the last. Slopes and effects can then be solved for apart
 * (Frisch, Waugh and Lovell). An inexact X̃ only makes the solution a less exact step. Collective.
 */
final class WithinRegression {
    /** If the factors leave less than this share of a column, QR has to judge it. */
    private static final double NEARLY_EXPLAINED = 1e-6;

    /** What is left of a column is known less exactly than the column, by up to this factor. */
    private static final double SOLVER_NOISE = 1e3;

    /**
     * Coefficients of X and D.
     *
     * @param size the weighted length of their fitted values
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Fit(double[] slopes, double[] effects, double size) {}

    /** A column of X̃, and its column of A. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Predictor(double[] within, double[] explained) {}

    final Panel panel;
    final Aliasing aliasing;

    /** Coefficients for all the columns that give every row 0: a random combination of the dependencies. */
    final Fit nullVector;

    private final EffectSolver solver;
    private final Optional<Grid> grid;
    private List<Predictor> predictors;
    private double[] weights;
    private Optional<Information> information = Optional.empty();

    /**
     * Takes over the columns, and finds those that are aliased.
     *
     * @param first the weights to begin with, which must not change before the next are taken
     * @param grid where the p x p matrices are distributed, if they are
     */
    WithinRegression(
            Panel panel,
            List<double[]> columns,
            Optional<Grid> grid,
            double[] first,
            Response response,
            double precision) {
        this.panel = panel;
        this.grid = grid;
        predictors = columns.stream()
                .map(column -> new Predictor(column, panel.zeroEffects()))
                .toList();
        solver = new EffectSolver(panel);
        weights = first;
        solver.reweight(first);
        boolean isClear =
                project(precision).stream().allMatch(column -> column.after() > NEARLY_EXPLAINED * column.before())
                        && information.filter(Information::isWellConditioned).isPresent();
        aliasing = isClear ? Aliasing.none(columns.size()) : findAliasing(response);
        var random = new SplittableRandom(3);
        var combination = new double[columns.size()];
        aliasing.nullVectors().forEach(vector -> vector.addTo(combination, random.nextDouble(1, 2)));
        nullVector = inOriginalColumns(combination, panel.zeroEffects(), 0);
        if (!isClear) {
            predictors = IntStream.of(aliasing.kept()).mapToObj(predictors::get).toList();
            reweight(first, precision);
        }
    }

    /** By QR under the prior weights. */
    private Aliasing findAliasing(Response response) {
        weights = response.weight().toArray(0, panel.rows);
        solver.reweight(weights);
        List<Lengths> left = project(FINEST);
        information = Optional.empty();
        var lengths = new double[left.size()];
        Arrays.setAll(lengths, j -> originalSquares(predictors.get(j)));
        panel.world.allreduce(lengths, Op.SUM);
        Arrays.setAll(
                lengths, j -> Math.sqrt(lengths[j]) + SOLVER_NOISE * left.get(j).after());
        return Aliasing.ofResiduals(
                design(), RowValues.of(weights), response.statistics().weight(), lengths);
    }

    private double originalSquares(Predictor column) {
        double squares = 0;
        for (int level = 0; level < panel.leadingLevels(); level++) {
            for (int i = panel.starts[level]; i < panel.starts[level + 1]; i++) {
                double value = column.within[i]
                        + column.explained[panel.shared + level]
                        + panel.sharedSum(column.explained, i);
                squares += weights[i] * value * value;
            }
        }
        return squares;
    }

    /** X̃ as it is now. */
    Design design() {
        Design design = Design.ofColumns(
                panel.world,
                panel.rows,
                false,
                predictors.stream().map(column -> RowValues.of(column.within)).toList());
        return grid.map(design::distributedOver).orElse(design);
    }

    /** X̃ᵀ W X̃ under the last weights for which that was regular. */
    Optional<Information> information() {
        return information;
    }

    /** Whether the factors were too poorly connected for some solve. */
    boolean hasFailed() {
        return solver.hasFailed();
    }

    /**
     * Takes other weights, which must not change before the next call. False if the information is singular under them.
     *
     * @param precision the relative error that may be left in any combination of the columns of X̃
     */
    boolean reweight(double[] positive, double precision) {
        Optional<Information> last = information;
        weights = positive;
        solver.reweight(positive);
        project(precision);
        boolean isRegular = information.isPresent();
        information = isRegular ? information : last;
        return isRegular;
    }

    /** Columns that are nearly dependent need the more precision. Returns their lengths around the first attempt. */
    private List<Lengths> project(double precision) {
        var lengths = new ArrayList<Lengths>();
        double needed = precision;
        double reached;
        do {
            reached = needed;
            try (var phase = Phase.steps("demeaning column", predictors.size())) {
                for (Predictor column : predictors) {
                    phase.next();
                    lengths.add(solver.absorb(column.within, column.explained, reached));
                }
            }
            inform();
            needed = information
                    .map(found -> precision * Math.sqrt(predictors.size()) / found.condition())
                    .orElse(reached);
        } while (reached > 10 * needed && reached > FINEST);
        return lengths.subList(0, predictors.size());
    }

    private void inform() {
        Design design = design();
        BlockFunction byRow = BlockFunction.of(RowValues.of(weights));
        information = Information.of(design, WeightedCrossproduct.of(design, byRow), byRow);
    }

    /**
     * Regresses u / w, and writes the fitted values. The tolerances are those of {@link EffectSolver#solve}.
     */
    Fit solve(double[] u, double tolerance, double share, double[] fitted) {
        EffectSolver.Solution effects = solver.solve(u, tolerance, share, fitted);
        var score = new double[predictors.size()];
        Arrays.setAll(score, j -> remainingScore(predictors.get(j).within, u, fitted));
        panel.world.allreduce(score, Op.SUM);
        Step step = information.orElseThrow().step(score);
        for (int j = 0; j < score.length; j++) {
            add(fitted, step.change()[j], predictors.get(j).within);
        }
        return inOriginalColumns(step.change(), effects.effects(), Math.hypot(effects.size(), step.size()));
    }

    private double remainingScore(double[] column, double[] u, double[] fitted) {
        double sum = 0;
        for (int i = 0; i < column.length; i++) {
            sum += column[i] * (u[i] - weights[i] * fitted[i]);
        }
        return sum;
    }

    private Fit inOriginalColumns(double[] slopes, double[] effects, double size) {
        for (int j = 0; j < slopes.length; j++) {
            add(effects, -slopes[j], predictors.get(j).explained);
        }
        return new Fit(slopes, effects, size);
    }
}
