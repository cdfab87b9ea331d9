package tessera.dmat.spectral;

import tessera.dmat.entry.Norms;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * Eigenvalues and eigenvectors of a finite symmetric A. The values descend, and have the same bits on every rank; a range
 * of them runs from one position in that order (inclusive) to another (exclusive). All methods are collective.
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record Eigenpairs(double[] values, View vectors) {
    /** A = V diag(λ) Vᵀ. */
    public static Eigenpairs of(Grid grid, View a) {
        return of(grid, a, 0, (int) a.cols());
    }

    public static Eigenpairs of(Grid grid, View a, int from, int to) {
        return ofCopy(grid, DelayedUpdate.workingCopy(grid, a, to - from), from, to)
                .withSigns();
    }

    /** Those of A x = λ L Lᵀ x, from the eigenvectors y = Lᵀ x of L⁻¹ A L⁻ᵀ, which takes 2n³ operations to form. */
    public static Eigenpairs generalized(Grid grid, View a, View l, int from, int to) {
        Eigenpairs pairs = ofCopy(grid, standardForm(grid, a, l, to - from), from, to);
        TriangularSolve.solve(Triangle.UPPER, l.t(), pairs.vectors);
        Norms.requireNoOverflow(pairs.vectors);
        return pairs.withSigns();
    }

    /** The eigenvalues alone. */
    public static double[] valuesOf(Grid grid, View a) {
        SafeScaling scaling = SafeScaling.of(a);
        Band t = new Tridiagonalization(scaling.apply(DelayedUpdate.workingCopy(grid, a, 0)), 0).band();
        return scaling.undo(Bisection.eigenvalues(grid, t, 0, t.order()));
    }

    private static View standardForm(Grid grid, View a, View l, int vectors) {
        View c = DelayedUpdate.workingCopy(grid, a, vectors);
        TriangularSolve.solve(Triangle.LOWER, l, c);
        TriangularSolve.solve(Triangle.LOWER, l, c.t());
        return Norms.requireNoOverflow(c);
    }

    /** Reduces a working copy to tridiagonal form, solves that, and transforms the vectors back. */
    private static Eigenpairs ofCopy(Grid grid, View a, int from, int to) {
        SafeScaling scaling = SafeScaling.of(a);
        scaling.apply(a);
        Eigenpairs pairs;
        if (OneBlockSpectra.suits(a)) {
            pairs = OneBlockSpectra.eigenpairs(grid, a, from, to);
        } else {
            var reduced = new Tridiagonalization(a, to - from);
            pairs = reduced.transformBack(TridiagonalEigen.of(grid, reduced.band(), from, to));
        }
        return new Eigenpairs(scaling.undo(pairs.values), pairs.vectors);
    }

    private Eigenpairs withSigns() {
        Signs.apply(Signs.of(vectors), vectors);
        return this;
    }
}
