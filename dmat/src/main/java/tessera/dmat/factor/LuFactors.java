package tessera.dmat.factor;

import tessera.dmat.kernel.Triangle;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.view.Mover;
import tessera.dmat.view.RowSwaps;
import tessera.dmat.view.View;

/**
 * P A = L U, as {@link BlockedLu} leaves it. It checks nothing, and inverts only a square A.
 *
 * @param entries U and, below the diagonal, the unit triangle L
 * @param swaps P
 */
public record LuFactors(View entries, RowSwaps swaps) implements Inverse {
    @Override
    public void apply(View b) {
        swaps.apply(b, new Mover());
        unpermuted().apply(b);
    }

    @Override
    public void applyTransposed(View b) {
        unpermuted().applyTransposed(b);
        swaps.undo(b, new Mover());
    }

    /** (L U)⁻¹. */
    Inverse unpermuted() {
        return Inverse.of(
                b -> {
                    TriangularSolve.solve(Triangle.UNIT_LOWER, entries, b);
                    TriangularSolve.solve(Triangle.UPPER, entries, b);
                },
                b -> {
                    TriangularSolve.solve(Triangle.LOWER, entries.t(), b);
                    TriangularSolve.solve(Triangle.UNIT_UPPER, entries.t(), b);
                });
    }
}
