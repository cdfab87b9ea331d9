package tessera.dmat.entry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongToIntFunction;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;

/** Norms of matrices without copies. They neither overflow nor underflow needlessly, and spread NaN. All are collective. */
public final class Norms {
    /** A column shorter than this is not worth a call of the BLAS. */
    private static final int SHORT = 128;

    /** With fewer rows than this, the BLAS is faster along the rows, for all their gaps. */
    private static final int FEW_ROWS = 8;

    /** The length of the pieces into which contiguous entries are cut for the BLAS. */
    private static final int PIECE = 1 << 13;

    private Norms() {}

    public static double frobenius(View a) {
        List<Tile> pieces = pieces(a.local());
        double[] norms = new double[pieces.size()];
        Arrays.setAll(norms, k -> Kernels.norm(pieces.get(k)));
        double mine = Kernels.norm(Tile.column(norms));
        return a.world().combine(new double[] {mine}, Norms::hypot)[0];
    }

    /** The largest magnitude of an entry. */
    public static double max(View a) {
        return a.world().allreduce(a.local().fold(0, (max, x) -> Math.max(max, Math.abs(x))), Op.MAX);
    }

    /** The largest sum of magnitudes in a column. */
    public static double one(View a) {
        double[] sums = localAbsoluteSums(a);
        return a.across().allreduce(Tile.column(sums).fold(0, Math::max), Op.MAX);
    }

    /** The sum of magnitudes in each column, on every rank. */
    public static double[] absoluteColumnSums(View a) {
        return Replicated.gather(a.colAxis(), localAbsoluteSums(a));
    }

    /** The Euclidean norm of each column, on every rank. */
    public static double[] ofColumns(View a) {
        return Replicated.gather(a.colAxis(), a.down().combine(columnNorms(a.local()), Norms::hypot));
    }

    /** |A| |x|, where x and the product are on every rank. */
    public static double[] absoluteProduct(View a, double[] x) {
        return absoluteProduct(a, x, _ -> 0, _ -> a.local().rows());
    }

    /** The same for a part of A, given as the range of this rank's rows that belongs to it in each global column. */
    public static double[] absoluteProduct(View a, double[] x, LongToIntFunction from, LongToIntFunction to) {
        Tile local = a.local();
        double[] sums = new double[local.rows()];
        for (int j = 0; j < local.cols(); j++) {
            long col = a.colAxis().global(j);
            for (int i = from.applyAsInt(col), end = to.applyAsInt(col); i < end; i++) {
                sums[i] += Math.abs(local.get(i, j) * x[(int) col]);
            }
        }
        return Replicated.sumOfRowShares(a, sums);
    }

    /** Whether no entry is NaN or infinite. */
    public static boolean isFinite(View a) {
        boolean finite = true;
        for (Tile piece : pieces(a.local())) {
            finite = finite
                    && (Double.isFinite(Kernels.dot(piece, piece)) || piece.fold(0, (sum, x) -> sum + 0 * x) == 0);
        }
        return Replicated.all(a, finite);
    }

    /** Whether an entry is NaN, as a sum of squares then is, and only then. Not collective. */
    public static boolean hasNaN(Tile a) {
        for (Tile piece : pieces(a)) {
            if (Double.isNaN(Kernels.dot(piece, piece))) {
                return true;
            }
        }
        return false;
    }

    /** Returns something that was computed from finite numbers, or throws if it is not finite. */
    public static View requireNoOverflow(View result) {
        if (!isFinite(result)) {
            throw overflow();
        }
        return result;
    }

    public static TesseraException overflow() {
        return new TesseraException(
                "The matrix's 2-norm is near or beyond the largest double, 1.8e308. Scale the matrix down first.");
    }

    private static double[] localAbsoluteSums(View a) {
        Tile local = a.local();
        double[] sums = new double[local.cols()];
        if (local.isTransposed()) {
            double[] row = new double[sums.length];
            for (int i = 0; i < local.rows(); i++) {
                Tile.column(row).t().copyFrom(local.row(i));
                addMagnitudes(sums, row);
            }
        } else {
            for (int j = 0; j < sums.length; j++) {
                sums[j] = local.rows() < SHORT ? absoluteSum(local, j) : Kernels.absoluteSum(local.col(j));
            }
        }
        a.down().allreduce(sums, Op.SUM);
        return sums;
    }

    /** On whole arrays, the compiler vectorizes this loop. */
    private static void addMagnitudes(double[] sums, double[] terms) {
        for (int k = 0; k < sums.length; k++) {
            sums[k] += Math.abs(terms[k]);
        }
    }

    private static double absoluteSum(Tile a, int j) {
        double[] entries = a.array();
        double sum = 0;
        for (int at = a.index(0, j), end = at + a.rows(); at < end; at++) {
            sum += Math.abs(entries[at]);
        }
        return sum;
    }

    /** Columns that between them have each entry once, and are as long as the tile allows. */
    private static List<Tile> pieces(Tile tile) {
        Tile stored = tile.isTransposed() ? tile.t() : tile;
        List<Tile> pieces = new ArrayList<>();
        if (stored.stride() == stored.rows()) {
            int end = stored.offset() + stored.rows() * stored.cols();
            for (int from = stored.offset(), to; from < end; from = to) {
                to = from + Math.min(PIECE, end - from);
                pieces.add(Tile.column(stored.array()).rows(from, to));
            }
        } else {
            Tile upright = stored.rows() < FEW_ROWS && stored.cols() > FEW_ROWS ? stored.t() : stored;
            for (int j = 0; j < upright.cols(); j++) {
                pieces.add(upright.col(j));
            }
        }
        return pieces;
    }

    private static double[] columnNorms(Tile tile) {
        double[] norms = new double[tile.cols()];
        Arrays.setAll(norms, j -> Kernels.norm(tile.col(j)));
        return norms;
    }

    private static double[] hypot(double[] a, double[] b) {
        // Math.hypot lets an infinity hide a NaN.
        Arrays.setAll(a, j -> Double.isNaN(a[j] + b[j]) ? Double.NaN : Math.hypot(a[j], b[j]));
        return a;
    }
}
