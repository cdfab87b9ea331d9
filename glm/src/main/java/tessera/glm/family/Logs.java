package tessera.glm.family;

import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.LogGamma;

/** The logarithms that likelihoods of counts are made of. */
final class Logs {
    private static final double[] SMALL_FACTORIALS =
            IntStream.range(0, 512).mapToDouble(n -> LogGamma.value(n + 1)).toArray();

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

    /** log n!. */
    static double factorial(double n) {
        return n < SMALL_FACTORIALS.length && n == (int) n ? SMALL_FACTORIALS[(int) n] : LogGamma.value(n + 1);
    }
}
