package tessera.dmat.reduce;

import java.util.function.Consumer;
import java.util.function.Function;
import tessera.dmat.local.Tile;
import tessera.dmat.reduce.Reduction.Run;
import tessera.dmat.view.View;

/**
 * A sum for each sample, as good as one in twice the working precision: each addition's rounding error is found exactly
 * (Knuth's TwoSum) and kept in a second sum. So the order of the terms, and with it the layout, hardly ever shows. Whatever
 * takes samples or views is collective.
 */
public final class Sums {
    /** No count of finite terms overflows once they are scaled by this. */
    private static final double SHRINK = 0x1p-64;

    private final double[] sums;
    private final double[] errors;

    private Sums(Reduction reduction) {
        sums = reduction.values;
        errors = reduction.carries;
    }

    /** The sums of the terms that a function makes of the numbers. */
    static Sums of(SampleSet samples, Consumer<Run> terms) {
        return new Sums(new Reduction(samples, terms, 0, Sums::add).overRanks());
    }

    public static double[] totals(SampleSet samples) {
        return withoutOverflow(samples, _ -> {}, Sums::totals);
    }

    public static double[] means(SampleSet samples) {
        double[] sizes = samples.sizes();
        return withoutOverflow(samples, _ -> {}, sums -> sums.means(sizes));
    }

    /** The sum of the products of two matrices' entries. The second is moved if it has another layout. */
    public static double dot(View a, View b) {
        Tile beside = b.in(a.layout()).local();
        Tile partners = SampleSet.asColumn(a.local().isTransposed() ? beside.t() : beside);
        double[] factors = new double[Math.min(partners.rows(), Reduction.MOST_SPREAD)];
        Consumer<Run> products = run -> {
            run.read(partners, factors);
            for (int k = 0; k < run.length; k++) {
                run.numbers[k] *= factors[k];
            }
        };
        return withoutOverflow(SampleSet.ofAll(a), products, Sums::totals)[0];
    }

    /** A result that is not finite is tried again with smaller terms, since perhaps only a partial sum overflowed. */
    private static double[] withoutOverflow(SampleSet samples, Consumer<Run> terms, Function<Sums, double[]> reading) {
        double[] results = reading.apply(of(samples, terms));
        double[] shrunk = {};
        for (int sample = 0; sample < results.length; sample++) {
            if (!Double.isFinite(results[sample])) {
                if (shrunk.length == 0) {
                    shrunk = reading.apply(of(
                            samples,
                            terms.andThen(run -> Tile.column(run.numbers).scale(SHRINK))));
                }
                results[sample] = shrunk[sample] / SHRINK;
            }
        }
        return results;
    }

    /** Adds the first {@code count} terms, each to its own sum. Not collective. */
    public static void add(double[] sums, double[] errors, double[] terms, int count) {
        for (int k = 0; k < count; k++) {
            double sum = sums[k];
            double term = terms[k];
            errors[k] += roundingError(sum, term);
            sums[k] = sum + term;
        }
    }

    /** In the memory of the sums, which it uses up. */
    double[] totals() {
        for (int sample = 0; sample < sums.length; sample++) {
            sums[sample] += Double.isFinite(sums[sample]) ? errors[sample] : 0;
        }
        return sums;
    }

    double[] means(double[] sizes) {
        double[] means = new double[sums.length];
        for (int sample = 0; sample < sums.length; sample++) {
            means[sample] = mean(sums[sample], errors[sample], sizes[sample]);
        }
        return means;
    }

    /** A sample's exact mean, less a number near it. */
    double meanBeyond(int sample, double near, double size) {
        return meanBeyond(sums[sample], errors[sample], near, size);
    }

    /** (sum + error) / size. The remainder of the division joins the error, so that the mean of equal numbers is that number. */
    public static double mean(double sum, double error, double size) {
        double rough = sum / size;
        return Double.isFinite(rough) ? rough + meanBeyond(sum, error, rough, size) : rough;
    }

    private static double meanBeyond(double sum, double error, double near, double size) {
        return (Math.fma(-near, size, sum) + error) / size;
    }

    /** The exact a + b, less the rounded one. */
    public static double roundingError(double a, double b) {
        double sum = a + b;
        double bAsAdded = sum - a;
        return (a - (sum - bAsAdded)) + (b - bAsAdded);
    }
}
