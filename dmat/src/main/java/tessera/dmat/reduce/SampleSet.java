package tessera.dmat.reduce;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.dmat.entry.Norms;
import tessera.dmat.local.Tile;
import tessera.dmat.loop.InnerLoops;
import tessera.dmat.view.View;

/**
 * The samples of which to take a statistic: each column of a matrix, or all its entries as one. The ranks of {@code comm}
 * have the same samples and a share of each. A reduction is collective over them, and gives each of them a value for each
 * sample.
 *
 * @param local this rank's share, with a column for each sample
 * @param length how many numbers a sample has on all ranks, NaN included
 */
public record SampleSet(Tile local, Communicator comm, double length, boolean skipsNaN) {
    /** A sample for each of this rank's columns. */
    public static SampleSet ofColumns(View a) {
        return new SampleSet(a.local(), a.down(), (double) a.rows(), false);
    }

    public static SampleSet ofAll(View a) {
        Tile stored = a.local().isTransposed() ? a.local().t() : a.local();
        return new SampleSet(asColumn(stored), a.world(), (double) a.rows() * (double) a.cols(), false);
    }

    /** The entries column by column. They are copied only if they do not lie so in their array. */
    static Tile asColumn(Tile tile) {
        int size = tile.rows() * tile.cols();
        boolean contiguous = (tile.rows() <= 1 || tile.index(1, 0) == tile.offset() + 1)
                && (tile.cols() <= 1 || tile.index(0, 1) == tile.offset() + tile.rows());
        return contiguous
                ? Tile.column(tile.array()).rows(tile.offset(), tile.offset() + size)
                : Tile.column(tile.toArray());
    }

    /** Passing over NaN costs time, so it is done only if there is one. Collective. */
    public SampleSet withoutNaN() {
        return new SampleSet(local, comm, length, comm.any(Norms.hasNaN(local)));
    }

    public int count() {
        return local.cols();
    }

    /** How many numbers each sample has. */
    public double[] sizes() {
        if (skipsNaN) {
            double[] counts = new Reduction(this, run -> Arrays.fill(run.numbers, 1), 0, SampleSet::add).values;
            comm.allreduce(counts, Op.SUM);
            return counts;
        }
        double[] sizes = new double[count()];
        Arrays.fill(sizes, length);
        return sizes;
    }

    private static void add(double[] sums, double[] carries, double[] terms, int count) {
        for (int k = 0; k < count; k++) {
            sums[k] += terms[k];
        }
    }

    /** Each sample's numbers combined by an associative and commutative operator. */
    double[] fold(double identity, DoubleBinaryOperator operator) {
        InnerLoops loops = InnerLoops.of(operator, (long) local.rows() * local.cols());
        Reduction.Step step = (values, _, terms, count) -> loops.zip(operator, values, terms, values, 0, count);
        return comm.combine(new Reduction(this, _ -> {}, identity, step).values, (left, right) -> {
            loops.zip(operator, left, right, left, 0, left.length);
            return left;
        });
    }

    SampleSet part(int from, int to) {
        return new SampleSet(local.cols(from, to), comm, length, skipsNaN);
    }
}
