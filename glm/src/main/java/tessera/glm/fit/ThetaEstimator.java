package tessera.glm.fit;

import tessera.comm.Op;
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
    private final double[] coefficients;

    /** The derivative of the log-likelihood by θ, and minus its second derivative. */
    private record Derivatives(double score, double information) {}

    private ThetaEstimator(Optimum optimum) {
        likelihood = optimum.likelihood();
        coefficients = optimum.point().coefficients();
    }

    /** Starts from the Poisson fit, which it returns unchanged if θ is infinite. */
    static Optimum maximize(Optimum poisson, Family family) {
        Likelihood data = poisson.likelihood();
        Optimum estimate = poisson;
        double theta = Double.NaN;
        for (int turn = 0; turn < MOST_TURNS && estimate.termination() != Termination.SEPARATED; turn++) {
            var given = new ThetaEstimator(estimate);
            double next = given.solve(turn == 0 ? given.byMoments() : theta);
            if (Double.isInfinite(next)) {
                return poisson;
            }
            if (Math.abs(next - theta) <= Math.max(1e-10 * theta, 1e-8 * standardError(estimate))) {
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

    /** That of an optimum's θ. NaN for another family. */
    static double standardError(Optimum optimum) {
        Likelihood likelihood = optimum.likelihood();
        return likelihood.family.estimatesTheta()
                ? 1 / Math.sqrt(new ThetaEstimator(optimum).derivatives(likelihood.family.theta()).information)
                : Double.NaN;
    }

    private double byMoments() {
        double[] sum = sumOverRows(1, (y, mu, weight, sums) -> sums[0] += weight * (y / mu - 1) * (y / mu - 1));
        return Math.max(1e-3, likelihood.totalWeight / sum[0]);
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
        double[] totals = sumOverRows(2, (y, mu, weight, sums) -> {
            double shortfall = (mu - y) / (mu + theta);
            sums[0] += weight * (digammaRise(theta, y) - Math.log1p(mu / theta) + shortfall);
            sums[1] += weight * (trigammaFall(theta, y) + (shortfall - mu / theta) / (mu + theta));
        });
        return new Derivatives(totals[0], totals[1]);
    }

    private interface RowTerms {
        void add(double y, double mu, double weight, double[] sums);
    }

    private double[] sumOverRows(int count, RowTerms terms) {
        var sums = new double[count];
        likelihood.sweep(coefficients, (_, fitted) -> {
            for (int i = 0; i < fitted.rows(); i++) {
                if (fitted.prior[i] > 0) {
                    terms.add(fitted.y[i], fitted.means[i].value(), fitted.prior[i], sums);
                }
            }
        });
        likelihood.world().allreduce(sums, Op.SUM);
        return sums;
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
