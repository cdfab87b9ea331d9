package tessera.dmat.spectral;

import tessera.dmat.factor.Householder;
import tessera.dmat.kernel.Kernels;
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
 */
record DelayedUpdate(View a, View left, View right) {
    /** Wider panels speed up the large product, but by less than their terms slow down each column. */
    private static final int WIDEST_PANEL = 16;

    /** The number of columns to reduce between updates. Each adds two terms. */
    static int width(View a) {
        return PanelRange.width(a, a.cols() / 2, WIDEST_PANEL);
    }

    /** A copy of A to reduce. Its blocks are small, since all ranks wait for the slowest at every column. */
    static View workingCopy(Grid grid, View a) {
        return a.copy(grid.blockCyclic(a.rows(), a.cols(), width(a)));
    }

    /** A with no terms yet, and room for two for each column of a panel. Collective. */
    static DelayedUpdate of(View a) {
        long terms = 2L * width(a);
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

    /** This rank's part of a column of L. */
    Tile leftTerm(int term) {
        return left.local().col(term);
    }

    /** This rank's part of a column of R. */
    Tile rightTerm(int term) {
        return right.local().col(term);
    }

    /** Carries out the subtraction on the first column alone. */
    void updateFirstColumn(int terms) {
        if (a.colAxis().isLocal(0)) {
            Tile weights = right.local().row(0).cols(0, terms).t();
            Kernels.multiply(
                    -1, left.local().cols(0, terms), weights, 1, a.local().col(0));
        }
    }

    /**
     * Reflects the updated first column onto its top by I − τ v vᵀ, leaves v below that and in a new column of L, and
     * returns τ. Collective. Only the column's owners compute v: where the column is mere rounding error, ranks with
     * different BLAS kernels would find quite different ones.
     */
    double reflectFirstColumn(int term, Mover move) {
        int rows = a.local().rows();
        Tile message = move.scratch(rows + 1, 1);
        if (a.colAxis().isLocal(0)) {
            message.set(rows, 0, Householder.reflect(a.cols(0, 1)));
            message.rows(0, rows).copyFrom(a.local().col(0));
        }
        a.across().broadcast(message.slice(), a.colAxis().owner(0));
        leftTerm(term).copyFrom(message.rows(0, rows));
        left.set(0, term, 1);
        return message.get(rows, 0);
    }

    /** Subtracts this rank's share of R Lᵀ v from y; the shares are still to be summed down the grid columns. */
    void subtractTerms(int terms, Tile v, Tile y, Mover move) {
        Tile weights = move.scratch(terms, 1);
        Kernels.multiply(1, left.local().cols(0, terms).t(), v, 0, weights);
        Kernels.multiply(-1, right.local().cols(0, terms), weights, 1, y);
    }
}
