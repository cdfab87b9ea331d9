package tessera.dmat.spectral;

import tessera.dmat.factor.Householder;
import tessera.dmat.kernel.BulgeBlock;
import tessera.dmat.kernel.CompactQr;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * The matrix A − L Rᵀ, with the subtraction put off until a panel of reflectors is complete and it can be one large
 * product (Dongarra, Hammarling and Sorensen, 1989). A rank holds the rows of L for its rows of A, and the rows of R
 * for its columns. Each reflector adds terms, which are columns of L and R; methods take the number of terms so far.
 *
 * <p>A reduction to a band with b diagonals beside the main one reflects b columns at a time. With b = 1 it needs no
 * second stage, but half of its work is in products with vectors, and every column costs several collectives.
 */
record DelayedUpdate(View a, View left, View right) {
    /** Wider panels speed up the large product, but by less than their terms slow down each column. */
    private static final int WIDEST_PANEL = 16;

    /** Wider bands speed up the first stage, but by less than they slow down the second. */
    private static final int WIDEST_BAND = 32;

    /** So few ranks spend little on collectives: they gain nothing by sharing out a panel, or by two stages if A is small. */
    private static final int FEW_RANKS = 2;

    /** Below this order, a matrix stays in cache through one stage. */
    private static final int SMALL = 640;

    /**
     * The bandwidth to which to reduce A first, if so many vectors are wanted. Two stages are faster than one, but each
     * vector has to be transformed back through both.
     */
    static int bandwidth(View a, long vectors) {
        boolean small = a.cols() < (a.world().size() <= FEW_RANKS ? SMALL : 2 * BulgeBlock.UNROLLED);
        return small || !areFew(vectors, a.cols())
                ? 1
                : PanelRange.width(a, a.cols() / 2, WIDEST_BAND) / BulgeBlock.UNROLLED * BulgeBlock.UNROLLED;
    }

    /** Whether it is faster to find so many of n vectors by themselves than to pick them from all. */
    static boolean areFew(long vectors, long n) {
        return 2 * vectors <= n;
    }

    /** The number of columns to reduce between updates. Each adds two terms. */
    static int width(View a, int bandwidth) {
        return bandwidth > 1 ? bandwidth : PanelRange.width(a, a.cols() / 2, WIDEST_PANEL);
    }

    /** A copy of A to reduce. Unless it is one block, its blocks are small, since all ranks wait for the slowest at every step. */
    static View workingCopy(Grid grid, View a, long vectors) {
        int block = OneBlockSpectra.fitsBlock(grid, a) ? grid.blockSize() : width(a, bandwidth(a, vectors));
        return a.copy(grid.blockCyclic(a.rows(), a.cols(), block));
    }

    /** A with no terms yet, and room for two for each column of a panel. Collective. */
    static DelayedUpdate of(View a, int bandwidth) {
        long terms = 2L * width(a, bandwidth);
        return new DelayedUpdate(
                a,
                View.zeros(Layouts.wholeRows(a.rowAxis(), terms)),
                View.zeros(Layouts.wholeRows(a.colAxis(), terms)));
    }

    DelayedUpdate t() {
        return new DelayedUpdate(a.t(), /* left= */ right, /* right= */ left);
    }

    /** The part from a row down and from a column on. */
    DelayedUpdate from(long row, long col) {
        return new DelayedUpdate(a.rowsFrom(row).colsFrom(col), left.rowsFrom(row), right.rowsFrom(col));
    }

    /** This rank's part of some columns of L. */
    Tile leftTerms(int first, int count) {
        return left.local().cols(first, first + count);
    }

    /** This rank's part of some columns of R. */
    Tile rightTerms(int first, int count) {
        return right.local().cols(first, first + count);
    }

    /** Carries out the subtraction on the first columns alone. */
    void updateFirstColumns(int count, int terms) {
        int mine = a.colAxis().local(count);
        Kernels.multiply(
                -1,
                leftTerms(0, terms),
                rightTerms(0, terms).rows(0, mine).t(),
                1,
                a.local().cols(0, mine));
    }

    /**
     * Reflects the updated first columns onto a triangle by I − V T Vᵀ, leaves V below that and in new columns of L,
     * and returns T. Collective. Each entry of V is computed by one rank: where the columns are mere rounding error,
     * ranks with different BLAS kernels would find quite different ones.
     */
    Tile reflectFirstColumns(int count, int terms, Mover move) {
        View panel = a.cols(0, count);
        View v = left.cols(terms, terms + count);
        Tile t = move.scratch(count, count);
        if (count == 1 || (a.rowAxis().isWhole() && a.world().size() <= FEW_RANKS)) {
            reflectInPlace(panel, v.local(), t, move);
        } else {
            move.store(TsqrPanel.factor(panel, t, move), v);
            move.store(v, panel);
        }
        v.keep(Triangle.UNIT_LOWER);
        return t;
    }

    /** The owners of one column, or of whole ones, reflect them and send the result along the grid rows. */
    private void reflectInPlace(View panel, Tile v, Tile t, Mover move) {
        Tile message = move.scratch(t.rows() + v.rows(), t.cols());
        Tile scalars = message.rows(0, t.rows());
        Tile vectors = message.rows(t.rows(), message.rows());
        if (a.colAxis().isLocal(0)) {
            if (t.cols() == 1) {
                scalars.fill(Householder.reflect(panel));
                vectors.copyFrom(panel.local());
            } else {
                scalars.copyFrom(CompactQr.of(vectors.copyFrom(panel.local())).t());
                panel.local().copyFrom(vectors);
            }
        }
        a.across().broadcast(message.slice(), a.colAxis().owner(0));
        t.copyFrom(scalars);
        v.copyFrom(vectors);
    }

    /** Subtracts this rank's share of R Lᵀ V from Y; the shares are still to be summed down the grid columns. */
    void subtractTerms(int terms, Tile v, Tile y, Mover move) {
        Tile weights = move.scratch(terms, v.cols());
        Kernels.multiply(1, leftTerms(0, terms).t(), v, 0, weights);
        Kernels.multiply(-1, rightTerms(0, terms), weights, 1, y);
    }

    /** Notes the τ of some reflectors, which are the diagonal of their T, from an index on and as far as there is room. */
    static void keepScalars(Tile t, double[] tau, int first) {
        for (int k = 0; k < Math.min(t.cols(), tau.length - first); k++) {
            tau[first + k] = t.get(k, k);
        }
    }
}
