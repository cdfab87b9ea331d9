package tessera.dmat.index;

import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Layout;
import tessera.grid.Team;

/**
 * Gives the entries of a matrix another shape, by way of one long column. A rank that holds a range of whole
 * columns holds a range of that column too, in the same array. All methods are collective.
 */
public final class Reshaping {
    /** With fewer columns for each rank, whole ones would be distributed too unevenly, and they move one at a time. */
    private static final int FEW_COLUMNS = 4;

    private Reshaping() {}

    /** Fills {@code target} column by column with the first entries of {@code source}, read column by column. */
    public static View byColumns(View source, View target) {
        if (target.isEmpty()) {
            return target;
        }
        View flat = (source.cols() == 1 ? source : flatten(source)).rows(0, target.rows() * target.cols());
        if (hasFewColumns(target)) {
            for (long j = 0; j < target.cols(); j++) {
                target.cols(j, j + 1).copyFrom(flat.rows(j * target.rows(), (j + 1) * target.rows()));
            }
            return target;
        }
        View columns = View.zeros(wholeColumns(target));
        asOneColumn(columns).copyFrom(flat);
        return target.copyFrom(columns);
    }

    /** A copy as one column, of which each rank in turn has a range. The ranges depend on the shape alone. */
    static View flatten(View a) {
        if (!hasFewColumns(a)) {
            return asOneColumn(a.copy(wholeColumns(a)));
        }
        View flat = View.zeros(Layouts.wholeRows(Axis.balanced(everyone(a), a.rows() * a.cols()), 1));
        for (long j = 0; j < a.cols(); j++) {
            flat.rows(j * a.rows(), (j + 1) * a.rows()).copyFrom(a.cols(j, j + 1));
        }
        return flat;
    }

    /** The layout of a column with a range on each rank, given the length of this rank's. */
    static Layout stackedLayout(View like, long mine) {
        return Layouts.wholeRows(Axis.contiguous(everyone(like), like.world().allgather(mine)), 1);
    }

    private static View asOneColumn(View columns) {
        int mine = columns.local().rows() * columns.local().cols();
        return new View(stackedLayout(columns, mine), Tile.on(columns.local().array(), mine, 1));
    }

    private static boolean hasFewColumns(View a) {
        return a.cols() < (long) FEW_COLUMNS * a.world().size();
    }

    private static Layout wholeColumns(View a) {
        return new Layout(a.rowAxis().whole(), Axis.balanced(everyone(a), a.cols()));
    }

    private static Team everyone(View a) {
        return a.rowAxis().team().alone().across();
    }
}
