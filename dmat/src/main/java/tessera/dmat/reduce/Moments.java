package tessera.dmat.reduce;

import java.util.Arrays;
import tessera.dmat.local.Tile;

/**
 * The centre and spread of each lane, by the corrected two-pass method, which keeps its digits however large the mean
 * is. Deviations are held in a unit of the lane's own, a power of two near its largest number, so that their squares
 * neither overflow nor underflow.
 */
public final class Moments {
    private final double[] centres;
    private final double[] units;
    private final Sums deviations;
    private final Sums squares;
    private final boolean centred;

    private Moments(Lanes lanes, boolean centred) {
        this.centred = centred;
        centres = centred ? Sums.means(lanes) : new double[lanes.count()];
        units = Extremes.largestMagnitudes(lanes);
        Arrays.setAll(units, lane -> Math.scalb(1.0, Math.clamp(Math.getExponent(units[lane]), -1022, 1022)));
        deviations = new Sums(lanes.count());
        squares = new Sums(lanes.count());
        lanes.forEach(this::add);
        deviations.over(lanes.comm());
        squares.over(lanes.comm());
    }

    /** Collective. */
    public static Moments aboutMeans(Lanes lanes) {
        return new Moments(lanes, true);
    }

    /** Collective. */
    public static Moments aboutZero(Lanes lanes) {
        return new Moments(lanes, false);
    }

    private void add(int lane, double[] run, int length) {
        double perUnit = 1 / units[lane];
        double centre = centres[lane] * perUnit;
        for (int k = 0; k < length; k++) {
            run[k] = run[k] * perUnit - centre;
        }
        deviations.add(lane, run, length);
        for (int k = 0; k < length; k++) {
            run[k] *= run[k];
        }
        squares.add(lane, run, length);
    }

    /** With the divisor n − 1; NaN for fewer than two numbers. */
    public double[] variances() {
        double[] variances = new double[units.length];
        Arrays.setAll(variances, lane -> varianceInUnits(lane) * units[lane] * units[lane]);
        return variances;
    }

    public double[] standardDeviations() {
        double[] spreads = new double[units.length];
        Arrays.setAll(spreads, lane -> Math.sqrt(varianceInUnits(lane)) * units[lane]);
        return spreads;
    }

    /** Subtracts the centre from each column of a tile that has one for each lane. */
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

    /** Replaces each number with its deviation, in its lane's unit. */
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

    double unit(int lane) {
        return units[lane];
    }

    /** Of the deviations, in the lane's unit. */
    double sumOfSquares(int lane) {
        return Math.max(0, squares.total(lane) - (centred ? residue(lane) * deviations.total(lane) : 0));
    }

    private double varianceInUnits(int lane) {
        return squares.count(lane) < 2 ? Double.NaN : sumOfSquares(lane) / (squares.count(lane) - 1);
    }

    /** What rounding took from the mean. */
    private double residue(int lane) {
        return centred && Double.isFinite(centres[lane]) ? deviations.mean(lane) : 0;
    }
}
