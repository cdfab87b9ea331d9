package tessera.glm.family;

import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.LogGamma;

/** The logarithms that likelihoods of counts are made of. */
final class Logs {
    private static final double[] SMALL_FACTORIALS =
            IntStream.range(0, 128).mapToDouble(n -> LogGamma.value(n + 1)).toArray();

    private Logs() {}

    /** y log(y / μ), which is 0 at y = 0 and does not cancel when y is near μ. */
    static double yLogRatio(double y, double mu) {
        if (y == 0) {
            return 0;
        }
        double excess = (y - mu) / mu;
        return y * (Math.abs(excess) < 0.01 ? Math.log1p(excess) : Math.log(y / mu));
    }

    /** y log μ, which is 0 at y = 0. */
    static double yLog(double y, double mu) {
        return y == 0 ? 0 : y * Math.log(mu);
    }

    /** log n!. */
    static double factorial(double n) {
        return n < SMALL_FACTORIALS.length && n == (int) n ? SMALL_FACTORIALS[(int) n] : LogGamma.value(n + 1);
    }
}
