package tessera.dmat.factor;

import java.util.Arrays;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.tall.IndependentColumns;
import tessera.dmat.tall.RowBlocks;
import tessera.dmat.tall.Tsqr;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * Householder QR that passes over each column that is a combination of earlier ones, as R's {@code lm} does, by the
 * rule of {@link IndependentColumns}. It judges a panel at a time, so R is never replicated.
 */
public final class LimitedPivotingQr {
    private static final int WIDEST_PANEL = 64;

    private final Grid grid;
    private final View a;
    private final double[] norms;
    private final int[] kept;
    private int rank;

    private LimitedPivotingQr(Grid grid, View a, double[] norms) {
        this.grid = grid;
        this.a = a;
        this.norms = norms;
        this.kept = new int[norms.length];
    }

    /**
     * Factors the first columns of A, whose norms are given, and returns those that it kept. Their R factor is left in
     * the top left corner, and any further columns are multiplied by Qᵀ. Collective.
     */
    public static int[] factor(Grid grid, View a, double[] norms) {
        var qr = new LimitedPivotingQr(grid, a, norms);
        for (PanelRange step : PanelRange.over(norms.length, PanelRange.widthInPlace(a, norms.length, WIDEST_PANEL))) {
            View panel = step.colsOf(a).copy(grid.byRows(a.rows(), step.width()));
            qr.append(step, panel, qr.independent(step, panel));
        }
        return Arrays.copyOf(qr.kept, qr.rank);
    }

    /** The columns of a panel that add to the span. */
    private int[] independent(PanelRange step, View panel) {
        View coefficients = panel.rows(0, rank).copy();
        TriangularSolve.solve(Triangle.UPPER, a.part(0, rank, 0, rank), coefficients);
        Tile terms = coefficients
                .gather()
                .scaleRows(
                        Arrays.stream(kept, 0, rank).mapToDouble(j -> norms[j]).toArray(), 0);
        Tile r = Tsqr.factor(RowBlocks.of(grid.world(), panel.rowsFrom(rank).local()));
        int[] chosen = IndependentColumns.after(terms, r, Arrays.copyOfRange(norms, (int) step.from(), (int) step.to()))
                .kept();
        return grid.world().decideOnRoot(() -> Arrays.copyOf(chosen, (int) Math.min(chosen.length, a.rows() - rank)));
    }

    private void append(PanelRange step, View panel, int[] chosen) {
        for (int k = 0; k < chosen.length; k++) {
            panel.local().col(k).copyFrom(panel.local().col(chosen[k]));
            kept[rank + k] = (int) step.from() + chosen[k];
        }
        View target = a.cols(rank, rank + chosen.length);
        View below = panel.cols(0, chosen.length).rowsFrom(rank);
        View factors = below.copy(BlockedQr.layoutFor(grid, below));
        BlockedQr.factor(grid, factors).applyTransposed(a.rowsFrom(rank).colsFrom(step.to()));
        below.copyFrom(factors);
        target.copyFrom(panel.cols(0, chosen.length));
        rank += chosen.length;
    }
}
