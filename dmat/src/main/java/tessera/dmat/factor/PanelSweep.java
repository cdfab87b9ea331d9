package tessera.dmat.factor;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import tessera.comm.Request;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * The schedule that Cholesky, LU and QR share. One grid column factors a panel and spreads it along the grid rows, and
 * all ranks update the columns to its right. The next panel is updated, factored and sent on its way first, so that the
 * rest of the update hides the wait for it.
 */
abstract sealed class PanelSweep permits BlockedCholesky, BlockedLu, BlockedQr {
    private static final int NARROWEST = 64;
    private static final int WIDEST = 256;

    /** Factors a panel, from its diagonal down, on the ranks that hold it, and writes its auxiliary data: pivots or T. */
    abstract void factor(View panel, Tile auxiliary, Mover move);

    /** Applies a factored and spread panel to columns with the same rows, {@code distance} to the right of it. */
    abstract void update(View panel, Tile auxiliary, View trailing, long distance, Mover move);

    /** How many columns of auxiliary data travel with a panel. */
    int auxiliaryColumns(int width) {
        return 1;
    }

    /** Whether a panel's auxiliary data, which all ranks have, shows that the rest is not worth factoring. */
    boolean givesUp(Tile auxiliary) {
        return false;
    }

    /** The grid's block size, unless that would make panels too narrow for BLAS or too wide to share out the work. */
    static int width(Grid grid, View a) {
        return Math.clamp(grid.blockSize(), PanelRange.width(a, Math.min(a.rows(), a.cols()), NARROWEST), WIDEST);
    }

    /** The layout in which each panel belongs to one grid column. */
    static Layout layout(Grid grid, View a) {
        return grid.blockCyclic(a.rows(), a.cols(), width(grid, a));
    }

    /**
     * Factors a matrix in place, and returns the auxiliary data of each panel that it reached. Collective.
     *
     * @param work the arithmetic as a multiple of that of LU, for the profile
     */
    final List<Tile> sweep(String name, double work, View a, int width) {
        double k = (double) Math.min(a.rows(), a.cols());
        return a.world().measure(name, work * k * k * (Math.max(a.rows(), a.cols()) - k / 3), () -> sweep(a, width));
    }

    private List<Tile> sweep(View a, int width) {
        List<PanelRange> steps = PanelRange.over(Math.min(a.rows(), a.cols()), width);
        List<Tile> auxiliary = new ArrayList<>();
        var panels = new Mover();
        var move = new Mover();
        Supplier<View> arriving = steps.isEmpty() ? () -> a : start(a, steps.getFirst(), auxiliary, panels);
        for (int k = 0; k < steps.size(); k++) {
            View panel = arriving.get();
            View trailing =
                    a.rowsFrom(steps.get(k).from()).colsFrom(steps.get(k).to());
            int ahead = 0;
            if (k + 1 < steps.size()) {
                if (givesUp(auxiliary.get(k))) {
                    break;
                }
                ahead = steps.get(k + 1).width();
                move.recycle();
                update(panel, auxiliary.get(k), trailing.cols(0, ahead), 0, move);
                arriving = start(a, steps.get(k + 1), auxiliary, panels);
            }
            move.recycle();
            if (trailing.cols() > ahead) {
                update(panel, auxiliary.get(k), trailing.colsFrom(ahead), ahead, move);
            }
        }
        return auxiliary;
    }

    private Supplier<View> start(View a, PanelRange step, List<Tile> allAuxiliary, Mover move) {
        move.recycleOlder();
        View panel = step.colsOf(a).rowsFrom(step.from());
        Tile auxiliary = Tile.zeros(step.width(), auxiliaryColumns(step.width()));
        allAuxiliary.add(auxiliary);
        if (panel.colAxis().isLocal(0)) {
            factor(new View(new Layout(panel.rowAxis(), panel.colAxis().whole()), panel.local()), auxiliary, move);
        }
        Request sendingAuxiliary =
                panel.across().startBroadcast(auxiliary.slice(), panel.colAxis().owner(0));
        Supplier<View> spreading = step.to() < a.cols() ? move.startSpreadAcross(panel) : () -> panel;
        return () -> {
            sendingAuxiliary.await();
            return spreading.get();
        };
    }
}
