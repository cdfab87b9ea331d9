package tessera.dmat;

import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.dmat.entry.Draws;
import tessera.dmat.view.EntryFunction;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * A dense matrix of doubles, distributed over the ranks of a {@link Grid}.
 *
 * <p>Except for the shape, the layout, the column names, {@link #local} and {@link #toString}, every method is <em>collective</em>: all ranks call it, in
 * the same order and with the same arguments. A scalar result is the same on all of them, and so is an exception, which
 * the program may catch. Indices are global, and count from 0. Operations return new matrices unless they say otherwise,
 * and take operands in any layouts. Their names are those of EJML's {@code SimpleMatrix} where it has one, and otherwise
 * R's.
 */
public final class DdMatrix extends Spectra {
    /** In a range, the end of the rows or of the columns. */
    public static final long END = Long.MAX_VALUE;

    DdMatrix(Grid grid, View view) {
        super(grid, view);
    }

    public static DdMatrix zeros(Grid grid, long rows, long cols) {
        if (rows < 0 || cols < 0) {
            throw new ShapeException("A matrix cannot be " + rows + " x " + cols + ".");
        }
        return new DdMatrix(grid, View.zeros(grid.layout(rows, cols)));
    }

    /** Zeros in a layout of the caller's choice, to be filled through {@link #local}. */
    public static DdMatrix zeros(Grid grid, Layout layout) {
        return new DdMatrix(grid, View.zeros(layout));
    }

    public static DdMatrix filled(Grid grid, long rows, long cols, double value) {
        DdMatrix a = zeros(grid, rows, cols);
        a.fill(value);
        return a;
    }

    public static DdMatrix ones(Grid grid, long rows, long cols) {
        return filled(grid, rows, cols, 1);
    }

    public static DdMatrix identity(Grid grid, long order) {
        DdMatrix a = zeros(grid, order, order);
        a.setDiagonal(1);
        return a;
    }

    /** The square matrix with these values on its diagonal, and its zeros stored. */
    public static DdMatrix diag(Grid grid, double... values) {
        return of(grid, values.length, values.length, (i, j) -> i == j ? values[(int) i] : 0);
    }

    /** Entry (i, j) is 1 / (i + j + 1). */
    public static DdMatrix hilbert(Grid grid, long order) {
        return of(grid, order, order, (i, j) -> 1.0 / (i + j + 1));
    }

    /**
     * The matrix whose eigenvalues are the roots of c₀ + c₁x + … + cₙ₋₁xⁿ⁻¹ + xⁿ: ones just below the diagonal, and −c
     * in the last column.
     */
    public static DdMatrix companion(Grid grid, double... c) {
        return of(grid, c.length, c.length, (i, j) -> j == c.length - 1 ? -c[(int) i] : i == j + 1 ? 1 : 0);
    }

    /** The matrix with the given entries. Each rank computes only its own. */
    public static DdMatrix of(Grid grid, long rows, long cols, EntryFunction entries) {
        DdMatrix a = zeros(grid, rows, cols);
        a.view().fill(entries);
        return a;
    }

    /** The same in a layout of the caller's choice. */
    public static DdMatrix of(Grid grid, Layout layout, EntryFunction entries) {
        return new DdMatrix(grid, View.zeros(layout).fill(entries));
    }

    /** A distributed copy of a matrix that every rank holds. */
    public static DdMatrix of(Grid grid, SimpleMatrix local) {
        return of(grid, local.getNumRows(), local.getNumCols(), (i, j) -> local.get((int) i, (int) j));
    }

    /** A distributed copy of rows that every rank holds. */
    public static DdMatrix of(Grid grid, double[][] rows) {
        return of(grid, rows.length, Intake.widthOf(rows), (i, j) -> rows[(int) i][(int) j]);
    }

    /** A distributed column with values that every rank holds. */
    public static DdMatrix of(Grid grid, double[] values) {
        return of(grid, values.length, 1, (i, _) -> values[(int) i]);
    }

    /** The ranks' own rows, in any amounts, stacked in rank order. They are copied, and stay on their ranks. */
    public static DdMatrix fromLocalRows(Grid grid, double[][] rows) {
        int cols = grid.world().agree(() -> Intake.widthOf(rows));
        return fromLocalRows(grid, rows.length, cols, (i, j) -> rows[(int) i][(int) j]);
    }

    public static DdMatrix fromLocalRows(Grid grid, SimpleMatrix rows) {
        return fromLocalRows(grid, rows.getNumRows(), rows.getNumCols(), (i, j) -> rows.get((int) i, (int) j));
    }

    /** The same from a function, for which i counts this rank's rows from 0. It is called column by column. */
    public static DdMatrix fromLocalRows(Grid grid, int localRows, int cols, EntryFunction localEntries) {
        return new DdMatrix(grid, Intake.stack(grid, localRows, cols, localEntries));
    }

    /** A distributed copy of the matrix that rank {@code root} holds. The other ranks' argument is ignored. */
    public static DdMatrix fromRank(Grid grid, int root, @Nullable SimpleMatrix whole) {
        return new DdMatrix(grid, Intake.scatter(grid, root, whole));
    }

    /** Standard normal draws. The seed fixes the matrix on any layout. */
    public static DdMatrix normal(Grid grid, long rows, long cols, long seed) {
        DdMatrix a = zeros(grid, rows, cols);
        Draws.normal(a.view(), seed);
        return a;
    }

    public static DdMatrix normal(Grid grid, long rows, long cols, double mean, double sd, long seed) {
        requireParameter(Double.isFinite(mean), "normal", "a finite mean", mean);
        requireParameter(sd >= 0 && Double.isFinite(sd), "normal", "a finite standard deviation of 0 or more", sd);
        DdMatrix a = normal(grid, rows, cols, seed);
        a.mapInPlace(z -> mean + sd * z);
        return a;
    }

    /** Uniform draws strictly between 0 and 1. The seed fixes the matrix on any layout. */
    public static DdMatrix uniform(Grid grid, long rows, long cols, long seed) {
        DdMatrix a = zeros(grid, rows, cols);
        Draws.uniform(a.view(), seed, "uniform");
        return a;
    }

    public static DdMatrix uniform(Grid grid, long rows, long cols, double min, double max, long seed) {
        requireParameter(Double.isFinite(min), "uniform", "a finite minimum", min);
        requireParameter(max >= min && Double.isFinite(max), "uniform", "a finite maximum of " + min + " or more", max);
        DdMatrix a = uniform(grid, rows, cols, seed);
        a.mapInPlace(u -> Math.clamp((1 - u) * min + u * max, min + 0.0, max + 0.0));
        return a;
    }

    /** Exponential draws with the mean 1 / rate. The seed fixes the matrix on any layout. */
    public static DdMatrix exponential(Grid grid, long rows, long cols, double rate, long seed) {
        requireParameter(rate > 0, "exponential", "a rate above 0", rate);
        return new DdMatrix(grid, Draws.exponential(zeros(grid, rows, cols).view(), rate, seed));
    }

    /** Draws that exceed x with the probability exp(−(x / scale)^shape). The seed fixes the matrix on any layout. */
    public static DdMatrix weibull(Grid grid, long rows, long cols, double shape, double scale, long seed) {
        requireParameter(shape > 0, "weibull", "a shape above 0", shape);
        requireParameter(scale > 0, "weibull", "a scale above 0", scale);
        return new DdMatrix(grid, Draws.weibull(zeros(grid, rows, cols).view(), shape, scale, seed));
    }

    /** For each probability, the successes in so many trials; NaN for NaN. The seed fixes the matrix on any layout. */
    public static DdMatrix binomial(int trials, DdMatrix probabilities, long seed) {
        double least = probabilities.aggregate(Statistic.MIN, Missing.SKIP);
        double most = probabilities.aggregate(Statistic.MAX, Missing.SKIP);
        requireParameter(trials >= 0, "binomial", "0 or more trials", trials);
        requireParameter(least >= 0 && most <= 1, "binomial", "probabilities from 0 to 1", least < 0 ? least : most);
        return probabilities.named(Draws.binomial(trials, probabilities.view(), seed));
    }

    /** The diagonal matrix with a vector on its diagonal. It takes only the vector's memory. */
    public static DiagonalMatrix diag(DdMatrix vector) {
        return new DiagonalMatrix(vector);
    }

    private static void requireParameter(boolean valid, String distribution, String needs, Number given) {
        if (!valid) {
            throw new TesseraException(distribution + " needs " + needs + ", not " + given + ".");
        }
    }
}
