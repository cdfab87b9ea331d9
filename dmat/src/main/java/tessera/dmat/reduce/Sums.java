package tessera.dmat.reduce;

import java.util.Arrays;
import tessera.comm.Communicator;

/**
 * A sum for each sample, as good as one in twice the working precision: each addition's rounding error is found exactly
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
        double of(Sums sums, int sample);
    }

    private final double[][] fields;

    Sums(int samples) {
        fields = new double[FIELDS][samples];
    }

    public static double[] totals(SampleSet samples) {
        return read(samples, Sums::total);
    }

    public static double[] means(SampleSet samples) {
        return read(samples, Sums::mean);
    }

    /** How many numbers each sample has. */
    public static double[] counts(SampleSet samples) {
        double[] counts = new double[samples.count()];
        samples.forEach((sample, _, length) -> counts[sample] += length);
        return samples.combine(counts, Double::sum);
    }

    private static double[] read(SampleSet samples, Reading reading) {
        Sums plain = of(samples, 1);
        double[] results = new double[samples.count()];
        Arrays.setAll(results, sample -> reading.of(plain, sample));
        if (!Arrays.stream(results).allMatch(Double::isFinite)) {
            // Perhaps only a partial sum overflowed.
            Sums shrunk = of(samples, SHRINK);
            Arrays.setAll(
                    results,
                    sample -> Double.isFinite(results[sample]) ? results[sample] : reading.of(shrunk, sample) / SHRINK);
        }
        return results;
    }

    private static Sums of(SampleSet samples, double factor) {
        var sums = new Sums(samples.count());
        samples.forEach((sample, run, length) -> {
            for (int k = 0; k < length; k++) {
                run[k] *= factor;
            }
            sums.add(sample, run, length);
        });
        return sums.over(samples.comm());
    }

    void add(int sample, double[] terms, int length) {
        double sum = fields[SUM][sample];
        double error = fields[ERROR][sample];
        for (int k = 0; k < length; k++) {
            error += roundingError(sum, terms[k]);
            sum += terms[k];
        }
        fields[SUM][sample] = sum;
        fields[ERROR][sample] = error;
        fields[COUNT][sample] += length;
    }

    /** Adds the other ranks' terms, and returns this. Collective. */
    Sums over(Communicator comm) {
        if (comm.size() > 1) {
            int samples = fields[SUM].length;
            double[] all = comm.combine(
                    Arrays.stream(fields).flatMapToDouble(Arrays::stream).toArray(), Sums::merge);
            Arrays.setAll(fields, field -> Arrays.copyOfRange(all, field * samples, (field + 1) * samples));
        }
        return this;
    }

    private static double[] merge(double[] left, double[] right) {
        int samples = left.length / FIELDS;
        for (int sample = 0; sample < samples; sample++) {
            left[ERROR * samples + sample] += roundingError(left[sample], right[sample]);
        }
        Arrays.setAll(left, at -> left[at] + right[at]);
        return left;
    }

    double count(int sample) {
        return fields[COUNT][sample];
    }

    double total(int sample) {
        double sum = fields[SUM][sample];
        return Double.isFinite(sum) ? sum + fields[ERROR][sample] : sum;
    }

    /** The remainder of the division joins the error, so that the mean of equal numbers is that number. */
    double mean(int sample) {
        double sum = fields[SUM][sample];
        double rough = sum / count(sample);
        return Double.isFinite(rough)
                ? rough + (Math.fma(-rough, count(sample), sum) + fields[ERROR][sample]) / count(sample)
                : rough;
    }

    /** The exact a + b, less the rounded one. */
    public static double roundingError(double a, double b) {
        double sum = a + b;
        double bAsAdded = sum - a;
        return (a - (sum - bAsAdded)) + (b - bAsAdded);
    }
}
