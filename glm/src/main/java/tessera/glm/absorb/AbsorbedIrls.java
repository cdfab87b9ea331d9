package tessera.glm.absorb;

import static tessera.glm.absorb.EffectSolver.add;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import tessera.comm.Op;
import tessera.comm.text.Phase;
import tessera.glm.absorb.WithinRegression.Fit;
import tessera.glm.design.Response;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.family.Family;
import tessera.glm.fit.Estimate;
import tessera.glm.fit.NoStartException;
import tessera.glm.fit.Separation;
import tessera.glm.fit.StoredPredictor;
import tessera.glm.fit.Termination;
import tessera.glm.information.Information;
import tessera.grid.Grid;

/**
 * Newton's method for slopes and effects together. Each step is solved only as exactly as the distance to the maximum deserves.
 * The score is always exact, so an inexact step cannot move the point at which the steps settle. Collective.
 */
final class AbsorbedIrls {
    private static final int MOST_ITERATIONS = 200;

    /** The precision of the predictors' projection: to find aliased ones, to steer by, and for standard errors. */
    private static final double JUDGING = 1e-5;

    private static final double STEERING = 5e-3;
    private static final double FINAL = 1e-9;

    /** Rows with a smaller squared Pearson residual, relative to the typical one, could be separated without a step showing it. */
    private static final double VANISHING = 1e-5;

    final WithinRegression regression;
    final StoredPredictor predictor;
    final double[] effects;
    final Estimate estimate;

    /** In the panel's order of rows. */
    Optional<Separation> separation = Optional.empty();

    private final double[] slopes;
    private final byte[] signs;
    private final double typicalDeviance;
    private int iterations = 1;

    /** Fits, and takes over the columns. */
    AbsorbedIrls(Panel panel, List<double[]> columns, Optional<Grid> grid, Response response, Family family) {
        boolean seeksTheta = family.estimatesTheta() && Double.isNaN(family.theta());
        boolean isLinear = family.isLinear();
        predictor = new StoredPredictor(response, seeksTheta ? Family.poisson().withLink(family.link()) : family);
        regression =
                new WithinRegression(panel, columns, grid, predictor.weights, response, isLinear ? FINAL : JUDGING);
        signs = InfiniteEffects.signs(response, LinkFunction.of(family));
        slopes = new double[regression.aliasing.kept().length];
        effects = panel.zeroEffects();
        if (regression.information().isEmpty()) {
            throw NoStartException.overflow();
        }
        Fit first = regression.solve(predictor.scores, 0, isLinear ? FINAL : STEERING, predictor.moves);
        predictor
                .start()
                .ifPresentOrElse(
                        constant -> Arrays.fill(effects, panel.shared, effects.length, constant),
                        () -> advance(first, 1));
        typicalDeviance = predictor.deviance() / (double) response.statistics().rows();

        // Least squares needs a second step only to make up for rounding, which grows with what the first one
        // explained.
        boolean isSolved = isLinear
                && first.size() < 10 * Math.sqrt(predictor.deviance())
                && information().isWellConditioned()
                && !regression.hasFailed();
        Termination end = isSolved ? Termination.CONVERGED : climb(first.size(), Optional.empty());
        if (seeksTheta && end == Termination.CONVERGED) {
            end = climb(first.size(), Optional.of(family));
        }
        if (end == Termination.CONVERGED && !isLinear) {
            predictor.weigh(false);
            end = reweight(FINAL) && !regression.hasFailed() ? end : Termination.NOT_CONVERGED;
        }
        estimate = predictor.estimate(regression.design(), information(), regression.aliasing, slopes, end, iterations);
    }

    /** @param negativeBinomial the family whose θ is fitted before each step, if any */
    private Termination climb(double firstSize, Optional<Family> negativeBinomial) {
        double previous = firstSize;
        boolean isSlow = false;
        double suspectSize = 0.01 * Math.sqrt(typicalDeviance);
        try (var phase = Phase.steps("iteration", Phase.UNKNOWN)) {
            for (int start = iterations++; ; iterations++) {
                phase.reach(iterations);
                if (iterations == start + 1 || predictor.family().isNegativeBinomial()) {
                    negativeBinomial.ifPresent(predictor::fitTheta);
                }
                predictor.weigh(true);
                double share = precision(previous, isSlow);
                if (iterations > MOST_ITERATIONS || !reweight(Math.max(share, JUDGING)) || regression.hasFailed()) {
                    return giveUp(previous);
                }
                double condition = information().condition();
                double tolerance = predictor.tolerance(condition);
                Fit step = regression.solve(predictor.scores, tolerance / 1e3, share, predictor.moves);
                double size = step.size();
                phase.converge(size, tolerance);
                double shrinkage = size / previous;
                isSlow = shrinkage > 0.25;
                boolean isLast = size <= tolerance || nextSize(size, shrinkage, Math.max(share, JUDGING)) <= tolerance;

                // Separated data also give small steps, but each is nearly as long as the last.
                if (isLast || (isSlow && size < suspectSize)) {
                    suspectSize = size / 10;
                    if (!refutesSeparation(size, true, isLast) && (isLast || separation.isPresent())) {
                        return separation.isPresent() ? Termination.SEPARATED : Termination.NOT_CONVERGED;
                    }
                }
                isLast = isLast && !predictor.approachesLimit() && !regression.hasFailed();
                double fraction = Double.isFinite(size) ? predictor.take(size, condition) : 0;
                if (fraction == 0) {
                    return giveUp(previous);
                }
                advance(step, fraction);
                if (isLast && fraction == 1) {
                    return Termination.CONVERGED;
                }
                previous = size;
            }
        }
    }

    /** How exactly to solve for a step: as exactly as it should bring the search to the maximum, given the last one. */
    private double precision(double previous, boolean isSlow) {
        if (predictor.family().isLinear()) {
            return 0;
        }
        double expected = previous * previous / predictor.deviance();
        return expected < STEERING && !isSlow ? expected : STEERING;
    }

    /**
     * About the size of the step after this one, which is solved to some precision. Under a canonical link, steps are Newton's own:
     * they shrink quadratically, and leave each row about half the square of its move.
     */
    private double nextSize(double size, double shrinkage, double precision) {
        double linear = size * Math.max(shrinkage, STEERING);
        if (!predictor.family().isCanonical()) {
            return linear;
        }
        double left = 0;
        for (int i = 0; i < signs.length; i++) {
            double square = predictor.moves[i] * predictor.moves[i];
            left += predictor.weights[i] * square * square / 4;
        }
        left = Math.sqrt(regression.panel.world.allreduce(left, Op.SUM));
        return Math.min(linear, Math.max(left, size * Math.max(shrinkage * shrinkage, precision)));
    }

    private Termination giveUp(double size) {
        return regression.hasFailed() || refutesSeparation(size, false, true) || separation.isEmpty()
                ? Termination.NOT_CONVERGED
                : Termination.SEPARATED;
    }

    /**
     * Whether the maximum is proved finite. If not, {@link #separation} may have been found. A step that closes no row's working
     * residual is such a proof for the rows that it can see, and a row whose Pearson residual is well above its size is no suspect.
     */
    private boolean refutesSeparation(double size, boolean trustsStep, boolean isFinal) {
        if (predictor.family().isLinear()) {
            return true;
        }
        boolean closes = !trustsStep;
        for (int i = 0; i < signs.length; i++) {
            closes |= signs[i] * (predictor.moves[i] * predictor.weights[i] - 0.1 * predictor.scores[i]) > 0;
        }
        closes = regression.panel.world.any(closes);
        double limit = Math.max(closes ? 100 * size * size : 0, VANISHING * typicalDeviance);
        var suspects = new double[signs.length];
        for (int i = 0; i < suspects.length; i++) {
            double score = predictor.scores[i];
            suspects[i] = score * score <= limit * predictor.weights[i] ? signs[i] : 0;
        }
        var rectifier = new Rectifier(regression, suspects);
        separation = closes
                ? rectifier.near(predictor.excess()).or(() -> rectifier.near(predictor.moves))
                : Optional.empty();
        separation = isFinal ? separation.or(rectifier::thoroughly) : separation;
        return rectifier.isRefuted();
    }

    private boolean reweight(double precision) {
        return predictor.family().isLinear() || regression.reweight(predictor.weights, precision);
    }

    private Information information() {
        return regression.information().orElseThrow();
    }

    private void advance(Fit step, double fraction) {
        add(slopes, fraction, step.slopes());
        add(effects, fraction, step.effects());
    }
}
