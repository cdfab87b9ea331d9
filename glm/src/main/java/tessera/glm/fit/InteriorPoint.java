package tessera.glm.fit;

import java.util.Optional;
import tessera.comm.Op;
import tessera.glm.design.RowValues;

/**
 * Finds the maximum when the link can give means outside their range, as in log-binomial and identity-Poisson models.
 *
 * <p>A row whose response lies on the limit draws its mean towards that boundary, and halved steps can jam there
 * although the maximum is elsewhere. Moving such responses a share τ towards the average turns each into a logarithmic
 * barrier. The maximum is then inside, and following it as τ falls is an interior-point method. Collective.
 */
final class InteriorPoint {
    private static final int STAGES = 8;
    private static final int WEAK_STAGE = 3;

    /** A mean this near to its boundary, relative to the average's distance, may lie on it. */
    private static final double NEAR = 1e-6;

    private InteriorPoint() {}

    /** The result of plain IRLS if that is an interior maximum, and otherwise the end of the barrier path. */
    static Optimum finish(Optimum direct) {
        if (isFinished(direct)) {
            return direct;
        }
        Optional<Evaluation> flat = StartingValues.constantPoint(direct.likelihood());
        return follow(direct, flat.orElse(direct.point()).coefficients(), 1);
    }

    /** The same by a path that starts where IRLS stopped, with a barrier too weak to push it over to another peak. */
    static Optimum finishNearby(Optimum direct) {
        return isFinished(direct) ? direct : follow(direct, direct.point().coefficients(), WEAK_STAGE);
    }

    private static boolean isFinished(Optimum direct) {
        return !direct.likelihood().hasBoundaryRows
                || direct.termination() == Termination.SEPARATED
                || isInside(direct);
    }

    /** At stage k, τ is 10⁻ᵏ. */
    private static Optimum follow(Optimum direct, double[] from, int firstStage) {
        Likelihood likelihood = direct.likelihood();
        double share = StrictMath.pow(10, -firstStage);
        Optimum stage = direct.searchFrom(from, withBarrier(likelihood, share));
        double gap = gap(likelihood, stage);
        boolean closing = true;
        for (int k = firstStage; k < STAGES && stage.termination() == Termination.CONVERGED; k++) {
            share /= 10;
            stage = stage.continueWith(withBarrier(likelihood, share));
            double before = gap;
            gap = gap(likelihood, stage);
            closing = gap < 0.9 * before;
            if (!closing && stage.termination() == Termination.CONVERGED) {
                Optimum last = stage.continueWith(likelihood);
                if (isInside(last)) {
                    return last;
                }
            }
        }
        if (stage.termination() != Termination.CONVERGED) {
            return stage.evaluatedUnder(likelihood);
        }
        return stage.withTermination(closing ? Termination.ON_BOUNDARY : Termination.NOT_CONVERGED)
                .evaluatedUnder(likelihood);
    }

    private static boolean isInside(Optimum optimum) {
        return optimum.termination() == Termination.CONVERGED && gap(optimum.likelihood(), optimum) > NEAR;
    }

    private static Likelihood withBarrier(Likelihood likelihood, double share) {
        double average = likelihood.constantMean();
        RowValues moved = likelihood.response.y().map(y -> likelihood.isBoundary(y) ? y + share * (average - y) : y);
        return new Likelihood(likelihood.design, likelihood.response.withY(moved), likelihood.family);
    }

    /** The least distance of a mean from the boundary that its true response lies on, relative to the average's. */
    private static double gap(Likelihood truth, Optimum optimum) {
        double average = truth.constantMean();
        double[] least = {Double.POSITIVE_INFINITY};
        truth.sweep(optimum.point().coefficients(), (_, fitted) -> {
            for (int i = 0; i < fitted.rows(); i++) {
                double y = fitted.y[i];
                if (fitted.prior[i] > 0 && truth.isBoundary(y)) {
                    least[0] = Math.min(least[0], truth.distribution.residual(y, fitted.means[i]) / (y - average));
                }
            }
        });
        return truth.world().allreduce(least[0], Op.MIN);
    }
}
