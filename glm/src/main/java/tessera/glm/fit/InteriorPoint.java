package tessera.glm.fit;

import java.util.Optional;
import tessera.comm.Op;
import tessera.glm.design.Response;
import tessera.glm.distribution.Mean;

/**
 * Finds the maximum when the link can give means outside their range, as in log-binomial and identity-Poisson models.
 *
 * <p>A row whose response lies on the limit draws its mean towards that boundary, and halved steps can jam there
 * although the maximum is elsewhere. Moving such responses a share τ towards the average turns each into a logarithmic
 * barrier. The maximum is then inside, and following it as τ falls is an interior-point method. Collective.
 */
final class InteriorPoint {
    private static final int STAGES = 8;

    /** A mean this near to its boundary, relative to the average's distance, may lie on it. */
    private static final double NEAR = 1e-6;

    private InteriorPoint() {}

    /** The result of plain IRLS if that is an interior maximum, and otherwise the end of the barrier path. */
    static Optimum finish(Optimum direct) {
        Likelihood likelihood = direct.likelihood();
        if (!likelihood.hasBoundaryRows || direct.termination() == Termination.SEPARATED || isInside(direct)) {
            return direct;
        }
        Likelihood first = withBarrier(likelihood, 0.1);
        Optional<Evaluation> flat = StartingValues.constantPoint(first);
        double[] from = flat.orElse(direct.point()).coefficients();
        Optimum stage = new Irls(first, first.at(from, true), direct.information())
                .run()
                .after(direct.iterations());
        double share = 0.1;
        double gap = gap(likelihood, stage);
        boolean closing = true;
        for (int k = 1; k < STAGES && stage.termination() == Termination.CONVERGED; k++) {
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
        Response response = likelihood.response;
        double average = likelihood.constantMean();
        double[] y = response.y().clone();
        for (int row = 0; row < y.length; row++) {
            y[row] += likelihood.isBoundary(y[row]) ? share * (average - y[row]) : 0;
        }
        return new Likelihood(
                likelihood.design,
                new Response(response.world(), y, response.weight(), response.offset()),
                likelihood.family);
    }

    /** The least distance of a mean from the boundary that its true response lies on, relative to the average's. */
    private static double gap(Likelihood truth, Optimum optimum) {
        double average = truth.constantMean();
        var mean = new Mean();
        double least = Double.POSITIVE_INFINITY;
        for (int row = 0; row < truth.eta.length; row++) {
            double y = truth.response.y()[row];
            if (truth.response.weight()[row] > 0 && truth.isBoundary(y)) {
                truth.link.invert(optimum.likelihood().eta[row], mean);
                least = Math.min(least, truth.distribution.residual(y, mean) / (y - average));
            }
        }
        return truth.world().allreduce(least, Op.MIN);
    }
}
