package tessera.glm.distribution;

import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.LogGamma;

/** The terms of the saddle-point form of a count's likelihood (Loader, 2000), which do not cancel as factorials do. */
final class SaddlePoint {
    private static final double[] TABULATED =
            IntStream.range(0, 512).mapToDouble(SaddlePoint::compute).toArray();

    private SaddlePoint() {}

    /** y log(y / μ), which is 0 at y = 0 and does not cancel when y is near μ. */
    static double yLogRatio(double y, double mu) {
        if (y == 0) {
            return 0;
        }
        double s = (y - mu) / (y + mu);
        return Math.abs(s) < 0.1 ? 2 * y * (s + artanhTail(s)) : y * Math.log(y / mu);
    }

    /**
     * u − log(1 + u), with all its digits.
     *
     * @param ratio 1 + u, which the caller can find more exactly when u is near −1
     */
    static double logShortfall(double u, double ratio) {
        double s = u / (1 + ratio);
        return Math.abs(s) < 0.1 ? u * s - 2 * artanhTail(s) : u - Math.log(ratio);
    }

    /** artanh s − s. For |s| below 0.1, the series' next term is below the rounding error of artanh s. */
    private static double artanhTail(double s) {
        double s2 = s * s;
        double s4 = s2 * s2;
        double low = (1.0 / 3 + s2 * (1.0 / 5)) + s4 * (1.0 / 7 + s2 * (1.0 / 9));
        double high = (1.0 / 11 + s2 * (1.0 / 13)) + s4 * (1.0 / 15);
        return s * s2 * (low + s4 * s4 * high);
    }

    /** y log(y / μ) − (y − μ): half the deviance of a Poisson count y at mean μ. */
    static double halfDeviance(double y, double mu) {
        return yLogRatio(y, mu) - (y - mu);
    }

    /** log(nⁿ e⁻ⁿ / n!): the log-probability of a Poisson count that equals its mean. */
    static double logProbabilityAtMean(double n) {
        return n < TABULATED.length && n == (int) n ? TABULATED[(int) n] : compute(n);
    }

    /** The terms cancel when n is large, and then Stirling's series serves. */
    private static double compute(double n) {
        return n < 100
                ? yLogRatio(n, 1) - n - LogGamma.value(n + 1)
                : -Math.log(Math.TAU * n) / 2 - (1 - 1 / (30 * n * n)) / (12 * n);
    }
}
