package tessera.dmat.solve;

import tessera.dmat.factor.Inverse;
import tessera.dmat.factor.NormEstimate;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * The R of a matrix Q R with independent columns, which is all that refinement needs of that factorization.
 *
 * @param r only its upper triangle is read
 * @param norms those of the columns, on every rank
 * @param condition an estimate of the norm of diag(norms) R⁻¹
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record UpperFactor(Grid grid, View r, double[] norms, double condition) {
    /** Estimates the condition number. Collective. */
    public static UpperFactor of(Grid grid, View r, double[] norms) {
        return new UpperFactor(grid, r, norms, NormEstimate.scaled(grid, norms, Inverse.ofUpper(r)));
    }

    /** The least squares problem whose matrix is Q R. */
    public Equations leastSquares() {
        return new SeminormalEquations.LeastResidual(this);
    }

    /** The problem of least norm whose matrix is (Q R)ᵀ. */
    public Equations leastNorm() {
        return new SeminormalEquations.LeastNorm(this);
    }
}
