package tessera.dmat.factor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tessera.comm.Op;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Reflector;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Layout;

/**
 * An orthogonal Q = H₀ H₁ …, kept as LAPACK keeps it: Hⱼ = I − τⱼ vⱼ vⱼᵀ, where vⱼ is 1 in row j and below that is
 * column j of a distributed matrix. Q is applied a panel of reflectors at a time, to a matrix in any layout.
 */
public final class Reflectors {
    private static final int NARROWEST_PANEL = 16;
    private static final int WIDEST_PANEL = 128;

    private final View vectors;
    private final double[] tau;
    private final List<PanelRange> narrowSteps = new ArrayList<>();

    /** A narrow panel's T, and this rank's rows of the unit triangle at the top of its V. */
    private record Compact(Tile t, Tile top) {}

    /** By first column, those that this rank has used. For a thin C, making one takes longer than applying it. */
    private final Map<Long, Compact> narrowPanels = new HashMap<>();

    /** Only what is below the diagonal of the first {@code tau.length} columns of {@code vectors} is read. */
    public Reflectors(View vectors, double[] tau) {
        this.vectors = vectors.cols(0, tau.length);
        this.tau = tau;
        for (long from = 0; from < tau.length; from = narrowSteps.getLast().to()) {
            long end = Math.min(from + NARROWEST_PANEL, this.vectors.colAxis().blockEnd(from));
            narrowSteps.add(new PanelRange(from, end));
        }
    }

    /** The determinant of Q: 1 or -1. A reflector with τ = 0 is the identity. */
    public int sign() {
        return Arrays.stream(tau).filter(t -> t != 0).count() % 2 == 0 ? 1 : -1;
    }

    /** C ← Q C. Collective. */
    public void apply(View c) {
        apply(c, false);
    }

    /** C ← Qᵀ C. Collective. */
    public void applyTransposed(View c) {
        apply(c, true);
    }

    private void apply(View c, boolean transposed) {
        if (c.cols() > NARROWEST_PANEL) {
            var move = new Mover();
            (transposed ? steps(c) : steps(c).reversed()).forEach(step -> applyPanel(step, transposed, c, move));
            return;
        }
        // V stays where it is, and a thin C passes from the grid column that has one panel to that with the next.
        Layout beside = Layouts.wholeRows(vectors.rowAxis(), c.cols());
        boolean together = c.hasSoleOwnerOf(vectors);
        View x = together ? View.zeros(beside) : c.in(beside);
        Tile mine = together && !c.local().isEmpty() ? c.local() : x.local();
        List<PanelRange> steps = transposed ? narrowSteps : narrowSteps.reversed();
        Axis cols = vectors.colAxis();
        for (int k = 0; k < steps.size(); k++) {
            int owner = cols.owner(steps.get(k).from());
            int next = k + 1 < steps.size() ? cols.owner(steps.get(k + 1).from()) : -1;
            if (owner == cols.team().member()) {
                applyNarrow(steps.get(k), transposed, mine);
            }
            if (next != owner && !together && !cols.isWhole()) {
                vectors.across().broadcast(mine.slice(), owner);
            }
        }
        if (!together) {
            c.copyFrom(x);
        }
    }

    /** Collective down the grid column that has the panel. */
    private void applyNarrow(PanelRange step, boolean transposed, Tile x) {
        View v = step.colsOf(vectors).rowsFrom(step.from());
        Tile below = v.rowsFrom(step.width()).local();
        Compact panel = narrowPanels.computeIfAbsent(step.from(), _ -> {
            View square = v.rows(0, step.width());
            Tile top = square.local().copy();
            new View(square.layout(), top).keep(Triangle.UNIT_LOWER);
            return new Compact(triangularFactor(step, v, top, below), top);
        });
        int split = x.rows() - below.rows();
        Tile x1 = x.part(split - panel.top.rows(), split, 0, x.cols());
        Tile x2 = x.rows(split, x.rows());
        Tile w = Tile.zeros(step.width(), x.cols());
        Kernels.multiply(1, panel.top.t(), x1, 0, w);
        Kernels.multiply(1, below.t(), x2, 1, w);
        Replicated.reduce(v.rowAxis(), w.slice(), Op.SUM);
        w = Kernels.product(transposed ? panel.t.t() : panel.t, w);
        Kernels.multiply(-1, panel.top, w, 1, x1);
        Kernels.multiply(-1, below, w, 1, x2);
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
        int most = Math.clamp(Math.min(c.cols(), tau.length / 4), NARROWEST_PANEL, WIDEST_PANEL);
        return PanelRange.over(tau.length, PanelRange.widthInPlace(vectors, tau.length, most));
    }

    private void applyPanel(PanelRange step, boolean transposed, View c, Mover move) {
        move.recycle();
        View target = c.rowsFrom(step.from());
        View stored = step.colsOf(vectors).rowsFrom(step.from());
        boolean beside = c.hasSoleOwnerOf(vectors) && c.rowAxis().matches(vectors.rowAxis());
        Axis cols = beside ? stored.colAxis() : stored.colAxis().whole();
        View v = move.copy(stored, target.rowAxis(), cols).keep(Triangle.UNIT_LOWER);
        Tile t = triangularFactor(step, v, v.local());
        Householder.apply(v, transposed ? Triangle.LOWER : Triangle.UPPER, transposed ? t.t() : t, target, move);
    }

    /** The T of a panel V, given this rank's rows of it in parts. */
    private Tile triangularFactor(PanelRange step, View v, Tile... parts) {
        Tile t = Tile.zeros(step.width(), step.width());
        for (Tile part : parts) {
            Kernels.multiplySymmetric(1, part.t(), 1, t.t());
        }
        Replicated.reduce(v.rowAxis(), t.slice(), Op.SUM);
        complete(t, (int) step.from());
        return t;
    }

    /** Turns the upper triangle of Vᵀ V into T. */
    private void complete(Tile t, int first) {
        int n = t.cols();
        if (n == 1) {
            t.set(0, 0, tau[first]);
            return;
        }
        complete(t.part(0, n / 2, 0, n / 2), first);
        complete(t.part(n / 2, n, n / 2, n), first + n / 2);
        Reflector.join(t, n / 2);
    }
}
