package tessera.dmat.reduce;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import tessera.comm.Communicator;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;

/**
 * The samples of which to take a statistic: each column of a matrix, or all its entries as one. The ranks of {@link
 * #comm} have the same samples and a share of each. A reduction is collective over them, and gives each of them a value
 * for each sample.
 */
public final class SampleSet {
    /**
     * What to do with the first {@code length} numbers in {@code run}, which are from one sample. It may overwrite
     * them.
     */
    @FunctionalInterface
    interface Action {
        void accept(int sample, double[] run, int length);
    }

    private static final int LONGEST_RUN = 1024;

    /** Runs across the array are short, so that the cache lines which one sample has loaded serve the next. */
    private static final int LONGEST_RUN_ACROSS = 32;

    private final Tile tile;
    private final Communicator comm;
    private final boolean pooled;
    private final boolean skipsNaN;

    private SampleSet(Tile tile, Communicator comm, boolean pooled, boolean skipsNaN) {
        this.tile = tile;
        this.comm = comm;
        this.pooled = pooled;
        this.skipsNaN = skipsNaN;
    }

    /** A sample for each of this rank's columns. */
    public static SampleSet ofColumns(View a) {
        return new SampleSet(a.local(), a.down(), false, false);
    }

    public static SampleSet ofAll(View a) {
        return new SampleSet(a.local().isTransposed() ? a.local().t() : a.local(), a.world(), true, false);
    }

    public SampleSet withoutNaN() {
        return new SampleSet(tile, comm, pooled, true);
    }

    public int count() {
        return pooled ? 1 : tile.cols();
    }

    /** Each sample's numbers combined by an associative and commutative operator. */
    public double[] fold(double identity, DoubleBinaryOperator operator) {
        double[] results = new double[count()];
        Arrays.fill(results, identity);
        forEach((sample, run, length) -> {
            double result = results[sample];
            for (int k = 0; k < length; k++) {
                result = operator.applyAsDouble(result, run[k]);
            }
            results[sample] = result;
        });
        return combine(results, operator);
    }

    /** The ranks' values for each sample, combined. */
    double[] combine(double[] mine, DoubleBinaryOperator operator) {
        return comm.combine(mine, (left, right) -> {
            Arrays.setAll(left, sample -> operator.applyAsDouble(left[sample], right[sample]));
            return left;
        });
    }

    Communicator comm() {
        return comm;
    }

    /** How many numbers of one sample this rank holds, NaN included. */
    int localLength() {
        return pooled ? tile.rows() * tile.cols() : tile.rows();
    }

    SampleSet part(int from, int to) {
        return pooled ? this : new SampleSet(tile.cols(from, to), comm, false, skipsNaN);
    }

    /** Visits this rank's numbers, in an order that suits the cache. Not collective. */
    void forEach(Action action) {
        double[] run = new double[Math.min(LONGEST_RUN, tile.rows())];
        if (tile.isTransposed()) {
            for (long top = 0; top < tile.rows(); top += LONGEST_RUN_ACROSS) {
                for (int j = 0; j < tile.cols(); j++) {
                    action.accept(j, run, load((int) top, j, LONGEST_RUN_ACROSS, run));
                }
            }
        } else {
            for (int j = 0; j < tile.cols(); j++) {
                for (long top = 0; top < tile.rows(); top += LONGEST_RUN) {
                    action.accept(pooled ? 0 : j, run, load((int) top, j, LONGEST_RUN, run));
                }
            }
        }
    }

    private int load(int top, int j, int most, double[] run) {
        int length = Math.min(most, tile.rows() - top);
        double[] data = tile.array();
        int start = tile.index(top, j);
        int step = tile.index(top + 1, j) - start;
        if (step == 1 && !skipsNaN) {
            System.arraycopy(data, start, run, 0, length);
            return length;
        }
        int kept = 0;
        for (int k = 0; k < length; k++) {
            double x = data[start + k * step];
            run[kept] = x;
            kept += skipsNaN && Double.isNaN(x) ? 0 : 1;
        }
        return kept;
    }
}
