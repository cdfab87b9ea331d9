package tessera.dmat.kernel;

import java.util.Arrays;
import org.netlib.util.intW;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;

/** The BLAS and LAPACK that only eigenvalue and singular value problems need. No tile here may be transposed. */
public final class SpectralKernels {
    /** LAPACK wants so many columns of workspace for its blocked code. */
    private static final int BLOCK = 32;

    private SpectralKernels() {}

    /**
     * Y ← Y + A X for a small symmetric A, of which only the lower triangle is read. For one column, a call
     * to BLAS would take longer than the arithmetic.
     */
    public static void addSymmetricProduct(Tile a, Tile x, Tile y) {
        if (x.cols() > 1 && !a.isEmpty()) {
            try (var call = Backend.call()) {
                call.blas()
                        .dsymm(
                                "L",
                                "L",
                                y.rows(),
                                y.cols(),
                                1,
                                a.array(),
                                a.offset(),
                                a.stride(),
                                x.array(),
                                x.offset(),
                                x.stride(),
                                1,
                                y.array(),
                                y.offset(),
                                y.stride());
            }
            return;
        }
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

    /** Y ← Y + α X S for a small square S. If that is a single number, a call to BLAS would cost more than it saves. */
    public static Tile addTimesSquare(double alpha, Tile x, Tile square, Tile y) {
        if (square.cols() == 1) {
            return y.add(alpha * square.get(0, 0), x);
        }
        Kernels.multiply(alpha, x, square, 1, y);
        return y;
    }

    /** (x, y) ← (c x + s y, c y − s x) for two columns. */
    public static void rotate(Tile x, Tile y, double c, double s) {
        if (!x.isEmpty()) {
            try (var call = Backend.call()) {
                call.blas().drot(x.rows(), x.array(), x.offset(), 1, y.array(), y.offset(), 1, c, s);
            }
        }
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
        try (var call = Backend.call()) {
            call.lapack()
                    .dsteqr("I", n, values, Arrays.copyOf(offDiagonal, n), pairs.array(), n, new double[2 * n], info);
        }
        requireConverged(info, "eigenvalues");
        pairs.col(n).copyFrom(Tile.column(values));
        return pairs.array();
    }

    /**
     * The unit eigenvector of a symmetric tridiagonal matrix, of a norm near 1, that goes with an accurate eigenvalue, by
     * inverse iteration. It can fail without saying so: check the residual.
     */
    public static double[] tridiagonalEigenvector(double[] diagonal, double[] offDiagonal, double value) {
        int n = diagonal.length;
        double[] vector = new double[n];
        int[] blockOfValue = new int[n];
        int[] blockEnds = new int[n];
        blockOfValue[0] = 1;
        blockEnds[0] = n;
        try (var call = Backend.call()) {
            call.lapack()
                    .dstein(
                            n,
                            diagonal,
                            offDiagonal,
                            1,
                            Arrays.copyOf(new double[] {value}, n),
                            blockOfValue,
                            blockEnds,
                            vector,
                            n,
                            new double[5 * n],
                            new int[n],
                            new int[1],
                            new intW(0));
        }
        return vector;
    }

    // The three methods below take whole matrices of two or more columns, not parts of them.

    /** Overwrites the lower triangle of a symmetric matrix with its tridiagonal form and the reflectors, and returns their τ. */
    public static double[] tridiagonalize(Tile a) {
        int n = a.cols();
        double[] tau = new double[n - 1];
        double[] work = new double[BLOCK * n];
        try (var call = Backend.call()) {
            call.lapack()
                    .dsytrd("L", n, a.array(), n, new double[n], new double[n], tau, work, work.length, new intW(0));
        }
        return tau;
    }

    /** The same for the bidiagonal form of a matrix that is not wide. The τ of the rows follow those of the columns. */
    public static double[] bidiagonalize(Tile a) {
        int m = a.rows();
        int n = a.cols();
        double[] tau = new double[2 * n];
        double[] rowTau = new double[n];
        double[] work = new double[BLOCK * (m + n)];
        try (var call = Backend.call()) {
            call.lapack()
                    .dgebrd(
                            m,
                            n,
                            a.array(),
                            m,
                            new double[n],
                            new double[n],
                            tau,
                            rowTau,
                            work,
                            work.length,
                            new intW(0));
        }
        System.arraycopy(rowTau, 0, tau, n, n);
        return tau;
    }

    /** Overwrites a symmetric matrix, given by its lower triangle, with its eigenvectors, and returns their values, ascending. */
    public static double[] symmetricEigenpairs(Tile a) {
        int n = a.cols();
        double[] values = new double[n];
        double[] work = new double[(2 * n + BLOCK) * n + 1];
        int[] indices = new int[5 * n + 3];
        var info = new intW(0);
        try (var call = Backend.call()) {
            call.lapack().dsyevd("V", "L", n, a.array(), n, values, work, work.length, indices, indices.length, info);
        }
        requireConverged(info, "eigenvalues");
        return values;
    }

    static void requireConverged(intW info, String sought) {
        if (info.val != 0) {
            throw new TesseraException("LAPACK's iteration for the " + sought + " did not converge.");
        }
    }
}
