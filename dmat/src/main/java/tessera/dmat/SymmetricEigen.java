package tessera.dmat;

import tessera.dmat.spectral.Eigenpairs;
import tessera.grid.Grid;

/** The factorization A = V diag(λ) Vᵀ of a symmetric matrix, with V orthogonal. Nothing here communicates. */
public final class SymmetricEigen {
    private final double[] values;
    private final DdMatrix vectors;

    SymmetricEigen(Grid grid, Eigenpairs pairs) {
        values = pairs.values();
        vectors = new DdMatrix(grid, pairs.vectors());
    }

    /** The eigenvalues, descending as in R, with the same bits on every rank. */
    public double[] eigenvalues() {
        return values.clone();
    }

    /**
     * V itself, not a copy: column j goes with eigenvalue j. In each column the entry of largest magnitude is positive;
     * of several within a millionth of the largest, the first.
     */
    public DdMatrix eigenvectors() {
        return vectors;
    }

    @Override
    public String toString() {
        return "Eigenvalues and vectors of a " + vectors.shape() + " matrix";
    }
}
