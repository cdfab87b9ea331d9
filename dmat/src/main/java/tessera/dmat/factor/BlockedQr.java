package tessera.dmat.factor;

import java.util.Arrays;
import java.util.List;
import tessera.dmat.kernel.CompactQr;
import tessera.dmat.kernel.Reflector;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** Householder QR with recursive panels (Elmroth and Gustavson, 2000): 2mn² − 2n³/3 operations. */
public final class BlockedQr extends PanelSweep {
    /** A panel of a tall matrix is as long as the matrix, so it is kept narrow. */
    private static final int WIDEST_TALL_PANEL = 32;

    /** LAPACK reflects so many columns one by one, if one rank has them and their entries stay in cache. */
    private static final int WIDEST_LEAF = 16;

    private BlockedQr() {}

    /** The layout that {@link #factor(Grid, View)} needs: a tall matrix that is dealt by rows stays as it is. */
    public static Layout layoutFor(Grid grid, View a) {
        return TallRows.holds(grid, a) ? a.layout() : layout(grid, a);
    }

    /** Overwrites A with R and, below the diagonal, the reflectors of Q, where A = Q R. Collective. */
    public static Reflectors factor(Grid grid, View a) {
        int width = TallRows.holds(grid, a) ? PanelRange.width(a, 2 * a.cols(), WIDEST_TALL_PANEL) : width(grid, a);
        List<Tile> factors = new BlockedQr().sweep("QR", 2, a, width);
        double[] tau = new double[(int) Math.min(a.rows(), a.cols())];
        Arrays.setAll(tau, j -> factors.get(j / width).get(j % width, j % width));
        return new Reflectors(a, tau);
    }

    @Override
    void factor(View panel, Tile t, Mover move) {
        View v = move.scratch(panel.rowAxis(), panel.colAxis());
        v.rows(0, panel.cols()).local().fill(0);
        reflect(panel, v, t, new Mover());
    }

    /** Factors a panel by halves, and writes out the V and T of its Q = I − V T Vᵀ. */
    private static void reflect(View a, View v, Tile t, Mover move) {
        int n = (int) a.cols();
        if (n > 1 && n <= WIDEST_LEAF && a.rows() * n <= 1 << 13 && a.rowAxis().hasOneOwner()) {
            Tile factor = a.local().isEmpty()
                    ? Tile.zeros(n, n)
                    : CompactQr.of(a.local()).t();
            a.down().broadcast(factor.slice(), a.rowAxis().owner(0));
            t.copyFrom(factor);
            v.copyFrom(a).keep(Triangle.UNIT_LOWER);
            return;
        }
        if (n == 1) {
            t.set(0, 0, Householder.reflect(a));
            v.local().copyFrom(a.local());
            v.set(0, 0, 1);
            return;
        }
        int half = n / 2;
        View v1 = v.cols(0, half);
        View v2 = v.colsFrom(half).rowsFrom(half);
        Tile t1 = t.part(0, half, 0, half);
        reflect(a.cols(0, half), v1, t1, move);
        move.recycle();
        Householder.apply(v1, Triangle.LOWER, t1.t(), a.colsFrom(half), move);
        reflect(a.colsFrom(half).rowsFrom(half), v2, t.part(half, n, half, n), move);
        t.part(0, half, half, n).copyFrom(Householder.innerProducts(v1.rowsFrom(half), v2, move));
        Reflector.join(t, half);
    }

    @Override
    void update(View panel, Tile t, View trailing, long distance, Mover move) {
        Householder.apply(panel.keep(Triangle.UNIT_LOWER), Triangle.LOWER, t.t(), trailing, move);
    }

    @Override
    int auxiliaryColumns(int width) {
        return width;
    }
}
