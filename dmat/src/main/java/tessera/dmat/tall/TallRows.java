package tessera.dmat.tall;

import java.util.function.Consumer;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** A tall matrix, dealt by whole rows so that it can be read a block at a time. */
public record TallRows(View rows) {
    /** A is copied only if it is dealt in another way. Collective. */
    public static TallRows of(Grid grid, View a) {
        return new TallRows(a.in(layout(grid, a)));
    }

    /** Whether a matrix is tall, and dealt by whole rows already. */
    public static boolean holds(Grid grid, View a) {
        return a.colAxis().isWhole() && grid.isTall(a.rows(), a.cols());
    }

    /** Whether A X = B is tall. Right-hand sides count as further columns, which is wasteful if they are many. */
    public static boolean suitsSystem(Grid grid, View a, View b) {
        return b.cols() <= a.cols() && grid.isTall(a.rows(), a.cols() + b.cols());
    }

    public static Layout layout(Grid grid, View a) {
        return a.colAxis().isWhole() ? a.layout() : grid.byRows(a.rows(), a.cols());
    }

    public RowBlocks blocks() {
        return RowBlocks.of(rows.world(), rows.local());
    }

    /**
     * The R, on every rank, of this matrix with a change made to each block of rows. It has the singular values and the
     * right singular vectors of that matrix. Collective.
     */
    public View triangle(Consumer<Tile> change) {
        var tsqr = new Tsqr((int) rows.cols());
        blocks().forEachBlock((_, block) -> {
            change.accept(block);
            tsqr.add(block);
        });
        return View.replicated(tsqr.finish(rows.world()), rows);
    }

    /** The rows of B that go with this rank's rows. B is copied only if it is dealt in another way. Collective. */
    public View beside(View b) {
        return b.in(new Layout(rows.rowAxis(), b.colAxis().whole()));
    }

    /** The R of (A B), on every rank: beside the R of A stands Qᵀ B. Collective. */
    public View triangleBeside(View b) {
        return View.replicated(
                Tsqr.factor(RowBlocks.of(rows.world(), rows.local(), beside(b).local())), rows);
    }
}
