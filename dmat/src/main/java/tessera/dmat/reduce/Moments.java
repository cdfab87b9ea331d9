package tessera.dmat.reduce;

import java.util.Arrays;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;

/**
 * The centre and spread of each sample, by the corrected two-pass method, which keeps its digits however large the mean
 * is. Deviations are held in a unit of the sample's own, a power of two near its largest number, so that their squares
 * neither overflow nor underflow.
 */
public final class Moments {
    private final double[] centres;
    private final double[] units;
    private final Sums deviations;
    private final Sums squares;
    private final boolean centred;

    private Moments(SampleSet samples, boolean centred) {
        this.centred = centred;
        centres = centred ? Sums.means(samples) : new double[samples.count()];
        units = Extremum.largestMagnitudes(samples);
        Arrays.setAll(units, sample -> Math.scalb(1.0, Math.clamp(Math.getExponent(units[sample]), -1022, 1022)));
        deviations = new Sums(samples.count());
        squares = new Sums(samples.count());
        samples.forEach(this::add);
        deviations.over(samples.comm());
        squares.over(samples.comm());
    }

    /** Collective. */
    public static Moments aboutMeans(SampleSet samples) {
        return new Moments(samples, true);
    }

    /** A copy with its columns centred, or divided by √(Σx² / (n − 1)), or both, passing over NaN. Collective. */
    public static View scaled(View a, boolean center, boolean scale) {
        View result = a.copy();
        SampleSet columns = SampleSet.ofColumns(a).withoutNaN();
        if (scale) {
            new Moments(columns, center).standardize(result.local());
        } else if (center) {
            aboutMeans(columns).centre(result.local());
        }
        return result;
    }

    private void add(int sample, double[] run, int length) {
        double perUnit = 1 / units[sample];
        double centre = centres[sample] * perUnit;
        for (int k = 0; k < length; k++) {
            run[k] = run[k] * perUnit - centre;
        }
        deviations.add(sample, run, length);
        for (int k = 0; k < length; k++) {
            run[k] *= run[k];
        }
        squares.add(sample, run, length);
    }

    /** With the divisor n − 1; NaN for fewer than two numbers. */
    public double[] variances() {
        double[] variances = new double[units.length];
        Arrays.setAll(variances, sample -> varianceInUnits(sample) * units[sample] * units[sample]);
        return variances;
    }

    public double[] standardDeviations() {
        double[] spreads = new double[units.length];
        Arrays.setAll(spreads, sample -> Math.sqrt(varianceInUnits(sample)) * units[sample]);
        return spreads;
    }

    /** Subtracts the centre from each column of a tile that has one for each sample. */
    public void centre(Tile a) {
        toDeviations(a);
        a.t().scaleRows(units, 0);
    }

    /** Also divides by the standard deviation. */
    public void standardize(Tile a) {
        toDeviations(a);
        for (int j = 0; j < a.cols(); j++) {
            double spread = Math.sqrt(sumOfSquares(j) / Math.max(1, squares.count(j) - 1));
            a.col(j).update(x -> x / spread);
        }
    }

    /** Replaces each number with its deviation, in its sample's unit. */
    void toDeviations(Tile a) {
        for (int j = 0; j < a.cols(); j++) {
            double perUnit = 1 / units[j];
            double centre = centres[j] * perUnit;
            double residue = residue(j);
            for (int i = 0; i < a.rows(); i++) {
                a.set(i, j, (a.get(i, j) * perUnit - centre) - residue);
            }
        }
    }

    double unit(int sample) {
        return units[sample];
    }

    /** Of the deviations, in the sample's unit. */
    double sumOfSquares(int sample) {
        return Math.max(0, squares.total(sample) - (centred ? residue(sample) * deviations.total(sample) : 0));
    }

    private double varianceInUnits(int sample) {
        return squares.count(sample) < 2 ? Double.NaN : sumOfSquares(sample) / (squares.count(sample) - 1);
    }

    /** What rounding took from the mean. */
    private double residue(int sample) {
        return centred && Double.isFinite(centres[sample]) ? deviations.mean(sample) : 0;
    }
}
