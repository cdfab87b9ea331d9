package tessera.dmat;

import org.ejml.simple.SimpleMatrix;
import tessera.dmat.entry.Norms;
import tessera.dmat.factor.BlockedCholesky;
import tessera.dmat.factor.BlockedLu;
import tessera.dmat.factor.BlockedQr;
import tessera.dmat.local.Triangle;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.view.Margins;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** A {@link DdMatrix}'s triangular factorizations, and the solutions of systems. They all need finite entries. */
abstract class Factorizations extends Products {
    Factorizations(Grid grid, View view) {
        super(grid, view);
    }

    /**
     * A = L Lᵀ, at n³/3 operations and one copy of A.
     *
     * @throws NotPositiveDefiniteException if A is not symmetric, or not positive definite to working precision
     */
    public Cholesky cholesky() {
        Cholesky.requireSymmetric(this);
        return new Cholesky(wrap(view().copyLower(BlockedCholesky.layoutFor(grid, view()))));
    }

    /** {@link #cholesky} in this matrix's own memory where its layout allows. It uses this matrix up. */
    public Cholesky choleskyInPlace() {
        Cholesky.requireSymmetric(this);
        return new Cholesky(
                wrap(given(BlockedCholesky.layoutFor(grid, view())).view().keep(Triangle.LOWER)));
    }

    /** P A = L U with partial pivoting, at 2n³/3 operations and one copy of A, which may be singular or rectangular. */
    public Lu lu() {
        return Lu.of(wrap(view()));
    }

    /** {@link #lu} in this matrix's own memory where its layout allows. It uses this matrix up. */
    public Lu luInPlace() {
        requireFinite("lu");
        return Lu.overwriting(given(BlockedLu.layoutFor(grid, view())));
    }

    /** A = Q R by Householder reflections, at 2mn² − 2n³/3 operations and one copy of A, which may have any shape. */
    public Qr qr() {
        requireFinite("qr");
        return new Qr(wrap(view().copy(BlockedQr.layoutFor(grid, view()))));
    }

    /** {@link #qr} in this matrix's own memory where its layout allows. It uses this matrix up. */
    public Qr qrInPlace() {
        requireFinite("qr");
        return new Qr(given(BlockedQr.layoutFor(grid, view())));
    }

    /** A = L Q, at the cost of {@link #qr} of the transpose. */
    public Lq lq() {
        return new Lq(transpose().qrInPlace());
    }

    /**
     * The X with A X = B. With more rows than columns it is the least squares solution, and with fewer it is the
     * solution of least norm.
     *
     * @throws SingularMatrixException if A does not have full rank to working precision
     */
    public DdMatrix solve(DdMatrix b) {
        requireSystem("solve", b);
        if (getNumRows() == getNumCols()) {
            return lu().solve(b);
        }
        return getNumRows() > getNumCols()
                ? LeastSquares.overdetermined(wrap(view()), b)
                : LeastSquares.underdetermined(wrap(view()), b);
    }

    /**
     * Least squares for a matrix of any shape and rank. As in R's {@code lm.fit}, each column that is a combination of
     * earlier ones is left out.
     */
    public LinearFit lmFit(DdMatrix b) {
        requireSystem("lmFit", b);
        return LeastSquares.droppingColumns(wrap(view()), b);
    }

    public LinearFit lmFit(SimpleMatrix b) {
        return lmFit(operand(b));
    }

    /** The X with L X = B, where L is the lower triangle of this matrix. It costs n² operations for each column. */
    public DdMatrix forwardsolve(DdMatrix b) {
        return substitute("forwardsolve", Triangle.LOWER, Transpose.NO, b);
    }

    /** The X with op(L) X = B. */
    public DdMatrix forwardsolve(DdMatrix b, Transpose op) {
        return substitute("forwardsolve", Triangle.LOWER, op, b);
    }

    /** The X with U X = B, where U is the upper triangle of this matrix. It costs n² operations for each column. */
    public DdMatrix backsolve(DdMatrix b) {
        return substitute("backsolve", Triangle.UPPER, Transpose.NO, b);
    }

    /** The X with op(U) X = B. */
    public DdMatrix backsolve(DdMatrix b, Transpose op) {
        return substitute("backsolve", Triangle.UPPER, op, b);
    }

    /**
     * The inverse, at 8n³/3 operations. To solve a system, {@link #solve} is faster and more accurate.
     *
     * @throws SingularMatrixException if A is singular to working precision
     */
    public DdMatrix invert() {
        requireSquare("invert");
        return lu().invert();
    }

    /** (Rᵀ R)⁻¹, exactly symmetric, where R is the upper triangle of this matrix. */
    public DdMatrix chol2inv() {
        requireSquare("chol2inv");
        DdMatrix identity = wrap(View.zeros(layout()).fillDiagonal(1));
        return solution(substitute("chol2inv", Triangle.UPPER, Transpose.NO, identity)
                .tcrossprod()
                .view());
    }

    /** The matrix exponential, at about 15n³ operations and 2n³ more for each doubling of the norm beyond 4. */
    public DdMatrix expm() {
        requireSquare("expm");
        requireFinite("expm");
        return MatrixExponential.of(wrap(view()));
    }

    /** The determinant, which is 0 if A is singular. It soon overflows or underflows; {@link Lu} has its logarithm. */
    public double determinant() {
        requireSquare("determinant");
        return lu().determinant();
    }

    /** An estimate of 1 / (‖A‖₁ ‖A⁻¹‖₁), at the cost of {@link #lu}. */
    public double rcond() {
        requireSquare("rcond");
        return lu().rcond();
    }

    final void requireSystem(String operation, DdMatrix b) {
        require(
                getNumRows() == b.getNumRows(),
                operation,
                b,
                "a matrix and a right-hand side with the same number of rows");
        b.requireFinite(operation);
    }

    /** A computed solution, unless it has overflowed. */
    final DdMatrix solution(View x) {
        if (!Norms.isFinite(x)) {
            throw new SingularMatrixException("The solution of the " + shape()
                    + " system is not finite: it overflows, or" + " the matrix has a NaN or an infinite entry.");
        }
        return wrap(x);
    }

    private DdMatrix substitute(String operation, Triangle part, Transpose op, DdMatrix b) {
        requireSquare(operation);
        requireSystem(operation, b);
        double[] diagonal = Margins.diagonal(view());
        for (int i = 0; i < diagonal.length; i++) {
            if (diagonal[i] == 0 || !Double.isFinite(diagonal[i])) {
                throw new SingularMatrixException("The triangular matrix has no inverse: its diagonal entry " + i
                        + " (from 0) is " + diagonal[i] + ".");
            }
        }
        View x = b.view().copy();
        TriangularSolve.solve(op == Transpose.YES ? part.t() : part, op.of(view()), x);
        return solution(x).namedAs(b);
    }

    private DdMatrix given(Layout needed) {
        DdMatrix given = wrap(view().in(needed));
        useUp();
        return given;
    }
}
