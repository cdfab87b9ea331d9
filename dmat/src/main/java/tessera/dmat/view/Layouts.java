package tessera.dmat.view;

import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** Chooses the layouts of results and of working copies. Nothing here communicates. */
public final class Layouts {
    private static final double TOLERABLE_IMBALANCE = 1.05;

    private Layouts() {}

    /** Whole rows of {@code cols} entries, distributed along an axis. */
    public static Layout wholeRows(Axis rows, long cols) {
        return new Layout(rows, Axis.balanced(rows.team().alone(), cols));
    }

    /**
     * The default layout of a shape. If that is by whole rows or columns and so is A, it keeps A's where it has as
     * many.
     */
    public static Layout alignedWith(Grid grid, View a, long rows, long cols) {
        Layout usual = grid.layout(rows, cols);
        if (rows == a.rows() && usual.cols().isWhole() && a.colAxis().isWhole()) {
            return new Layout(a.rowAxis(), usual.cols());
        }
        if (cols == a.cols() && usual.rows().isWhole() && a.rowAxis().isWhole()) {
            return new Layout(usual.rows(), a.colAxis());
        }
        return usual;
    }

    /**
     * For a copy of a part of A. A part that is tall or wide stays where it is, if its whole rows or columns are spread
     * about as evenly as they would be anew.
     */
    public static Layout ofPart(Grid grid, View a, View part) {
        Layout usual = alignedWith(grid, a, part.rows(), part.cols());
        View tall = part.rows() >= part.cols() ? part : part.t();
        boolean stays = grid.isTall(tall.rows(), tall.cols())
                && tall.colAxis().isWhole()
                && !tall.rowAxis().hasOneOwner()
                && part.layout().largestPart() <= TOLERABLE_IMBALANCE * usual.largestPart();
        return stays ? part.layout() : usual;
    }

    /** For the transpose of A. Nothing need move if A is tall or wide, and distributed by whole rows or columns. */
    public static Layout ofTranspose(Grid grid, View a) {
        boolean oneDimensional = a.rowAxis().isWhole() || a.colAxis().isWhole();
        boolean tallOrWide = grid.isTall(Math.max(a.rows(), a.cols()), Math.min(a.rows(), a.cols()));
        return oneDimensional && tallOrWide ? a.layout().t() : grid.layout(a.cols(), a.rows());
    }
}
