package tessera.dmat.index;

import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.Mover;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;
import tessera.grid.Team;

/**
 * Gives the entries of a matrix another shape, by way of one long column. A rank that holds whole columns
 * holds ranges of that column too, in the same array. All methods are collective.
 */
public final class Reshaping {
    /** With fewer columns for each rank, whole ones would be distributed too unevenly, and they move one at a time. */
    private static final int FEW_COLUMNS = 4;

    /** Columns move one at a time too if each message then has so many entries. That saves a copy of the matrix. */
    private static final int LONG_MESSAGE = 1 << 12;

    private Reshaping() {}

    /** Fills {@code target} column by column with the first entries of {@code source}, read column by column. */
    public static View byColumns(View source, View target) {
        if (target.isEmpty()) {
            return target;
        }
        View from = movesByColumn(source)
                ? source
                : asOneColumn(isOneColumnAlready(source) ? source : source.copy(wholeColumns(source)));
        if (movesByColumn(target)) {
            return copyRanges(from, target);
        }
        if (isOneColumnAlready(target)) {
            copyRanges(from, asOneColumn(target));
            return target;
        }
        View columns = View.zeros(wholeColumns(target));
        copyRanges(from, asOneColumn(columns));
        return target.copyFrom(columns);
    }

    /** A copy as one column. If ranks hold whole columns, every entry stays on its rank. */
    public static View toColumn(Grid grid, View a) {
        return a.rowAxis().isWhole() && !a.isEmpty() && !hasFewColumns(a)
                ? asOneColumn(a.copy())
                : byColumns(a, View.zeros(Layouts.alignedWith(grid, a, a.rows() * a.cols(), 1)));
    }

    /** A copy as one column, of which each rank in turn has a range. The ranges depend on the shape alone. */
    static View flatten(View a) {
        return a.isEmpty() || hasFewColumns(a)
                ? copyRanges(a, View.zeros(Layouts.wholeRows(Axis.balanced(everyone(a), a.rows() * a.cols()), 1)))
                : asOneColumn(a.copy(rangesOfColumns(a)));
    }

    /** The layout of a column with a range on each rank, given the length of this rank's. */
    static Layout stackedLayout(View like, long mine) {
        return Layouts.wholeRows(Axis.contiguous(everyone(like), like.world().allgather(mine)), 1);
    }

    /** Copies in the longest ranges that lie within one column of each, and returns the target. */
    private static View copyRanges(View source, View target) {
        var mover = new Mover();
        for (long at = 0, length; at < target.rows() * target.cols(); at += length) {
            length = Math.min(source.rows() - at % source.rows(), target.rows() - at % target.rows());
            mover.store(range(source, at, length), range(target, at, length));
        }
        return target;
    }

    private static View range(View a, long first, long length) {
        return a.part(first % a.rows(), first % a.rows() + length, first / a.rows(), first / a.rows() + 1);
    }

    private static View asOneColumn(View columns) {
        Tile local = columns.local();
        int length = local.rows() * local.cols();
        return new View(
                Layouts.wholeRows(columns.colAxis().stretch(columns.rows()), 1),
                Tile.over(local.array(), local.offset(), length, 1, length));
    }

    private static boolean isOneColumnAlready(View a) {
        return a.rowAxis().isWhole()
                && !a.local().isTransposed()
                && a.world().all(a.local().stride() == a.local().rows());
    }

    private static boolean movesByColumn(View a) {
        int ranks = a.world().size();
        boolean longAndSplit =
                a.rows() / ranks / ranks >= LONG_MESSAGE && !a.rowAxis().isWhole();
        return hasFewColumns(a) || (longAndSplit && !a.local().isTransposed());
    }

    private static boolean hasFewColumns(View a) {
        return a.cols() < (long) FEW_COLUMNS * a.world().size();
    }

    private static Layout wholeColumns(View a) {
        return a.rowAxis().isWhole() ? a.layout() : rangesOfColumns(a);
    }

    private static Layout rangesOfColumns(View a) {
        return new Layout(a.rowAxis().whole(), Axis.balanced(everyone(a), a.cols()));
    }

    private static Team everyone(View a) {
        return a.rowAxis().team().alone().across();
    }
}
