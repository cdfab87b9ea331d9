package tessera.dmat.reduce;

import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.DoubleBinaryOperator;
import tessera.dmat.entry.Logical;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;

/** The largest or the smallest numbers, and where they are. All methods are collective. */
public enum Extremum {
    SMALLEST(-1),
    LARGEST(1);

    private static final long NOWHERE = Long.MAX_VALUE;

    /** The smallest number is the one whose negative is largest. */
    private final int sign;

    Extremum(int sign) {
        this.sign = sign;
    }

    /** Each sample's extreme: NaN if it has a NaN, and the opposite infinity if it is empty. */
    public double[] of(SampleSet samples) {
        return samples.fold(sign * Double.NEGATIVE_INFINITY, this == LARGEST ? Math::max : Math::min);
    }

    public static double[] largestMagnitudes(SampleSet samples) {
        return samples.fold(0, (most, x) -> Math.max(most, Math.abs(x)));
    }

    public static double[] leastMagnitudes(SampleSet samples) {
        return samples.fold(Double.POSITIVE_INFINITY, (least, x) -> Math.min(least, Math.abs(x)));
    }

    /** {@link Logical#or} of each sample. */
    public static double[] any(SampleSet samples) {
        return truths(largestMagnitudes(samples), samples, 0, Logical::or);
    }

    /** {@link Logical#and} of each sample. */
    public static double[] all(SampleSet samples) {
        return truths(leastMagnitudes(samples), samples, 1, Logical::and);
    }

    /** An extreme magnitude is found without branches, and tells the truth unless there is a NaN. */
    private static double[] truths(double[] extremes, SampleSet samples, double identity, DoubleBinaryOperator logic) {
        Tile column = Tile.column(extremes);
        return Double.isNaN(column.fold(0, Math::max))
                ? samples.fold(identity, logic)
                : column.update(Math::signum).array();
    }

    /** The first row with the extreme of each of this rank's columns, passing over NaN; NaN if there is nothing else. */
    public double[] rowsIn(View a) {
        int cols = a.local().cols();
        double[] values = new double[cols];
        double[] rows = localBest(a, values);
        if (a.down().size() == 1) {
            return rows;
        }
        double[] mine = Arrays.copyOf(values, 2 * cols);
        System.arraycopy(rows, 0, mine, cols, cols);
        double[] best = a.down().combine(mine, (left, right) -> {
            for (int j = 0; j < cols; j++) {
                if (beats(right[j], left[j]) || (right[j] == left[j] && right[cols + j] < left[cols + j])) {
                    left[j] = right[j];
                    left[cols + j] = right[cols + j];
                }
            }
            return left;
        });
        return Arrays.copyOfRange(best, cols, 2 * cols);
    }

    /** The first place of the whole matrix's extreme, counted column by column and passing over NaN. */
    public OptionalLong placeIn(View a) {
        double[] values = new double[a.local().cols()];
        double[] rows = localBest(a, values);
        int j = firstLargest(Tile.column(values), 1);
        long first = a.world()
                .maxLocation(
                        j < 0 ? Double.NEGATIVE_INFINITY : values[j],
                        j < 0 ? NOWHERE : (long) rows[j] + a.colAxis().global(j) * a.rows())
                .index();
        return first == NOWHERE ? OptionalLong.empty() : OptionalLong.of(first);
    }

    /** Finds each local column's best signed value, and returns its global row. Both are NaN if there is none. */
    private double[] localBest(View a, double[] values) {
        Tile local = a.local();
        double[] rows = new double[values.length];
        for (int from = 0, to; from < values.length; from = to) {
            to = from + Math.min(Reduction.MOST_LANES, values.length - from);
            Arrays.fill(values, from, to, Double.NaN);
            Arrays.fill(rows, from, to, Double.NaN);
            if (local.isTransposed()) {
                for (int i = 0; i < local.rows(); i++) {
                    raise(values, rows, from, to, local.row(i), (double)
                            a.rowAxis().global(i));
                }
                continue;
            }
            for (int j = from; j < to; j++) {
                int i = firstLargest(local.col(j), sign);
                if (i >= 0) {
                    values[j] = sign * local.get(i, j);
                    rows[j] = (double) a.rowAxis().global(i);
                }
            }
        }
        return rows;
    }

    /** Notes where a row that lies along its array beats the best values so far. */
    private void raise(double[] values, double[] rows, int from, int to, Tile row, double index) {
        double[] entries = row.array();
        int start = row.offset();
        double factor = sign;
        for (int j = from; j < to; j++) {
            double x = factor * entries[start + j];
            if (beats(x, values[j])) {
                values[j] = x;
                rows[j] = index;
            }
        }
    }

    /** Where a multiple of a contiguous column is first largest; −1 if it is all NaN. */
    private static int firstLargest(Tile column, double factor) {
        double[] entries = column.array();
        int start = column.offset();
        int rows = column.rows();
        int row = -1;
        int next = 0;
        while (next < rows && Double.isNaN(entries[start + next])) {
            next++;
        }
        while (next < rows) {
            row = next;
            next = nextAbove(entries, start, row + 1, rows, factor, factor * entries[start + row]);
        }
        return row;
    }

    /** Records are rare, and a loop that only looks for the next has nothing to carry from one entry to another. */
    private static int nextAbove(double[] entries, int start, int from, int to, double factor, double bound) {
        int i = from;
        while (i < to && !(factor * entries[start + i] > bound)) {
            i++;
        }
        return i;
    }

    /** Any number beats NaN. */
    private static boolean beats(double x, double best) {
        return !(x <= best) && !Double.isNaN(x);
    }
}
