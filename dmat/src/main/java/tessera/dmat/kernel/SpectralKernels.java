package tessera.dmat.kernel;

import java.util.Arrays;
import org.netlib.util.intW;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;

/** The BLAS and LAPACK that only eigenvalue and singular value problems need. No tile here may be transposed. */
public final class SpectralKernels {
    private SpectralKernels() {}

    /**
     * y ← y + A x for two columns and a small symmetric A, of which only the lower triangle is read. A call to BLAS would
     * take longer than the arithmetic.
     */
    public static void addSymmetricProduct(Tile a, Tile x, Tile y) {
        double[] entries = a.array();
        double[] xs = x.array();
        double[] ys = y.array();
        int order = a.rows();
        for (int j = 0; j < order; j++) {
            int column = a.index(0, j);
            double xj = xs[x.offset() + j];
            double sum = entries[column + j] * xj;
            for (int i = j + 1; i < order; i++) {
                ys[y.offset() + i] += entries[column + i] * xj;
                sum += entries[column + i] * xs[x.offset() + i];
            }
            ys[y.offset() + j] += sum;
        }
    }

    /** (x, y) ← (c x + s y, c y − s x) for two columns. */
    public static void rotate(Tile x, Tile y, double c, double s) {
        if (!x.isEmpty()) {
            Backend.blas().drot(x.rows(), x.array(), x.offset(), 1, y.array(), y.offset(), 1, c, s);
        }
    }

    /** The eigenvalues of a symmetric tridiagonal matrix, descending, by QR iteration. */
    public static double[] tridiagonalEigenvalues(double[] diagonal, double[] offDiagonal) {
        int n = diagonal.length;
        double[] ascending = diagonal.clone();
        var info = new intW(0);
        if (n > 0) {
            Backend.lapack().dsterf(n, ascending, Arrays.copyOf(offDiagonal, n), info);
        }
        requireConverged(info, "eigenvalues");
        double[] values = new double[n];
        Arrays.setAll(values, i -> ascending[n - 1 - i]);
        return values;
    }

    /**
     * The eigenvectors of a small symmetric tridiagonal matrix, not empty, by QR iteration: the array of a tile that has
     * them as its columns, and their eigenvalues as one more.
     */
    public static double[] tridiagonalEigenpairs(double[] diagonal, double[] offDiagonal) {
        int n = diagonal.length;
        double[] values = diagonal.clone();
        Tile pairs = Tile.zeros(n, n + 1);
        var info = new intW(0);
        Backend.lapack()
                .dsteqr("I", n, values, Arrays.copyOf(offDiagonal, n), pairs.array(), n, new double[2 * n], info);
        requireConverged(info, "eigenvalues");
        pairs.col(n).copyFrom(Tile.column(values));
        return pairs.array();
    }

    /**
     * The singular values of a bidiagonal matrix, descending, with even the least to full precision. Where entries span
     * hundreds of digits, LAPACK's dqds can return NaN and report success; its slower QR iteration then takes over.
     */
    public static double[] bidiagonalSingularValues(double[] diagonal, double[] offDiagonal) {
        double[] values = dbdsqr(diagonal, offDiagonal, 0);
        return Arrays.stream(values).allMatch(Double::isFinite) ? values : dbdsqr(diagonal, offDiagonal, 1);
    }

    /** With no columns to rotate, dbdsqr uses dqds; with one of zeros, QR iteration. */
    private static double[] dbdsqr(double[] diagonal, double[] offDiagonal, int columns) {
        int n = diagonal.length;
        double[] values = diagonal.clone();
        var info = new intW(0);
        if (n > 1) {
            double[] zeros = new double[n];
            double[] work = new double[4 * n];
            Backend.lapack()
                    .dbdsqr(
                            "U",
                            n,
                            0,
                            0,
                            columns,
                            values,
                            Arrays.copyOf(offDiagonal, n),
                            zeros,
                            1,
                            zeros,
                            1,
                            zeros,
                            n,
                            work,
                            info);
        }
        requireConverged(info, "singular values");
        return Arrays.stream(values).map(Math::abs).toArray();
    }

    private static void requireConverged(intW info, String sought) {
        if (info.val != 0) {
            throw new TesseraException("LAPACK's iteration for the " + sought + " did not converge.");
        }
    }
}
