package tessera.dmat.factor;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tessera.comm.Op;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Reflector;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;

/**
 * An orthogonal Q = H₀ H₁ …, kept as LAPACK keeps it: Hⱼ = I − τⱼ vⱼ vⱼᵀ, where vⱼ is 1 in row j and below that is
 * column j of a distributed matrix. Q is applied a panel of reflectors at a time, to a matrix in any layout.
 */
public final class Reflectors {
    private static final int NARROWEST_PANEL = 16;
    private static final int WIDEST_PANEL = 128;

    private final View vectors;
    private final double[] tau;

    /** The T of each narrow panel that has been used. For a thin C, making it takes longer than applying it. */
    private final Map<PanelRange, Tile> factors = new HashMap<>();

    /** Only what is below the diagonal of the first {@code tau.length} columns of {@code vectors} is read. */
    public Reflectors(View vectors, double[] tau) {
        this.vectors = vectors;
        this.tau = tau;
    }

    /** The determinant of Q: 1 or -1. A reflector with τ = 0 is the identity. */
    public int sign() {
        return Arrays.stream(tau).filter(t -> t != 0).count() % 2 == 0 ? 1 : -1;
    }

    /** C ← Q C. Collective. */
    public void apply(View c) {
        var move = new Mover();
        for (PanelRange step : steps(c).reversed()) {
            applyPanel(step, false, c, move);
        }
    }

    /** C ← Qᵀ C. Collective. */
    public void applyTransposed(View c) {
        var move = new Mover();
        for (PanelRange step : steps(c)) {
            applyPanel(step, true, c, move);
        }
    }

    /** Overwrites a matrix of zeros with the first columns of Q. Collective. */
    public void form(View q) {
        q.fillDiagonal(1);
        var move = new Mover();
        for (PanelRange step : steps(q).reversed()) {
            applyPanel(step, false, q.colsFrom(Math.min(step.from(), q.cols())), move);
        }
    }

    /** Making a panel's T costs as much as applying it to an eighth as many columns, so a thin C takes thin panels. */
    private List<PanelRange> steps(View c) {
        return PanelRange.over(
                tau.length,
                PanelRange.widthInPlace(
                        vectors.cols(0, tau.length), tau.length, Math.clamp(c.cols(), NARROWEST_PANEL, WIDEST_PANEL)));
    }

    private void applyPanel(PanelRange step, boolean transposed, View c, Mover move) {
        move.recycle();
        View target = c.rowsFrom(step.from());
        View stored = step.colsOf(vectors).rowsFrom(step.from());
        View v = move.copy(stored, target.rowAxis(), stored.colAxis().whole()).keep(Triangle.UNIT_LOWER);
        Tile t = factors.get(step);
        if (t == null) {
            t = Tile.zeros(step.width(), step.width());
            Kernels.multiplySymmetric(1, v.local().t(), 0, t.t());
            v.down().allreduce(t.slice(), Op.SUM);
            triangularFactor(t, (int) step.from());
            if (c.cols() <= NARROWEST_PANEL) {
                factors.put(step, t);
            }
        }
        Householder.apply(v, transposed ? Triangle.LOWER : Triangle.UPPER, transposed ? t.t() : t, target, move);
    }

    /** Turns the upper triangle of Vᵀ V into T. */
    private void triangularFactor(Tile t, int first) {
        int n = t.cols();
        if (n == 1) {
            t.set(0, 0, tau[first]);
            return;
        }
        triangularFactor(t.part(0, n / 2, 0, n / 2), first);
        triangularFactor(t.part(n / 2, n, n / 2, n), first + n / 2);
        Reflector.join(t, n / 2);
    }
}
