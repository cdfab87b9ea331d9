package tessera.dmat.factor;

import java.util.function.Consumer;
import tessera.dmat.entry.Norms;
import tessera.dmat.local.Tile;
import tessera.dmat.product.Summa;
import tessera.dmat.view.View;

/**
 * Iterative refinement in working precision. The best row scales for pivoting depend on the solution, but with any fair
 * ones a few corrections make it accurate entry by entry (Skeel, 1980). Each costs twice the first solution.
 */
public final class Refinement {
    private static final int MOST_CORRECTIONS = 5;

    /** A relative correction this small leaves an error far smaller. */
    private static final double SETTLED = 1e-10;

    private Refinement() {}

    /** Overwrites B with the X for which A X = B, given a way to do that roughly. Collective. */
    public static void solve(View a, Consumer<View> solveRoughly, View x) {
        View b = x.copy();
        solveRoughly.accept(x);
        View correction = View.zeros(x.layout());
        for (int step = 0; step < MOST_CORRECTIONS; step++) {
            Summa.add(-1, a, x, correction.copyFrom(b));
            solveRoughly.accept(correction);
            if (!Norms.isFinite(correction)) {
                return;
            }
            Tile corrected = x.local().add(correction.local());
            correction.local().update(corrected, (change, entry) -> change == 0 ? 0 : change / entry);
            if (Norms.max(correction) < SETTLED) {
                return;
            }
        }
    }
}
