package tessera.dmat.spectral;

import java.util.function.Consumer;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.RowBlocks;
import tessera.dmat.tall.Tsqr;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** A tall matrix, dealt by whole rows so that it can be read a block at a time. */
public record TallRows(View rows) {
    /** A is copied only if it is dealt in another way. Collective. */
    public static TallRows of(Grid grid, View a) {
        return new TallRows(a.in(layout(grid, a)));
    }

    static Layout layout(Grid grid, View a) {
        return a.colAxis().isWhole() ? a.layout() : grid.byRows(a.rows(), a.cols());
    }

    RowBlocks blocks() {
        return RowBlocks.of(rows.world(), rows.local());
    }

    /**
     * The R, on every rank, of this matrix with a change made to each block of rows. It has the singular values and the
     * right singular vectors of that matrix. Collective.
     */
    View triangle(Consumer<Tile> change) {
        var tsqr = new Tsqr((int) rows.cols());
        blocks().forEachBlock((_, block) -> {
            change.accept(block);
            tsqr.add(block);
        });
        return View.replicated(tsqr.finish(rows.world()), rows);
    }

    /** The R of (A B), on every rank: beside the R of A stands Qᵀ B. Collective. */
    public View triangleBeside(View b) {
        View sides = b.in(new Layout(rows.rowAxis(), b.colAxis().whole()));
        View r = View.replicated(Tsqr.factor(RowBlocks.of(rows.world(), rows.local(), sides.local())), rows);
        Scaling.requireNoOverflow(r);
        return r;
    }
}
