package tessera.dmat;

import org.ejml.simple.SimpleMatrix;
import tessera.dmat.entry.Elementwise;
import tessera.dmat.index.Diagonals;
import tessera.dmat.view.View;

/** A diagonal matrix, stored as the distributed vector of its diagonal. {@link DdMatrix#diag(DdMatrix)} makes one. */
public final class DiagonalMatrix {
    private final DdMatrix diagonal;

    DiagonalMatrix(DdMatrix vector) {
        if (!vector.isVector()) {
            throw new ShapeException("diag needs a vector to make a diagonal matrix, but got a " + vector.shape()
                    + " matrix. To take the diagonal of a matrix a, call a.diagonal().");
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
        return b.named(timesRows(b.view(), View.zeros(b.layout())));
    }

    public DdMatrix mult(SimpleMatrix b) {
        return mult(diagonal.operand(b));
    }

    /**
     * The X with D X = B, which divides the rows of B. Collective.
     *
     * @throws SingularMatrixException if an entry of the diagonal is 0, NaN or infinite
     */
    public DdMatrix solve(DdMatrix b) {
        requireOrder(b.getNumRows(), "solve", b);
        b.requireFinite("solve");
        requireInvertible();
        return b.solution(b.sweepRows(diagonal, (x, d) -> x / d).view()).namedAs(b);
    }

    public DdMatrix solve(SimpleMatrix b) {
        return solve(diagonal.operand(b));
    }

    /**
     * The inverse. Collective.
     *
     * @throws SingularMatrixException if an entry of the diagonal is 0, NaN or infinite
     */
    public DiagonalMatrix invert() {
        requireInvertible();
        return new DiagonalMatrix(diagonal.map(d -> 1 / d));
    }

    /** Collective. */
    public double determinant() {
        return diagonal.prod();
    }

    /** The same matrix with its zeros stored. Collective. */
    public DdMatrix toDense() {
        View dense = View.zeros(diagonal.grid.layout(getNumRows(), getNumRows()));
        return diagonal.wrap(Diagonals.update(dense, diagonal.view(), (_, d) -> d));
    }

    @Override
    public String toString() {
        return getNumRows() + " x " + getNumRows() + " DiagonalMatrix on a " + diagonal.grid;
    }

    /** Sets a matrix laid out like A to D A, and returns it. */
    View timesRows(View a, View result) {
        return Elementwise.zip(a, diagonal.view(), (x, d) -> x * d, result);
    }

    void requireOrder(long order, String operation, DdMatrix other) {
        other.requireSameRanks(operation, diagonal);
        if (order != getNumRows()) {
            throw new ShapeException(operation + " with a " + other.shape()
                    + " matrix needs a diagonal matrix of order " + order + ", not " + getNumRows() + ".");
        }
    }

    private void requireInvertible() {
        DdMatrix unusable = diagonal.map(d -> Double.isFinite(d) && Double.isFinite(1 / d) ? 0 : 1);
        if (unusable.any()) {
            long index = unusable.whichMax().orElseThrow().row();
            throw new SingularMatrixException("The diagonal matrix has no inverse: its entry " + index + " (from 0) is "
                    + diagonal.get(index) + ".");
        }
    }
}
