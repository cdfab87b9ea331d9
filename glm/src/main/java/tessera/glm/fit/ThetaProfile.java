package tessera.glm.fit;

import tessera.comm.Op;
import tessera.glm.distribution.ThetaTerms;
import tessera.glm.family.Family;

/**
 * Finds the highest peak of the negative binomial's likelihood in θ, where the Poisson limit counts as one.
 *
 * <p>From the first peak it walks up and down a grid of θ, refits the coefficients roughly, and climbs wherever the score
 * changes sign. −2 log-likelihood is the sum of the deviance, which rises with θ, and of a part that depends on the counts
 * alone and falls to 0. So each part bounds the likelihood on one side, and a walk ends after a few steps. Collective.
 */
final class ThetaProfile {
    private static final double GRID_RATIO = 2;

    /** A peak whose log-likelihood is lower by more than half of this is not worth a note. */
    private static final double MARGIN = 20;

    /** Above this many times every count, the log-likelihood is nearly a parabola in 1 / θ. */
    private static final double NEARLY_POISSON = 16;

    private static final double SMALLEST_THETA = 1e-6;

    private final Optimum poisson;
    private final Family family;
    private final Peaks peaks;
    private final double top;

    private ThetaProfile(Optimum poisson, Family family) {
        this.poisson = poisson;
        this.family = family;
        top = NEARLY_POISSON * (1 + poisson.likelihood().response.statistics().greatest());
        peaks = new Peaks(climb(poisson, ThetaEstimator.byMoments(poisson)), ThetaProfile::value);
    }

    /** The Poisson fit itself if θ is infinite. */
    static Optimum highest(Optimum firstPoisson, Family family) {
        Optimum poisson = PeakSearch.highest(firstPoisson.likelihood(), firstPoisson);
        if (poisson.termination() == Termination.SEPARATED || poisson.likelihood().rows == 0) {
            return poisson;
        }
        return new ThetaProfile(poisson, family).search();
    }

    private Optimum search() {
        Optimum first = peaks.best();
        if (first.termination() == Termination.SEPARATED) {
            return first;
        }
        if (theta(first) < top) {
            walkUp(first);
        }
        walkDown(first);
        if (!ThetaEstimator.at(1, family, poisson).isHighest(first)) {
            searchCoefficients();
        }
        return peaks.highest();
    }

    /** Under most links there may also be several peaks at one θ, and the more so the smaller it is. */
    private void searchCoefficients() {
        Optimum best = peaks.best();
        double theta = Math.min(theta(best), 1 + poisson.likelihood().meanResponse) / GRID_RATIO;
        Likelihood likelihood = ThetaEstimator.at(theta, family, poisson);
        for (Optimum peak : PeakSearch.all(likelihood, InteriorPoint.finishNearby(best.continueWith(likelihood)))) {
            peaks.add(climb(peak, theta));
        }
    }

    private void walkUp(Optimum peak) {
        Optimum here = peak;
        boolean wasRising = false;
        while (theta(here) < top && here.point().deviance() < peaks.bestValue() + MARGIN) {
            Optimum next = refit(here, theta(here) * GRID_RATIO);
            boolean isRising = isRising(next);
            if (wasRising && !isRising) {
                peaks.add(climb(here, theta(here)));
            }
            here = next;
            wasRising = isRising;
        }
        if (theta(here) >= top && (wasRising || isRising(poisson, top * top))) {
            peaks.add(climb(poisson, wasRising ? theta(here) : top * top));
        }
    }

    private void walkDown(Optimum peak) {
        Optimum here = peak;
        boolean wasFalling = false;
        double theta = Math.min(top, theta(peak) / GRID_RATIO);
        for (; theta > SMALLEST_THETA; theta /= GRID_RATIO) {
            here = refit(here, theta);
            boolean isRising = isRising(here);
            if (wasFalling && isRising) {
                peaks.add(climb(here, theta));
            }
            wasFalling = !isRising;
            if (countsPart(here) > peaks.bestValue() + MARGIN) {
                break;
            }
        }
    }

    private Optimum refit(Optimum from, double theta) {
        Likelihood likelihood = ThetaEstimator.at(theta, family, poisson);
        return InteriorPoint.finishNearby(
                RoughClimb.from(likelihood.at(from.point().coefficients(), true), likelihood, from.information()));
    }

    private Optimum climb(Optimum from, double theta) {
        return ThetaEstimator.climb(from, theta, family, poisson);
    }

    private static boolean isRising(Optimum optimum) {
        return isRising(optimum, theta(optimum));
    }

    private static boolean isRising(Optimum means, double theta) {
        return ThetaEstimator.derivatives(means, theta).score() > 0;
    }

    private static double theta(Optimum optimum) {
        Family fitted = optimum.likelihood().family;
        return fitted.isNegativeBinomial() ? fitted.theta() : Double.POSITIVE_INFINITY;
    }

    /** Twice the log-likelihood's shortfall from that of a perfect Poisson fit. */
    private static double value(Optimum optimum) {
        return optimum.point().deviance() + (Double.isFinite(theta(optimum)) ? countsPart(optimum) : 0);
    }

    private static double countsPart(Optimum optimum) {
        var terms = new ThetaTerms(theta(optimum));
        double[] sum = {0};
        optimum.likelihood().response.sweep(block -> {
            for (int i = 0; i < block.rows(); i++) {
                sum[0] -= block.weight[i] > 0 ? 2 * block.weight[i] * terms.saturated(block.y[i]) : 0;
            }
        });
        return optimum.likelihood().world().allreduce(sum[0], Op.SUM);
    }
}
