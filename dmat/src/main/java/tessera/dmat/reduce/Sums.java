package tessera.dmat.reduce;

import java.util.Arrays;
import tessera.comm.Communicator;

/**
 * A sum for each lane, as good as one in twice the working precision: each addition's rounding error is found exactly
 * (Knuth's TwoSum) and kept in a second sum. So the order of the terms, and with it the layout, hardly ever shows.
 */
public final class Sums {
    /** No count of finite terms overflows once they are scaled by this. */
    private static final double SHRINK = 0x1p-64;

    private static final int SUM = 0;
    private static final int ERROR = 1;
    private static final int COUNT = 2;
    private static final int FIELDS = 3;

    @FunctionalInterface
    private interface Reading {
        double of(Sums sums, int lane);
    }

    private final double[][] fields;

    Sums(int lanes) {
        fields = new double[FIELDS][lanes];
    }

    public static double[] totals(Lanes lanes) {
        return read(lanes, Sums::total);
    }

    public static double[] means(Lanes lanes) {
        return read(lanes, Sums::mean);
    }

    /** How many numbers each lane has. */
    public static double[] counts(Lanes lanes) {
        double[] counts = new double[lanes.count()];
        lanes.forEach((lane, _, length) -> counts[lane] += length);
        return lanes.combine(counts, Double::sum);
    }

    private static double[] read(Lanes lanes, Reading reading) {
        Sums plain = of(lanes, 1);
        double[] results = new double[lanes.count()];
        Arrays.setAll(results, lane -> reading.of(plain, lane));
        if (!Arrays.stream(results).allMatch(Double::isFinite)) {
            // Perhaps only a partial sum overflowed.
            Sums shrunk = of(lanes, SHRINK);
            Arrays.setAll(
                    results,
                    lane -> Double.isFinite(results[lane]) ? results[lane] : reading.of(shrunk, lane) / SHRINK);
        }
        return results;
    }

    private static Sums of(Lanes lanes, double factor) {
        var sums = new Sums(lanes.count());
        lanes.forEach((lane, run, length) -> {
            for (int k = 0; k < length; k++) {
                run[k] *= factor;
            }
            sums.add(lane, run, length);
        });
        return sums.over(lanes.comm());
    }

    void add(int lane, double[] terms, int length) {
        double sum = fields[SUM][lane];
        double error = fields[ERROR][lane];
        for (int k = 0; k < length; k++) {
            error += roundingError(sum, terms[k]);
            sum += terms[k];
        }
        fields[SUM][lane] = sum;
        fields[ERROR][lane] = error;
        fields[COUNT][lane] += length;
    }

    /** Adds the other ranks' terms, and returns this. Collective. */
    Sums over(Communicator comm) {
        if (comm.size() > 1) {
            int lanes = fields[SUM].length;
            double[] all = comm.combine(
                    Arrays.stream(fields).flatMapToDouble(Arrays::stream).toArray(), Sums::merge);
            Arrays.setAll(fields, field -> Arrays.copyOfRange(all, field * lanes, (field + 1) * lanes));
        }
        return this;
    }

    private static double[] merge(double[] left, double[] right) {
        int lanes = left.length / FIELDS;
        for (int lane = 0; lane < lanes; lane++) {
            left[ERROR * lanes + lane] += roundingError(left[lane], right[lane]);
        }
        Arrays.setAll(left, at -> left[at] + right[at]);
        return left;
    }

    double count(int lane) {
        return fields[COUNT][lane];
    }

    double total(int lane) {
        double sum = fields[SUM][lane];
        return Double.isFinite(sum) ? sum + fields[ERROR][lane] : sum;
    }

    /** The remainder of the division joins the error, so that the mean of equal numbers is that number. */
    double mean(int lane) {
        double sum = fields[SUM][lane];
        double rough = sum / count(lane);
        return Double.isFinite(rough)
                ? rough + (Math.fma(-rough, count(lane), sum) + fields[ERROR][lane]) / count(lane)
                : rough;
    }

    private static double roundingError(double a, double b) {
        double sum = a + b;
        double bAsAdded = sum - a;
        return (a - (sum - bAsAdded)) + (b - bAsAdded);
    }
}
