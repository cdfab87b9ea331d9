package tessera.dmat.cluster;

import java.util.Arrays;
import tessera.comm.Op;
import tessera.dmat.entry.Elementwise;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/**
 * Euclidean distances between rows, from their differences. The faster way through inner products would lose the digits
 * of near points. Each distance adds its squares in the order of the columns, so it has the same bits on any layout, and
 * from either end.
 */
public final class Distances {
    /** Coordinates are scaled to at most about 2 to this power. Then 2⁶⁰ squares add up without overflow. */
    static final int TOP_EXPONENT = 478;

    private static final int PANEL = 32;
    private static final int RUN = 128;

    private static final int LONG_ROW = 512;

    private Distances() {}

    /** Fills a matrix of zeros with the distance from each row of A to each row of B, and returns it. Collective. */
    public static View between(View a, View b, View result) {
        double scale = scaleFor(a.world().allreduce(Math.max(largestFinite(a), largestFinite(b)), Op.MAX));
        // Long rows give much work and a small result, whose columns are then shared out.
        Axis shares = Axis.balanced(result.rowAxis().team().alone().across(), b.rows());
        boolean shared = result.soleOwner() >= 0 && a.cols() > LONG_ROW;
        View sums = shared ? View.zeros(Layouts.wholeRows(shares, a.rows()).t()) : result;
        long points = Math.max(sums.rowAxis().longestPart(), sums.colAxis().longestPart());
        long most = Math.min(
                RUN * RUN / Math.max(1, points), a.cols() / (8L * a.world().size()));
        var move = new Mover();
        for (PanelRange step : PanelRange.over(a.cols(), Math.clamp(most, PANEL, LONG_ROW))) {
            move.recycle();
            Axis whole = step.colsOf(a).colAxis().whole();
            Tile x = move.fetch(step.colsOf(a), sums.rowAxis(), whole).local();
            Tile y = move.fetch(step.colsOf(b), sums.colAxis(), whole).local();
            for (int from = 0, to; from < x.rows(); from = to) {
                to = from + Math.min(RUN, x.rows() - from);
                addSquares(x.rows(from, to), y, scale, sums.local().rows(from, to));
            }
        }
        double unit = 1 / scale;
        return Elementwise.map(sums, squares -> Math.sqrt(squares) * unit, result);
    }

    /** The power of two that takes a magnitude as near to overflow as its squares allow, and so furthest from underflow. */
    static double scaleFor(double largest) {
        return Math.scalb(1.0, Math.min(TOP_EXPONENT - Math.getExponent(largest), -Double.MIN_EXPONENT));
    }

    private static double largestFinite(View a) {
        return a.local().fold(0, (most, x) -> Double.isFinite(x) ? Math.max(most, Math.abs(x)) : most);
    }

    /** The columns of x get arrays of their own, for a vectorized loop, and both tiles are padded to a multiple of four. */
    private static void addSquares(Tile x, Tile y, double scale, Tile sums) {
        double[][] columns = new double[Math.ceilDiv(x.cols(), 4) * 4][];
        Arrays.setAll(columns, k -> k < x.cols() ? x.col(k).copy().scale(scale).array() : new double[x.rows()]);
        double[] point = new double[columns.length];
        double[] run = new double[x.rows()];
        for (int j = 0; j < y.rows(); j++) {
            for (int k = 0; k < y.cols(); k++) {
                point[k] = y.get(j, k) * scale;
            }
            System.arraycopy(sums.array(), sums.index(0, j), run, 0, run.length);
            for (int k = 0; k < columns.length; k += 4) {
                addFourSquares(columns, point, k, run);
            }
            System.arraycopy(run, 0, sums.array(), sums.index(0, j), run.length);
        }
    }

    private static void addFourSquares(double[][] columns, double[] point, int k, double[] sums) {
        double[] x0 = columns[k], x1 = columns[k + 1], x2 = columns[k + 2], x3 = columns[k + 3];
        double y0 = point[k], y1 = point[k + 1], y2 = point[k + 2], y3 = point[k + 3];
        for (int i = 0; i < sums.length; i++) {
            sums[i] = plusSquare(
                    plusSquare(plusSquare(plusSquare(sums[i], x0[i] - y0), x1[i] - y1), x2[i] - y2), x3[i] - y3);
        }
    }

    static double plusSquare(double sum, double difference) {
        return Math.fma(difference, difference, sum);
    }
}
