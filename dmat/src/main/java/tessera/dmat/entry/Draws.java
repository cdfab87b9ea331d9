package tessera.dmat.entry;

import org.apache.commons.rng.core.source64.Philox4x64;
import org.apache.commons.statistics.distribution.NormalDistribution;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/**
 * Random matrices that depend on their seed alone. Entry (i, j) is the counter-based generator Philox at counter (i, j),
 * put through the distribution's quantile function, so any rank can draw any entry.
 */
public final class Draws {
    /** Philox makes this many numbers from one counter. */
    private static final int BATCH = 4;

    private static final NormalDistribution STANDARD_NORMAL = NormalDistribution.of(0, 1);

    private Draws() {}

    public static View normal(View a, long seed) {
        uniform(a, seed, "normal").local().update(STANDARD_NORMAL::inverseCumulativeProbability);
        return a;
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
