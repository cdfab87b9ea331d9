package tessera.glm.fit;

import tessera.comm.Op;
import tessera.glm.distribution.Mean;
import tessera.glm.family.Family;

/**
 * The negative binomial's θ by maximum likelihood, alternating with the coefficients as in R's {@code glm.nb}. The two
 * are orthogonal, so few alternations are needed. Collective.
 */
final class ThetaEstimator {
    private static final int MOST_TURNS = 100;

    /** Beyond this many times the mean, the extra variance μ² / θ is nothing beside Poisson's. */
    private static final double LARGEST = 1e7;

    /** From here on, the asymptotic series of the digamma and trigamma functions are good to 1e-15. */
    private static final double ASYMPTOTIC = 30;

    private final Likelihood likelihood;
    private final double[] means;

    /** The derivative of the log-likelihood by θ, and minus its second derivative. */
    private record Derivatives(double score, double information) {}

    private ThetaEstimator(Likelihood likelihood) {
        this.likelihood = likelihood;
        means = new double[likelihood.eta.length];
        var mean = new Mean();
        for (int row = 0; row < means.length; row++) {
            means[row] = likelihood.link.invert(likelihood.eta[row], mean).value();
        }
    }

    /** Starts from the Poisson fit, which it returns unchanged if θ is infinite. */
    static Optimum maximize(Optimum poisson, Family family) {
        Likelihood data = poisson.likelihood();
        Optimum estimate = poisson;
        double theta = Double.NaN;
        for (int turn = 0; turn < MOST_TURNS && estimate.termination() != Termination.SEPARATED; turn++) {
            var given = new ThetaEstimator(estimate.likelihood());
            double next = given.solve(turn == 0 ? given.byMoments() : theta);
            if (Double.isInfinite(next)) {
                return poisson;
            }
            if (Math.abs(next - theta) <= Math.max(1e-10 * theta, 1e-8 * standardError(estimate.likelihood()))) {
                return estimate;
            }
            theta = next;
            estimate = InteriorPoint.finish(
                    estimate.continueWith(new Likelihood(data.design, data.response, family.atTheta(theta))));
        }
        return estimate.termination() == Termination.SEPARATED
                ? estimate
                : estimate.withTermination(Termination.NOT_CONVERGED);
    }

    /** That of the likelihood's θ, at the means that it last had. NaN for another family. */
    static double standardError(Likelihood likelihood) {
        return likelihood.family.estimatesTheta()
                ? 1 / Math.sqrt(new ThetaEstimator(likelihood).derivatives(likelihood.family.theta()).information)
                : Double.NaN;
    }

    private double byMoments() {
        double sum = 0;
        for (int row = 0; row < means.length; row++) {
            double weight = likelihood.response.weight()[row];
            double excess = likelihood.response.y()[row] / means[row] - 1;
            sum += weight > 0 ? weight * excess * excess : 0;
        }
        return Math.max(1e-3, likelihood.totalWeight / likelihood.world().allreduce(sum, Op.SUM));
    }

    /** Newton's method on log θ, with steps that are limited and kept within the root's bracket. */
    private double solve(double start) {
        double theta = start;
        double below = 0;
        double above = Double.POSITIVE_INFINITY;
        for (int i = 0; i < MOST_TURNS; i++) {
            if (!(theta <= LARGEST * (1 + likelihood.meanResponse))) {
                return Double.POSITIVE_INFINITY;
            }
            Derivatives derivatives = derivatives(theta);
            double curvature = theta * derivatives.information - derivatives.score;
            double step =
                    curvature > 0 ? Math.clamp(derivatives.score / curvature, -1, 1) : Math.signum(derivatives.score);
            double next = theta * StrictMath.exp(step);
            if (Math.abs(step) < 1e-7) {
                return next;
            }
            below = step > 0 ? theta : below;
            above = step < 0 ? theta : above;
            theta = next > below && next < above ? next : Math.sqrt(below * above);
        }
        return theta;
    }

    private Derivatives derivatives(double theta) {
        var sums = new double[2];
        for (int row = 0; row < means.length; row++) {
            double weight = likelihood.response.weight()[row];
            if (weight > 0) {
                double y = likelihood.response.y()[row];
                double mu = means[row];
                double shortfall = (mu - y) / (mu + theta);
                sums[0] += weight * (digammaRise(theta, y) - Math.log1p(mu / theta) + shortfall);
                sums[1] += weight * (trigammaFall(theta, y) + (shortfall - mu / theta) / (mu + theta));
            }
        }
        likelihood.world().allreduce(sums, Op.SUM);
        return new Derivatives(sums[0], sums[1]);
    }

    /** ψ(θ + y) − ψ(θ), which a difference of library values would lose when θ is large. */
    private static double digammaRise(double theta, double y) {
        double sum = 0;
        double x = theta;
        for (; y > 0 && x < ASYMPTOTIC; x++) {
            sum += y / (x * (x + y));
        }
        return sum + Math.log1p(y / x) + y / (2 * x * (x + y)) + digammaTail(x) - digammaTail(x + y);
    }

    private static double digammaTail(double x) {
        double s = 1 / (x * x);
        return s * (1.0 / 12 - s * (1.0 / 120 - s * (1.0 / 252 - s / 240)));
    }

    /** ψ′(θ) − ψ′(θ + y). */
    private static double trigammaFall(double theta, double y) {
        double sum = 0;
        double x = theta;
        for (; y > 0 && x < ASYMPTOTIC; x++) {
            sum += 1 / (x * x) - 1 / ((x + y) * (x + y));
        }
        return sum + y / (x * (x + y)) + trigammaTail(x) - trigammaTail(x + y);
    }

    private static double trigammaTail(double x) {
        double s = 1 / (x * x);
        return s * (0.5 + (1.0 / 6 - s * (1.0 / 30 - s / 42)) / x);
    }
}
