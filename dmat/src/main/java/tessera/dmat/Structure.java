package tessera.dmat;

import tessera.dmat.local.Tile;
import tessera.dmat.view.Margins;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** A {@link DdMatrix}'s operations that select and rearrange entries. */
abstract class Structure extends Reductions {
    Structure(Grid grid, View view) {
        super(grid, view);
    }

    /** The transpose. Nothing moves if this matrix is tall or wide. Products can do without it: see {@code crossprod}. */
    public DdMatrix transpose() {
        boolean oneDimensional = view.rowAxis().isWhole() || view.colAxis().isWhole();
        boolean lopsided = grid.isTall(Math.max(getNumRows(), getNumCols()), Math.min(getNumRows(), getNumCols()));
        return wrap(view.t().copy(oneDimensional && lopsided ? layout().t() : grid.layout(getNumCols(), getNumRows())));
    }

    /** This matrix with the columns of others after its own. */
    public DdMatrix cbind(DdMatrix... others) {
        long cols = getNumCols();
        for (DdMatrix other : others) {
            require(getNumRows() == other.getNumRows(), "cbind", other, "matrices with the same number of rows");
            cols += other.getNumCols();
        }
        View result = zeros(getNumRows(), cols);
        long next = result.cols(0, getNumCols()).copyFrom(view).cols();
        for (DdMatrix other : others) {
            next += result.cols(next, next + other.getNumCols())
                    .copyFrom(other.view)
                    .cols();
        }
        return wrap(result);
    }

    /** The diagonal, as a column. */
    public DdMatrix diag() {
        View diagonal = View.replicated(Tile.column(Margins.diagonal(view)), view);
        return wrap(diagonal.copy(grid.layout(diagonal.rows(), 1)));
    }
}
