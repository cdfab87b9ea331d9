package tessera.glm.fit;

import java.util.Optional;
import tessera.comm.Op;
import tessera.glm.design.Response;
import tessera.glm.family.Family;
import tessera.glm.family.Mean;

/**
 * The way to the maximum when the link can leave the valid means, as in log-binomial and identity-Poisson models.
 *
 * <p>A row whose response lies on the limit pulls its mean into that wall, and halved steps can jam there although the
 * maximum is elsewhere. Moving such responses a share τ towards the average turns each into a logarithmic barrier. The
 * maximum is then inside, and following it as τ falls is an interior-point method. Collective.
 */
final class SafePath {
    private static final int STAGES = 8;

    /** A mean this near to its wall, beside the average's distance, may have settled on it. */
    private static final double NEAR = 1e-6;

    private SafePath() {}

    /** The direct search's result if that is sound, and otherwise the end of the path. */
    static Optimum secure(Optimum direct) {
        Likelihood likelihood = direct.likelihood();
        if (!likelihood.hasWalls || direct.ending() == Ending.SEPARATED || isInside(direct)) {
            return direct;
        }
        Likelihood first = softened(likelihood, 0.1);
        Optional<Point> flat = Start.flatPoint(first);
        double[] from = flat.orElse(direct.point()).coefficients();
        Optimum stage = new Irls(first, first.at(from, true), direct.information())
                .run()
                .after(direct.iterations());
        double share = 0.1;
        double gap = gap(likelihood, stage);
        boolean closing = true;
        for (int k = 1; k < STAGES && stage.ending() == Ending.SETTLED; k++) {
            share /= 10;
            stage = stage.follow(softened(likelihood, share));
            double before = gap;
            gap = gap(likelihood, stage);
            closing = gap < 0.9 * before;
            if (!closing && stage.ending() == Ending.SETTLED) {
                Optimum last = stage.follow(likelihood);
                if (isInside(last)) {
                    return last;
                }
            }
        }
        if (stage.ending() != Ending.SETTLED) {
            return stage.judgedBy(likelihood);
        }
        return stage.endingAs(closing ? Ending.AT_WALL : Ending.UNSETTLED).judgedBy(likelihood);
    }

    private static boolean isInside(Optimum optimum) {
        return optimum.ending() == Ending.SETTLED && gap(optimum.likelihood(), optimum) > NEAR;
    }

    private static Likelihood softened(Likelihood likelihood, double share) {
        Response response = likelihood.response;
        double average = likelihood.flatMean();
        double[] y = response.y().clone();
        for (int row = 0; row < y.length; row++) {
            y[row] += likelihood.family.isWall(y[row]) ? share * (average - y[row]) : 0;
        }
        return new Likelihood(
                likelihood.design,
                new Response(response.world(), y, response.weight(), response.offset()),
                likelihood.family);
    }

    /** The least distance of a mean from the wall that its true response lies on, beside the average's distance. */
    private static double gap(Likelihood truth, Optimum optimum) {
        Family family = truth.family;
        double average = truth.flatMean();
        var mean = new Mean();
        double least = Double.POSITIVE_INFINITY;
        for (int row = 0; row < truth.eta.length; row++) {
            double y = truth.response.y()[row];
            if (truth.response.weight()[row] > 0 && family.isWall(y)) {
                family.link().invert(optimum.likelihood().eta[row], mean);
                least = Math.min(least, family.distribution().residual(y, mean) / (y - average));
            }
        }
        return truth.world().allreduce(least, Op.MIN);
    }
}
