package tessera.dmat.spectral;

import tessera.dmat.kernel.SpectralKernels;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** A = V diag(λ) Vᵀ for a finite symmetric A. The values descend, and have the same bits on every rank. */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record Eigenpairs(double[] values, View vectors) {
    /** Reduces A to tridiagonal form, solves that, and transforms the vectors back. Collective. */
    public static Eigenpairs of(Grid grid, View a) {
        SafeScaling scaling = SafeScaling.of(a);
        var reduced = Tridiagonalization.of(scaling.apply(DelayedUpdate.workingCopy(grid, a)));
        Eigenpairs pairs =
                reduced.transformBack(TridiagonalEigen.of(grid, reduced.band()).inDefaultLayout(grid));
        Signs.apply(Signs.of(pairs.vectors), pairs.vectors);
        return new Eigenpairs(scaling.undo(pairs.values), pairs.vectors);
    }

    /** The eigenvalues alone. Collective. */
    public static double[] valuesOf(Grid grid, View a) {
        SafeScaling scaling = SafeScaling.of(a);
        var reduced = Tridiagonalization.of(scaling.apply(DelayedUpdate.workingCopy(grid, a)));
        return scaling.undo(reduced.band().values(grid.world(), SpectralKernels::tridiagonalEigenvalues));
    }

    private Eigenpairs inDefaultLayout(Grid grid) {
        return new Eigenpairs(values, vectors.in(grid.layout(vectors.rows(), vectors.cols())));
    }
}
