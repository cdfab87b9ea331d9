package tessera.glm.distribution;

import org.jspecify.annotations.Nullable;

/**
 * What a negative binomial row says about θ. Each formula is arranged so that no large terms cancel, whether the count, the
 * mean or θ is 1e-3 or 1e20.
 */
public final class ThetaTerms {
    /** From here on, the asymptotic series of the digamma and trigamma functions are good to 1e-15. */
    private static final double ASYMPTOTIC = 30;

    /** The terms that depend on the count alone are kept for whole counts below this. */
    private static final int TABULATED = 128;

    private record Count(double score, double information) {}

    private final double theta;
    private final @Nullable Count[] table = new Count[TABULATED];
    private final double[] saturated = new double[TABULATED];

    public ThetaTerms(double theta) {
        this.theta = theta;
    }

    /** Adds a row's weighted score for θ and its information, which is minus the score's derivative, to two sums. */
    public void addDerivatives(double y, double mu, double weight, double[] sums) {
        Count count = count(y);
        double excess = (y - mu) / (mu + theta);
        sums[0] += weight * (count.score - SaddlePoint.logShortfall(excess, (y + theta) / (mu + theta)));
        sums[1] += weight * (count.information - excess * excess / (y + theta));
    }

    /** See {@link NegativeBinomial#saturatedBelowPoisson}. */
    public double saturated(double y) {
        if (!isTabulated(y)) {
            return NegativeBinomial.saturatedBelowPoisson(y, theta);
        }
        if (saturated[(int) y] == 0 && y > 0) {
            saturated[(int) y] = NegativeBinomial.saturatedBelowPoisson(y, theta);
        }
        return saturated[(int) y];
    }

    private static boolean isTabulated(double y) {
        return y < TABULATED && y == (int) y;
    }

    private Count count(double y) {
        if (!isTabulated(y)) {
            return compute(y);
        }
        Count count = table[(int) y];
        if (count == null) {
            count = compute(y);
            table[(int) y] = count;
        }
        return count;
    }

    /** The score is the rise of ψ(x) − log x from θ to θ + y, and the information is the fall of its derivative. */
    private Count compute(double y) {
        double score = 0;
        double information = 0;
        double x = theta;
        if (x < ASYMPTOTIC) {
            for (; x < ASYMPTOTIC; x++) {
                double fall = fallOfInverse(x, y);
                score += fall;
                information += fall * (2 / x - fall);
            }
            score -= Math.log1p((x - theta) / theta * (y / (x + y)));
            information += fallOfInverse(x, y) - fallOfInverse(theta, y);
        }
        double fall = fallOfInverse(x, y);
        return new Count(
                score + fall / 2 + (digammaTail(x) - digammaTail(x + y)),
                information + fall * (1 / x - fall / 2) + (trigammaTail(x) - trigammaTail(x + y)));
    }

    /** 1 / x − 1 / (x + y). */
    private static double fallOfInverse(double x, double y) {
        return y / (x * (x + y));
    }

    private static double digammaTail(double x) {
        double s = 1 / (x * x);
        return s * (1.0 / 12 - s * (1.0 / 120 - s * (1.0 / 252 - s / 240)));
    }

    private static double trigammaTail(double x) {
        double s = 1 / (x * x);
        return s * (1.0 / 6 - s * (1.0 / 30 - s * (1.0 / 42 - s / 30))) / x;
    }
}
