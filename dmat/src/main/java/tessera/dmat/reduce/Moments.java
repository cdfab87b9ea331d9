package tessera.dmat.reduce;

import java.util.Arrays;
import java.util.function.Consumer;
import tessera.dmat.local.Tile;
import tessera.dmat.reduce.Reduction.Run;
import tessera.dmat.view.View;

/**
 * The centre and spread of each sample, by the corrected two-pass method, which keeps its digits however large the mean
 * is. Deviations are held in a unit of the sample's own, a power of two near its largest number if that is
 * extreme, so that their squares neither overflow nor underflow.
 */
public final class Moments {
    private final double[] sizes;
    private final double[] units;
    private final double[] perUnit;

    // These are in the sample's unit. A residue is what rounding took from the centre.
    private final double[] centres;
    private final double[] residues;
    private final double[] squares;

    private Moments(SampleSet samples, boolean centred, double[] units) {
        int count = samples.count();
        sizes = samples.sizes();
        this.units = units;
        perUnit = new double[count];
        Arrays.setAll(perUnit, sample -> 1 / units[sample]);
        residues = new double[count];
        if (centred) {
            Sums sums = Sums.of(samples, Arrays.stream(units).allMatch(unit -> unit == 1) ? _ -> {} : inUnits());
            centres = sums.means(sizes);
            for (int sample = 0; sample < count; sample++) {
                double centre = centres[sample];
                residues[sample] = Double.isFinite(centre) ? sums.meanBeyond(sample, centre, sizes[sample]) : 0;
            }
        } else {
            centres = new double[count];
        }
        squares = Sums.of(samples, squaredDeviations()).totals();
    }

    /** Collective. */
    public static Moments aboutMeans(SampleSet samples) {
        return of(samples, true);
    }

    /** A unit of 1 nearly always serves, and spares a pass over the numbers. */
    private static Moments of(SampleSet samples, boolean centred) {
        double[] units = new double[samples.count()];
        Arrays.fill(units, 1);
        var plain = new Moments(samples, centred, units);
        double[] sizes = new double[units.length];
        Arrays.setAll(sizes, j -> Math.sqrt(plain.squares[j]) + Math.abs(plain.centres[j]));
        double[] largest =
                Arrays.stream(sizes).allMatch(Moments::isModerate) ? sizes : Extremum.largestMagnitudes(samples);
        if (Arrays.stream(largest).allMatch(x -> x == 0 || Double.isNaN(x) || isModerate(x))) {
            return plain;
        }
        Arrays.setAll(largest, j -> Math.scalb(1.0, Math.clamp(Math.getExponent(largest[j]), -1022, 1022)));
        return new Moments(samples, centred, largest);
    }

    private static boolean isModerate(double size) {
        return size > 0x1p-200 && size < 0x1p200;
    }

    /** A copy with its columns centred, or divided by √(Σx² / (n − 1)), or both, passing over NaN. Collective. */
    public static View scaled(View a, boolean center, boolean scale) {
        View result = a.copy();
        SampleSet columns = SampleSet.ofColumns(a).withoutNaN();
        if (scale) {
            of(columns, center).standardize(result.local());
        } else if (center) {
            aboutMeans(columns).centre(result.local());
        }
        return result;
    }

    private Consumer<Run> inUnits() {
        double[] factors = numberForEachLane();
        return run -> {
            run.spread(perUnit, factors);
            scale(run.numbers, factors, run.length);
        };
    }

    /** From the rounded centres. */
    private Consumer<Run> squaredDeviations() {
        double[] factors = numberForEachLane();
        double[] shifts = numberForEachLane();
        return run -> {
            run.spread(perUnit, factors);
            run.spread(centres, shifts);
            squareDeviations(run.numbers, factors, shifts, run.length);
        };
    }

    private double[] numberForEachLane() {
        return new double[Math.clamp(units.length, Reduction.MOST_SPREAD, Reduction.MOST_LANES)];
    }

    private static void scale(double[] numbers, double[] factors, int count) {
        for (int k = 0; k < count; k++) {
            numbers[k] *= factors[k];
        }
    }

    private static void squareDeviations(double[] numbers, double[] factors, double[] shifts, int count) {
        for (int k = 0; k < count; k++) {
            double deviation = numbers[k] * factors[k] - shifts[k];
            numbers[k] = deviation * deviation;
        }
    }

    /** With the divisor n − 1; NaN for fewer than two numbers. */
    public double[] variances() {
        double[] variances = new double[units.length];
        for (int sample = 0; sample < units.length; sample++) {
            variances[sample] = varianceInUnits(sample) * units[sample] * units[sample];
        }
        return variances;
    }

    public double[] standardDeviations() {
        double[] spreads = new double[units.length];
        for (int sample = 0; sample < units.length; sample++) {
            spreads[sample] = Math.sqrt(varianceInUnits(sample)) * units[sample];
        }
        return spreads;
    }

    /** Subtracts the centre from each column of a tile that has one for each sample, and is not transposed. */
    public void centre(Tile a) {
        toDeviations(a);
        a.t().scaleRows(units, 0);
    }

    /** Also divides by the standard deviation. */
    public void standardize(Tile a) {
        for (int j = 0; j < a.cols(); j++) {
            double spread = Math.sqrt(sumOfSquares(j) / Math.max(1, sizes[j] - 1));
            toDeviations(a, j);
            divide(a.array(), a.index(0, j), a.index(a.rows(), j), spread);
        }
    }

    /** Replaces each number with its deviation, in its sample's unit. */
    void toDeviations(Tile a) {
        for (int j = 0; j < a.cols(); j++) {
            toDeviations(a, j);
        }
    }

    private void toDeviations(Tile a, int j) {
        double factor = perUnit[j];
        double centre = centres[j];
        double residue = residues[j];
        double[] entries = a.array();
        for (int at = a.index(0, j), end = a.index(a.rows(), j); at < end; at++) {
            entries[at] = (entries[at] * factor - centre) - residue;
        }
    }

    private static void divide(double[] numbers, int from, int to, double divisor) {
        for (int at = from; at < to; at++) {
            numbers[at] /= divisor;
        }
    }

    double unit(int sample) {
        return units[sample];
    }

    /** Of the deviations, in the sample's unit. */
    double sumOfSquares(int sample) {
        return Math.max(0, squares[sample] - sizes[sample] * residues[sample] * residues[sample]);
    }

    private double varianceInUnits(int sample) {
        return sizes[sample] < 2 ? Double.NaN : sumOfSquares(sample) / (sizes[sample] - 1);
    }
}
