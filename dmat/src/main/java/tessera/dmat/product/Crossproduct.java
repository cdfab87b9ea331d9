package tessera.dmat.product;

import org.jspecify.annotations.Nullable;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.Gram;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** Aᵀ W A for a diagonal W, at half the arithmetic of a general product. The result is exactly symmetric. */
public final class Crossproduct {
    private static final int WIDEST_PANEL = 512;

    /** A square on the diagonal takes a slower way to its mirror image, so those panels are narrower. */
    private static final int MIRRORED_PANEL = 128;

    private Crossproduct() {}

    /** Aᵀ diag(weights) A, or Aᵀ A if there are no weights. Collective. */
    public static View of(Grid grid, View a, @Nullable View weights) {
        return grid.world()
                .measure("crossprod", (double) a.rows() * a.cols() * a.cols(), () -> compute(grid, a, weights));
    }

    private static View compute(Grid grid, View a, @Nullable View weights) {
        View c = View.zeros(grid.layout(a.cols(), a.cols()));
        if (TallRows.holds(grid, a)) {
            c.copyFrom(View.replicated(ofTall(a, weights), c));
        } else if (weights == null && c.hasSoleOwnerOf(a)) {
            if (!c.local().isEmpty()) {
                Kernels.multiplySymmetric(1, a.local().t(), 0, c.local());
                c.local().mirrorLower();
            }
        } else {
            addLower(a, weights, c, new Mover());
            mirrorLower(c);
        }
        return c;
    }

    private static Tile ofTall(View a, @Nullable View weights) {
        if (weights == null) {
            return new Gram((int) a.cols()).add(a.local()).sum(a.world());
        }
        var tall = new TallRows(a);
        return Gram.weighted(tall.blocks(), tall.beside(weights).local().toArray());
    }

    /** Adds Aᵀ diag(weights) A to the lower triangle of C, and spoils entries just above it. Collective. */
    public static void addLower(View a, @Nullable View weights, View c, Mover move) {
        for (PanelRange step : PanelRange.over(a.rows(), PanelRange.widthInPlace(c, c.cols(), WIDEST_PANEL))) {
            move.recycle();
            View panel = step.rowsOf(a);
            View right = move.copy(panel, panel.rowAxis().whole(), c.colAxis());
            View left = move.copy(right.t(), c.rowAxis(), right.rowAxis());
            if (weights != null) {
                right.local().scaleRows(step.rowsOf(weights).gather().array(), 0);
            }
            LowerUpdate.add(1, left, right, c);
        }
    }

    /** Overwrites what is above the diagonal of a square matrix with the mirror image of what is below. Collective. */
    public static void mirrorLower(View c) {
        if (c.cols() <= MIRRORED_PANEL && c.soleOwner() >= 0) {
            if (!c.local().isEmpty()) {
                c.local().mirrorLower();
            }
            return;
        }
        var move = new Mover();
        for (PanelRange step : PanelRange.over(c.cols(), PanelRange.width(c, c.cols(), MIRRORED_PANEL))) {
            move.recycle();
            View square = step.rowsOf(step.colsOf(c)).keep(Triangle.LOWER);
            square.local()
                    .add(move.copy(square.t(), square.rowAxis(), square.colAxis())
                            .fillDiagonal(0)
                            .local());
            move.store(step.colsOf(c).rowsFrom(step.to()).t(), step.rowsOf(c).colsFrom(step.to()));
        }
    }
}
