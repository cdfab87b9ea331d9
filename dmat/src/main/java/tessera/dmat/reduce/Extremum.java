package tessera.dmat.reduce;

import java.util.Arrays;
import java.util.OptionalLong;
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
        double[] best = new double[samples.count()];
        Arrays.fill(best, Double.NEGATIVE_INFINITY);
        samples.forEach((sample, run, length) -> {
            double largest = best[sample];
            for (int k = 0; k < length; k++) {
                largest = Math.max(largest, sign * run[k]);
            }
            best[sample] = largest;
        });
        return Arrays.stream(samples.combine(best, Math::max))
                .map(x -> sign * x)
                .toArray();
    }

    /** The first row with the extreme of each of this rank's columns, passing over NaN; NaN if there is nothing else. */
    public double[] rowsIn(View a) {
        double[] best = a.down().combine(localBest(a), (left, right) -> {
            for (int at = 0; at < left.length; at += 2) {
                if (right[at] > left[at] || (right[at] == left[at] && right[at + 1] < left[at + 1])) {
                    System.arraycopy(right, at, left, at, 2);
                }
            }
            return left;
        });
        double[] rows = new double[best.length / 2];
        Arrays.setAll(rows, j -> Double.isInfinite(best[2 * j + 1]) ? Double.NaN : best[2 * j + 1]);
        return rows;
    }

    /** The first place of the whole matrix's extreme, counted column by column and passing over NaN. */
    public OptionalLong placeIn(View a) {
        double[] best = localBest(a);
        double value = Double.NEGATIVE_INFINITY;
        long place = NOWHERE;
        for (int j = 0; j < a.local().cols(); j++) {
            if (Double.isFinite(best[2 * j + 1]) && (place == NOWHERE || best[2 * j] > value)) {
                value = best[2 * j];
                place = (long) best[2 * j + 1] + a.colAxis().global(j) * a.rows();
            }
        }
        long first = a.world().maxLocation(value, place).index();
        return first == NOWHERE ? OptionalLong.empty() : OptionalLong.of(first);
    }

    /** For each local column, its best signed value and that value's global row, which is infinite if there is none. */
    private double[] localBest(View a) {
        double[] best = new double[2 * a.local().cols()];
        for (int j = 0; j < a.local().cols(); j++) {
            double largest = Double.NEGATIVE_INFINITY;
            int row = -1;
            for (int i = 0; i < a.local().rows(); i++) {
                double x = sign * a.local().get(i, j);
                if (x > largest || (row < 0 && x == largest)) {
                    largest = x;
                    row = i;
                }
            }
            best[2 * j] = largest;
            best[2 * j + 1] =
                    row < 0 ? Double.POSITIVE_INFINITY : (double) a.rowAxis().global(row);
        }
        return best;
    }

    static double[] largestMagnitudes(SampleSet samples) {
        double[] best = new double[samples.count()];
        samples.forEach((sample, run, length) -> {
            double largest = best[sample];
            for (int k = 0; k < length; k++) {
                largest = Math.max(largest, Math.abs(run[k]));
            }
            best[sample] = largest;
        });
        return samples.combine(best, Math::max);
    }
}
