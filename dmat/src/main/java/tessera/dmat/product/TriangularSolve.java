package tessera.dmat.product;

import java.util.List;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;
import tessera.grid.Layout;

/**
 * Substitution by halves. Nearly all the work is in products, which keep T in place when B is thin and B in place when
 * it is not. A {@link FanInSolve} takes the thinnest.
 */
public final class TriangularSolve {
    private static final int WIDEST_LEAF = 128;

    private final Triangle part;
    private final int leaf;
    private final Mover move = new Mover();

    private TriangularSolve(Triangle part, int leaf) {
        this.part = part;
        this.leaf = leaf;
    }

    /** B ← T⁻¹ B, reading only one triangle of T. For Tᵀ, or for B T⁻¹, pass transposed views. Collective. */
    public static void solve(Triangle part, View t, View b) {
        if (!b.isEmpty()) {
            t.world().measure("triangular solve", (double) t.rows() * t.rows() * b.cols(), () -> {
                int leaf = PanelRange.width(t, t.rows(), WIDEST_LEAF);
                if (isLocal(t, b)) {
                    Kernels.solveTriangular(part, t.local(), b.local());
                } else if (FanInSolve.suits(t, b, leaf)) {
                    FanInSolve.solve(part, t, b, leaf);
                } else {
                    new TriangularSolve(part, leaf).solve(t, b);
                }
                return b;
            });
        }
    }

    /** T⁻¹ in a new matrix, at n³/3 operations. Collective. */
    public static View invert(Triangle part, View t, Layout layout) {
        var solver = new TriangularSolve(part, PanelRange.width(t, t.rows(), WIDEST_LEAF));
        View identity = View.zeros(layout).fillDiagonal(1);
        if (isLocal(t, identity)) {
            solve(part, t, identity);
            return identity;
        }
        return t.world()
                .measure("triangular inverse", Math.pow((double) t.rows(), 3) / 3, () -> solver.invert(t, identity));
    }

    /** Whether T is one leaf, on the rank that also has all of B. */
    private static boolean isLocal(View t, View b) {
        return t.rows() <= WIDEST_LEAF && t.hasSoleOwnerOf(b);
    }

    private void solve(View t, View b) {
        long n = t.rows();
        if (n <= leaf) {
            solveLeaf(t, b);
            return;
        }
        long half = Math.ceilDiv(n, 2L * leaf) * leaf;
        PanelRange first = part.isLower() ? new PanelRange(0, half) : new PanelRange(half, n);
        PanelRange second = part.isLower() ? new PanelRange(half, n) : new PanelRange(0, half);
        solve(first.rowsOf(first.colsOf(t)), first.rowsOf(b));
        Summa.add(-1, second.rowsOf(first.colsOf(t)), first.rowsOf(b), second.rowsOf(b), move);
        solve(second.rowsOf(second.colsOf(t)), second.rowsOf(b));
    }

    /** Returns the solution too, spread down the grid columns. */
    private View solveLeaf(View t, View b) {
        move.recycle();
        View whole = move.fetch(t, t.rowAxis().whole(), t.colAxis().whole());
        View x = move.spreadDown(b);
        Kernels.solveTriangular(part, whole.local(), x.local());
        move.store(x, b);
        return x;
    }

    /** Solves T X = I a panel of rows at a time, and leaves out the columns in which that panel is 0. */
    private View invert(View t, View x) {
        long n = t.rows();
        List<PanelRange> steps = PanelRange.over(n, leaf);
        for (PanelRange step : part.isLower() ? steps : steps.reversed()) {
            View columns = part.isLower() ? x.cols(0, step.to()) : x.colsFrom(step.from());
            PanelRange rest = part.isLower() ? new PanelRange(step.to(), n) : new PanelRange(0, step.from());
            View solved = solveLeaf(step.rowsOf(step.colsOf(t)), step.rowsOf(columns));
            View target = rest.rowsOf(columns);
            View panel = move.fetch(rest.rowsOf(step.colsOf(t)), target.rowAxis(), solved.rowAxis());
            Kernels.multiply(-1, panel.local(), solved.local(), 1, target.local());
        }
        return x;
    }
}
