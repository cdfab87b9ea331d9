package tessera.dmat.spectral;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.dmat.entry.Norms;
import tessera.dmat.entry.RandomMatrices;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.SchurKernels;
import tessera.dmat.local.Tile;
import tessera.dmat.product.Summa;
import tessera.dmat.spectral.SmallEigenproblem.Value;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.Mover;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/**
 * The k eigenpairs of largest modulus by Arnoldi's method with Krylov-Schur restarts (Stewart, 2001). It keeps A Q = Q₊
 * H, where Q₊ is an orthonormal Q with one more block of columns. A block has k columns, since a Krylov space holds no
 * more copies of a repeated eigenvalue than that. A is only multiplied, and Q is distributed by rows.
 */
final class BlockArnoldi {
    /** Approximate eigenvalues in the order of a {@link SmallEigenproblem}, and the parts of the first k vectors. */
    record RitzPairs(List<Value> values, View vectors) {}

    /** A residual has converged at this share of the Frobenius norm. */
    private static final double TOLERANCE = 0x1p-50;

    /** All values must have converged until so many have been found that are clearly smaller than the first k. */
    private static final int GUARDS = 4;

    /** The search ends after so many restarts that do not halve the worst residual. */
    private static final int PATIENCE = 30;

    /** A column this short is nothing beside a matrix that is scaled to entries near 1. */
    private static final double NEGLIGIBLE = 0x1p-100;

    private final Communicator world;
    private final View a;
    private final double scale;
    private final int block;
    private final View q;
    private final Tile h;
    private final Mover move = new Mover();

    /** The number of columns of Q. */
    private int size;

    private long seed;

    /** For a multiple of A that has entries near 1, and vectors along an axis. Collective. */
    BlockArnoldi(View a, double scale, int count, Axis rows, long seed) {
        world = a.world();
        this.a = a;
        this.scale = scale;
        this.seed = seed;
        block = count;
        int columns = (int) columns(count);
        q = View.zeros(Layouts.wholeRows(rows, columns));
        h = Tile.zeros(columns, columns - block);
    }

    /** The most columns that Q₊ has in a search for so many values. */
    static long columns(int count) {
        return 8L * count + 160;
    }

    /** The columns of Q₊ at the first look. An easy problem is solved before the basis has grown to its full size. */
    static int firstColumns(int count) {
        return 4 * count + 16;
    }

    /** Empty if the iteration does not converge, or would need more than so many columns. Collective. */
    Optional<RitzPairs> solve(long most) {
        double tolerance = TOLERANCE * scale * Norms.frobenius(a);
        for (int j = 0; j < block; j++) {
            draw(j);
        }
        double best = Double.POSITIVE_INFINITY;
        int idle = 0;
        for (int limit = firstColumns(block); idle < PATIENCE && limit <= most; limit = Math.min(h.cols(), 2 * limit)) {
            while (size + block <= limit) {
                extend();
            }
            restart();
            var projected = SmallEigenproblem.solve(world, h.part(0, size, 0, size), /* balance= */ false);
            double worst = world.decideOnRoot(() -> worstResidual(projected));
            if (worst <= tolerance) {
                View vectors = View.zeros(Layouts.wholeRows(q.rowAxis(), 2L * block));
                Kernels.multiply(1, q.local().cols(0, size), projected.vectors(block), 0, vectors.local());
                return Optional.of(new RitzPairs(projected.values(), vectors));
            }
            idle = worst < best / 2 ? 0 : idle + 1;
            best = idle == 0 ? worst : best;
        }
        return Optional.empty();
    }

    /** Multiplies the last block by A, which gives the next. */
    private void extend() {
        View next = q.cols(size + block, size + 2L * block);
        next.local().fill(0);
        Summa.add(scale, a, q.cols(size, size + block), next, move);
        Norms.requireNoOverflow(next);
        for (int j = size; j < size + block; j++) {
            if (!orthonormalize(j + block, h.col(j))) {
                draw(j + block);
            }
        }
        size += block;
    }

    /** Puts a random direction in a column. */
    private void draw(int j) {
        do {
            RandomMatrices.uniform(q.cols(j, j + 1L), seed++, "Arnoldi").local().update(x -> x - 0.5);
        } while (!orthonormalize(j, Tile.zeros(j + 1, 1)));
    }

    /** Gram-Schmidt, twice, which adds up its coefficients. False if the column is in the span of those before it. */
    private boolean orthonormalize(int j, Tile coefficients) {
        Tile earlier = q.local().cols(0, j);
        Tile column = q.local().col(j);
        Tile inner = Tile.zeros(j, 1);
        for (int pass = 0; pass < 2; pass++) {
            Kernels.multiply(1, earlier.t(), column, 0, inner);
            Replicated.reduce(q.rowAxis(), inner.slice(), Op.SUM);
            Kernels.multiply(-1, earlier, inner, 1, column);
            coefficients.rows(0, j).add(inner);
        }
        Tile square = Kernels.product(column.t(), column);
        Replicated.reduce(q.rowAxis(), square.slice(), Op.SUM);
        double norm = Math.sqrt(square.get(0, 0));
        if (norm * norm <= inner.fold(NEGLIGIBLE * NEGLIGIBLE, (sum, x) -> sum + x * x)) {
            return false;
        }
        coefficients.set(j, 0, norm);
        column.scale(1 / norm);
        return true;
    }

    /** Shrinks Q to the half of its span that goes with the largest Ritz values. */
    private void restart() {
        double[] entries = world.decideOnRoot(() -> SchurKernels.dominantSubspace(h.part(0, size, 0, size), size / 2));
        int kept = entries.length / size;
        Tile z = Tile.on(Arrays.copyOf(entries, entries.length + size), size, kept);
        Tile hz = Kernels.product(h.part(0, size + block, 0, size), z);
        h.fill(0);
        Kernels.multiply(1, z.t(), hz.rows(0, size), 0, h.part(0, kept, 0, kept));
        h.part(kept, kept + block, 0, kept).copyFrom(hz.rows(size, size + block));
        q.local().cols(0, kept).copyFrom(Kernels.product(q.local().cols(0, size), z));
        q.local().cols(kept, kept + block).copyFrom(q.local().cols(size, size + block));
        size = kept;
    }

    /** The largest residual of the first k pairs, and of those just after them that might yet overtake one. */
    private double worstResidual(SmallEigenproblem projected) {
        Tile residuals = Kernels.product(h.part(size, size + block, 0, size), projected.vectors(size));
        double least = SmallEigenproblem.TIE * projected.values().get(block - 1).modulus();
        double worst = 0;
        for (int j = 0, guards = 0; j < size && guards < GUARDS; j++) {
            double residual = Math.hypot(Kernels.norm(residuals.col(j)), Kernels.norm(residuals.col(size + j)));
            if (j < block || projected.values().get(j).modulus() + residual >= least) {
                worst = Math.max(worst, residual);
            } else {
                guards++;
            }
        }
        return worst;
    }
}
