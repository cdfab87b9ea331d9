package tessera.dmat.factor;

import java.util.function.Consumer;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.view.View;

/** The inverse of a square A, which is applied through factors of A and never formed. Applying it is collective. */
public interface Inverse {
    /** B ← A⁻¹ B, for B in any layout without copies. */
    void apply(View b);

    /** B ← A⁻ᵀ B. */
    void applyTransposed(View b);

    static Inverse of(Consumer<View> apply, Consumer<View> applyTransposed) {
        return new Inverse() {
            @Override
            public void apply(View b) {
                apply.accept(b);
            }

            @Override
            public void applyTransposed(View b) {
                applyTransposed.accept(b);
            }
        };
    }

    /** R⁻¹, where R is the upper triangle of a matrix. */
    static Inverse ofUpper(View r) {
        return of(
                b -> TriangularSolve.solve(Triangle.UPPER, r, b), b -> TriangularSolve.solve(Triangle.LOWER, r.t(), b));
    }

    /** A⁻ᵀ. */
    default Inverse t() {
        return of(this::applyTransposed, this::apply);
    }

    /** (Aᵀ A)⁻¹. */
    default Inverse ofCrossproduct() {
        Consumer<View> both = b -> {
            applyTransposed(b);
            apply(b);
        };
        return of(both, both);
    }
}
