package tessera.dmat;

import tessera.dmat.view.View;
import tessera.grid.Layout;

/** A diagonal matrix, stored as the distributed vector of its diagonal. {@link DdMatrix#diag(DdMatrix)} makes one. */
public final class DiagonalMatrix {
    private final DdMatrix diagonal;

    DiagonalMatrix(DdMatrix vector) {
        if (vector.getNumCols() != 1 && vector.getNumRows() != 1) {
            throw new ShapeException("diag needs a vector to make a diagonal matrix, but got a " + vector.shape()
                    + " matrix. To take the diagonal of a matrix a, call a.diag().");
        }
        diagonal = vector.getNumCols() == 1 ? vector.copy() : vector.transpose();
    }

    public long getNumRows() {
        return diagonal.getNumRows();
    }

    public long getNumCols() {
        return getNumRows();
    }

    /** The diagonal, as a column that shares this matrix's entries. */
    public DdMatrix diag() {
        return diagonal;
    }

    /** D B, which scales the rows of B. Collective. */
    public DdMatrix mult(DdMatrix b) {
        requireOrder(b.getNumRows(), "mult", b);
        View result = b.view.copy();
        scaleRows(result);
        return b.wrap(result);
    }

    /** The same matrix with its zeros stored. Collective. */
    public DdMatrix toDense() {
        View dense = View.zeros(diagonal.grid.layout(getNumRows(), getNumRows()));
        double[] entries = beside(dense);
        for (int i = 0; i < entries.length; i++) {
            long index = dense.rowAxis().global(i);
            dense.set(index, index, entries[i]);
        }
        return diagonal.wrap(dense);
    }

    @Override
    public String toString() {
        return getNumRows() + " x " + getNumRows() + " DiagonalMatrix on a " + diagonal.grid;
    }

    void scaleRows(View a) {
        a.local().scaleRows(beside(a), 0);
    }

    void requireOrder(long order, String operation, Stored other) {
        other.requireSameRanks(operation, diagonal);
        if (order != getNumRows()) {
            throw new ShapeException(operation + " with a " + other.shape()
                    + " matrix needs a diagonal matrix of order " + order + ", not " + getNumRows() + ".");
        }
    }

    /** The diagonal entries for this rank's rows of a matrix. */
    private double[] beside(View a) {
        return diagonal.view
                .in(new Layout(a.rowAxis(), diagonal.view.colAxis().whole()))
                .local()
                .toArray();
    }
}
