package tessera.glm.family;

import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.LogGamma;

/** The logarithms that likelihoods of counts are made of. */
final class Logs {
    private static final double[] SMALL_PEAKS =
            IntStream.range(0, 512).mapToDouble(Logs::computePeak).toArray();

    private Logs() {}

    /** y log(y / μ), which is 0 at y = 0 and does not cancel when y is near μ. */
    static double yLogRatio(double y, double mu) {
        if (y == 0) {
            return 0;
        }
        double s = (y - mu) / (y + mu);
        if (!(Math.abs(s) < 0.1)) {
            return y * Math.log(y / mu);
        }
        // The series of 2 artanh s, whose next term is below the rounding error.
        double s2 = s * s;
        double s4 = s2 * s2;
        double low = (1.0 / 3 + s2 * (1.0 / 5)) + s4 * (1.0 / 7 + s2 * (1.0 / 9));
        double high = (1.0 / 11 + s2 * (1.0 / 13)) + s4 * (1.0 / 15);
        return 2 * y * (s + s * s2 * (low + s4 * s4 * high));
    }

    /** y log μ, which is 0 at y = 0. */
    static double yLog(double y, double mu) {
        return y == 0 ? 0 : y * Math.log(mu);
    }

    /** y log(y / μ) − (y − μ): by how much the log-probability of a Poisson count y at mean μ is below its peak. */
    static double fall(double y, double mu) {
        return yLogRatio(y, mu) - (y - mu);
    }

    /** log(nⁿ e⁻ⁿ / n!): the log-probability of a Poisson count that equals its mean. */
    static double peak(double n) {
        return n < SMALL_PEAKS.length && n == (int) n ? SMALL_PEAKS[(int) n] : computePeak(n);
    }

    /** The terms cancel when n is large, and then Stirling's series serves. */
    private static double computePeak(double n) {
        return n < 100
                ? yLog(n, n) - n - LogGamma.value(n + 1)
                : -Math.log(Math.TAU * n) / 2 - (1 - 1 / (30 * n * n)) / (12 * n);
    }
}
