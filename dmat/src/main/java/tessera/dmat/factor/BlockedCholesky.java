package tessera.dmat.factor;

import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.product.LowerUpdate;
import tessera.dmat.view.Mover;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** Right-looking Cholesky: n³/3 operations, and O(n²/√P) entries received by each rank. */
public final class BlockedCholesky extends PanelSweep {
    private BlockedCholesky() {}

    /** The layout that {@link #factor(Grid, View)} needs. */
    public static Layout layoutFor(Grid grid, View a) {
        return layout(grid, a);
    }

    /**
     * Overwrites the lower triangle of A with L, where A = L Lᵀ, and leaves the rest alone. If A is not positive
     * definite, the diagonal of L is NaN at the first column that shows it. Collective.
     */
    public static void factor(Grid grid, View a) {
        new BlockedCholesky().sweep("Cholesky", 0.5, a, width(grid, a));
    }

    @Override
    void factor(View panel, Tile unused, Mover move) {
        View a11 = panel.rows(0, panel.cols());
        int factored = a11.local().isEmpty() ? (int) panel.cols() : Kernels.cholesky(a11.local());
        if (factored < panel.cols()) {
            a11.set(factored, factored, Double.NaN);
        }
        Tile l11 = move.spreadDown(a11).local();
        Kernels.solveTriangular(
                Triangle.LOWER, l11, panel.rowsFrom(panel.cols()).local().t());
    }

    @Override
    void update(View panel, Tile unused, View trailing, long distance, Mover move) {
        long top = panel.cols() + distance;
        View l21 = panel.rowsFrom(top);
        View l21t = move.fetch(l21.rows(0, trailing.cols()).t(), panel.colAxis(), trailing.colAxis());
        LowerUpdate.addSymmetric(-1, l21, l21t, trailing.rowsFrom(top), (int) panel.cols());
    }

    @Override
    int auxiliaryColumns(int width) {
        return 0;
    }
}
