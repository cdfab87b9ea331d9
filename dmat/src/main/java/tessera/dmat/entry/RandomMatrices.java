package tessera.dmat.entry;

import org.apache.commons.rng.core.source64.Philox4x64;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/**
 * Random matrices that depend on their seed alone. Entry (i, j) is the counter-based generator Philox at counter (i, j),
 * put through the distribution's quantile function, so any rank can draw any entry.
 */
public final class RandomMatrices {
    /** Philox makes this many numbers from one counter. */
    private static final int BATCH = 4;

    /** Up to this mean, adding up a binomial's probabilities from 0 is faster than bisecting its distribution function. */
    private static final double SMALL_MEAN = 200;

    private static final NormalDistribution STANDARD_NORMAL = NormalDistribution.of(0, 1);

    private RandomMatrices() {}

    public static View normal(View a, long seed) {
        uniform(a, seed, "normal").local().update(STANDARD_NORMAL::inverseCumulativeProbability);
        return a;
    }

    public static View exponential(View a, double rate, long seed) {
        uniform(a, seed, "exponential").local().update(u -> -StrictMath.log1p(-u) / rate);
        return a;
    }

    public static View weibull(View a, double shape, double scale, long seed) {
        uniform(a, seed, "weibull").local().update(u -> scale * StrictMath.pow(-StrictMath.log1p(-u), 1 / shape));
        return a;
    }

    /** Counts of successes, in a new matrix laid out like their probabilities. A NaN stays NaN. Collective. */
    public static View binomial(int trials, View probabilities, long seed) {
        View a = uniform(View.zeros(probabilities.layout()), seed, "binomial");
        a.local().update(probabilities.local(), (u, p) -> Double.isNaN(p) ? p : binomialQuantile(trials, p, u));
        return a;
    }

    private static int binomialQuantile(int trials, double p, double u) {
        if (trials == 1) {
            return u > 1 - p ? 1 : 0;
        }
        if (p > 0.5) {
            return trials - binomialQuantile(trials, 1 - p, 1 - u);
        }
        if (trials * p <= SMALL_MEAN) {
            double mass = StrictMath.exp(trials * StrictMath.log1p(-p));
            double left = u;
            for (int count = 0; count <= trials && mass > 0; count++) {
                left -= mass;
                if (left <= 0) {
                    return count;
                }
                mass *= (trials - count) * p / ((count + 1) * (1 - p));
            }
            // Rounding left the masses' sum short of a u that is nearly 1.
        }
        return BinomialDistribution.of(trials, p).inverseCumulativeProbability(u);
    }

    /**
     * Fills a matrix with uniform numbers strictly between 0 and 1. Each distribution names a stream of its own, so that
     * draws from two distributions are independent even with one seed.
     */
    public static View uniform(View a, long seed, String stream) {
        Axis rows = a.rowAxis();
        for (int j = 0; j < a.local().cols(); j++) {
            long col = a.colAxis().global(j);
            for (int i = 0; i < a.local().rows(); ) {
                long first = rows.global(i);
                var philox = new Philox4x64(new long[] {seed, stream.hashCode(), first / BATCH, col});
                for (int skipped = 0; skipped < first % BATCH; skipped++) {
                    philox.next();
                }
                for (long left = rows.blockEnd(first) - first; left > 0; left--) {
                    a.local().set(i++, j, ((philox.next() >>> 12) + 0.5) * 0x1p-52);
                }
            }
        }
        return a;
    }
}
