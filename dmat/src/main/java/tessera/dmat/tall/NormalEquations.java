package tessera.dmat.tall;

import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;

/**
 * Least squares by Cholesky of AᵀA and iterative refinement, at half the arithmetic of TSQR and all of it in large
 * products. Alone, the normal equations would lose a factor κ²ε for a condition number κ. Each correction from the true
 * residual multiplies that error by κ²ε again, down to the error of QR (Björck, Numerical Methods for Least Squares
 * Problems, 1996). So the method is used only where κ² is proved small; rank 0 decides that, and makes every solution.
 */
public final class NormalEquations {
    /** Bounds on κ², with the columns brought to one length, up to which one correction is enough, and two are. */
    private static final double ONE_CORRECTION = 1e6;

    private static final double TWO_CORRECTIONS = 1e9;

    /** One row in this many is tried first, so that an ill-conditioned problem wastes little work. */
    private static final int SAMPLE = 16;

    /** Between this sum of squares and its inverse, no product of a column and a residual overflows or underflows. */
    private static final double LARGEST_SQUARES = 0x1p600;

    private final Communicator world;
    private final Tile a;
    private final Tile b;
    private final int cols;

    /** This rank's share of the crossproduct of [A B], in the lower triangle. */
    private final Tile share;

    /** On rank 0, the sum of the shares, with the Cholesky factor in place of AᵀA. */
    private final Tile total;

    private NormalEquations(Communicator world, Tile a, Tile b) {
        this.world = world;
        this.a = a;
        this.b = b;
        cols = a.cols();
        share = Tile.zeros(cols + b.cols(), cols + b.cols());
        total = Tile.zeros(share.rows(), share.cols());
    }

    /**
     * The X that minimizes ‖B − A X‖, on every rank, given this rank's rows. It is empty unless A is well conditioned,
     * and A and B are finite and of moderate size. Collective.
     */
    public static Optional<TallFit> solve(Communicator world, Tile a, Tile b) {
        double flops = (double) a.rows() * a.cols() * (a.cols() + 6 * b.cols()) * world.size();
        return world.measure("normal equations", flops, () -> new NormalEquations(world, a, b).solve());
    }

    private Optional<TallFit> solve() {
        int sample = a.rows() / SAMPLE;
        addRows(0, sample);
        double condition = factor();
        if (condition <= TWO_CORRECTIONS) {
            addRows(sample, a.rows());
            condition = factor();
        }
        if (condition > TWO_CORRECTIONS) {
            return Optional.empty();
        }
        Tile x = substitute(total.part(cols, total.rows(), 0, cols).t().copy());
        for (int left = condition <= ONE_CORRECTION ? 1 : 2; left > 0; left--) {
            x.add(substitute(gradient(x)));
        }
        int[] all = IntStream.range(0, cols).toArray();
        return Optional.of(TallFit.withRootsFactor(world, all, x, lower().t(), Math.sqrt(condition / cols)));
    }

    private void addRows(int from, int to) {
        int all = share.rows();
        for (int top = from, height = RowBlocks.height(all); top < to; top += Math.min(height, to - top)) {
            int bottom = top + Math.min(height, to - top);
            Tile rows = a.rows(top, bottom);
            Tile sides = b.rows(top, bottom);
            Kernels.multiplySymmetric(1, rows.t(), 1, share.part(0, cols, 0, cols));
            Kernels.multiply(1, sides.t(), rows, 1, share.part(cols, all, 0, cols));
            Kernels.multiplySymmetric(1, sides.t(), 1, share.part(cols, all, cols, all));
        }
    }

    /** Factors AᵀA for the rows so far, and returns a bound on κ², which is infinite if the method is unsafe. */
    private double factor() {
        world.reduce(total.copyFrom(share).slice(), Op.SUM, 0);
        return world.decideOnRoot(this::factorTotal);
    }

    /** With a unit diagonal, the largest eigenvalue of AᵀA is at most the order, and that of its inverse the trace. */
    private double factorTotal() {
        Tile inverse = Tile.zeros(cols, cols);
        for (int j = 0; j < total.cols(); j++) {
            double squares = total.get(j, j);
            boolean moderate = squares < LARGEST_SQUARES && squares > 1 / LARGEST_SQUARES;
            if (!moderate) {
                return Double.POSITIVE_INFINITY;
            }
            if (j < cols) {
                inverse.set(j, j, Math.sqrt(squares));
            }
        }
        if (Kernels.cholesky(lower()) < cols) {
            return Double.POSITIVE_INFINITY;
        }
        Kernels.solveTriangular(Triangle.LOWER, lower(), inverse);
        double trace = inverse.fold(0, (sum, entry) -> sum + entry * entry);
        return Double.isNaN(trace) ? Double.POSITIVE_INFINITY : cols * trace;
    }

    private Tile lower() {
        return total.part(0, cols, 0, cols);
    }

    /** Aᵀ (B − A X) on rank 0, in one pass over A. */
    private Tile gradient(Tile x) {
        Tile gradient = Tile.zeros(cols, b.cols());
        Tile buffer = Tile.zeros(Math.min(a.rows(), RowBlocks.height(share.cols())), b.cols());
        for (int top = 0; top < a.rows(); top += Math.min(buffer.rows(), a.rows() - top)) {
            int height = Math.min(buffer.rows(), a.rows() - top);
            Tile rows = a.rows(top, top + height);
            Tile residual = buffer.rows(0, height).copyFrom(b.rows(top, top + height));
            Kernels.multiply(-1, rows, x, 1, residual);
            Kernels.multiply(1, rows.t(), residual, 1, gradient);
        }
        world.reduce(gradient.slice(), Op.SUM, 0);
        return gradient;
    }

    /** Overwrites Y, on every rank, with (AᵀA)⁻¹ times rank 0's. */
    private Tile substitute(Tile y) {
        if (world.rank() == 0) {
            Kernels.solveTriangular(Triangle.LOWER, lower(), y);
            Kernels.solveTriangular(Triangle.UPPER, lower().t(), y);
        }
        world.broadcast(y.slice(), 0);
        return y;
    }
}
