package tessera.dmat.factor;

import java.util.Arrays;
import java.util.List;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.RowSwaps;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** Right-looking LU with partial pivoting: 2n³/3 operations, and O(n²/√P) entries received by each rank. */
public final class BlockedLu extends PanelSweep {
    private BlockedLu() {}

    /** The layout that {@link #factor(Grid, View)} needs. */
    public static Layout layoutFor(Grid grid, View a) {
        return layout(grid, a);
    }

    /** Overwrites A with its factors. Collective. */
    public static LuFactors factor(Grid grid, View a) {
        int width = width(grid, a);
        List<Tile> pivots = new BlockedLu().sweep("LU", 1, a, width);
        long[] partners = new long[(int) Math.min(a.rows(), a.cols())];
        Arrays.setAll(
                partners, i -> i - i % width + (long) pivots.get(i / width).get(i % width, 0));
        var swaps = new RowSwaps(partners);

        // Finished panels take all later swaps at the end, in one pass over each.
        var move = new Mover();
        for (PanelRange step : PanelRange.over(partners.length, width)) {
            move.recycle();
            swaps.from((int) step.to()).apply(step.colsOf(a).rowsFrom(step.to()), move);
        }
        return new LuFactors(a, swaps);
    }

    @Override
    void factor(View panel, Tile pivots, Mover move) {
        long[] partners = PanelLu.factor(panel, move);
        for (int i = 0; i < partners.length; i++) {
            pivots.set(i, 0, (double) partners[i]);
        }
    }

    @Override
    void update(View panel, Tile pivots, View trailing, long distance, Mover move) {
        long width = panel.cols();
        new RowSwaps(Arrays.stream(pivots.array()).mapToLong(row -> (long) row).toArray()).apply(trailing, move);
        View u12 = trailing.rows(0, width);
        Kernels.solveTriangular(Triangle.UNIT_LOWER, panel.rows(0, width).local(), u12.local());
        Tile l21 = panel.rowsFrom(width).local();
        Kernels.multiply(
                -1,
                l21,
                move.spreadDown(u12).local(),
                1,
                trailing.rowsFrom(width).local());
    }
}
