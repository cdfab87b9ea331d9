package tessera.dmat.solve;

import static tessera.dmat.reduce.Sums.roundingError;

import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Layout;

/**
 * A few whole columns in twice the working precision. Each entry is the unevaluated sum of two doubles, of which {@code
 * high} is the nearest double to it. Sums and products keep their rounding errors, which are found exactly (Ogita, Rump
 * and Oishi, 2005).
 */
public record DoubleDouble(View high, View low) {
    /** The rows of A that are multiplied at a time, so that their sums stay in cache. */
    private static final int STRIP = 1024;

    /** A copy of X. Collective. */
    public static DoubleDouble of(View x) {
        return new DoubleDouble(x.copy(), View.zeros(x.layout()));
    }

    /** B − A X, where the rows of B are dealt like those of A, and the rows of X like its columns. Collective. */
    public static DoubleDouble residual(View a, View b, DoubleDouble x) {
        return product(a, x).scale(-1).add(of(b));
    }

    /**
     * A X, with its rows dealt like those of A, where the rows of X are dealt like A's columns. Collective. A stays where
     * it is, and each of its entries costs 10 operations for each column of X.
     */
    public static DoubleDouble product(View a, DoubleDouble x) {
        int rows = a.local().rows();
        int cols = x.high.local().cols();
        double[] shares = new double[Math.toIntExact(Tile.capacity(rows, 2L * cols))];
        for (int top = 0; top < rows; top += STRIP) {
            int bottom = Math.min(rows, top + STRIP);
            multiply(
                    a.local().rows(top, bottom),
                    x,
                    Tile.on(shares, rows, 2 * cols).rows(top, bottom));
        }
        double[] sums = a.across().combine(shares, (left, right) -> {
            add(Tile.on(left, rows, 2 * cols), Tile.on(right, rows, 2 * cols));
            return left;
        });
        var layout = new Layout(a.rowAxis(), x.high.colAxis());
        Tile both = Tile.on(sums, rows, 2 * cols);
        return new DoubleDouble(new View(layout, both.cols(0, cols)), new View(layout, both.cols(cols, 2 * cols)));
    }

    /** Adds columns in the same layout, and returns this. */
    public DoubleDouble add(DoubleDouble other) {
        add(high.local(), low.local(), other.high.local(), other.low.local());
        return this;
    }

    /** Multiplies by a power of two or its negative, and returns this. */
    public DoubleDouble scale(double factor) {
        high.local().scale(factor);
        low.local().scale(factor);
        return this;
    }

    /** Writes this rank's share of A X into {@code result}: the high parts, and to their right the low ones. */
    private static void multiply(Tile a, DoubleDouble x, Tile result) {
        int cols = result.cols() / 2;
        double[][] sums = new double[cols][a.rows()];
        double[][] errors = new double[cols][a.rows()];
        double[] column = new double[a.rows()];
        Tile buffer = Tile.column(column);
        for (int j = 0; j < a.cols(); j++) {
            buffer.copyFrom(a.col(j));
            for (int k = 0; k < cols; k++) {
                addMultiple(column, x.high.local().get(j, k), x.low.local().get(j, k), sums[k], errors[k]);
            }
        }
        for (int k = 0; k < cols; k++) {
            for (int i = 0; i < column.length; i++) {
                result.set(i, k, sums[k][i] + errors[k][i]);
                result.set(i, cols + k, roundingError(sums[k][i], errors[k][i]));
            }
        }
    }

    /** On whole arrays, the compiler vectorizes this loop. */
    private static void addMultiple(double[] column, double high, double low, double[] sums, double[] errors) {
        for (int i = 0; i < column.length; i++) {
            double product = column[i] * high;
            errors[i] +=
                    roundingError(sums[i], product) + Math.fma(column[i], low, Math.fma(column[i], high, -product));
            sums[i] += product;
        }
    }

    private static void add(Tile both, Tile other) {
        int cols = both.cols() / 2;
        add(both.cols(0, cols), both.cols(cols, 2 * cols), other.cols(0, cols), other.cols(cols, 2 * cols));
    }

    private static void add(Tile high, Tile low, Tile otherHigh, Tile otherLow) {
        for (int j = 0; j < high.cols(); j++) {
            for (int i = 0; i < high.rows(); i++) {
                double sum = high.get(i, j) + otherHigh.get(i, j);
                double error =
                        roundingError(high.get(i, j), otherHigh.get(i, j)) + (low.get(i, j) + otherLow.get(i, j));
                high.set(i, j, sum + error);
                low.set(i, j, roundingError(sum, error));
            }
        }
    }
}
