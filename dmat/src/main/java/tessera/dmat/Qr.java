package tessera.dmat;

import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;
import tessera.dmat.entry.Norms;
import tessera.dmat.factor.BlockedQr;
import tessera.dmat.factor.NormEstimate;
import tessera.dmat.factor.Reflectors;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.tall.IndependentColumns;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;

/**
 * The factorization A = Q R of an m x n matrix, with k = min(m, n). No entry on the diagonal of R is negative, which
 * makes the factors of a matrix of full rank unique. All methods are collective.
 */
public final class Qr {
    private final DdMatrix factors;
    private final Reflectors reflectors;

    /** The signs that take the reflectors' Q and R to ours. */
    private final double[] signs;

    /** Overwrites {@code a}, which is finite. */
    Qr(DdMatrix a) {
        reflectors = BlockedQr.factor(a.grid, a.view());
        factors = a;
        signs = Arrays.stream(Replicated.diagonal(a.view()))
                .map(d -> d < 0 ? -1 : 1)
                .toArray();
    }

    /** The m x k Q, with orthonormal columns. */
    public DdMatrix q() {
        return formQ(signs.length);
    }

    /** The square orthogonal Q, whose first k columns are {@link #q}. */
    public DdMatrix completeQ() {
        return formQ(factors.getNumRows());
    }

    /** The k x n upper triangular R. */
    public DdMatrix r() {
        View r = factors.view().rows(0, signs.length).copy(factors.grid.layout(signs.length, factors.getNumCols()));
        return factors.wrap(applySigns(r).keep(Triangle.UPPER));
    }

    /** Q B for the square Q, which is not formed. */
    public DdMatrix qy(DdMatrix b) {
        View product = applySigns(copyOf("qy", b));
        reflectors.apply(product);
        return factors.wrap(product);
    }

    public DdMatrix qy(SimpleMatrix b) {
        return qy(factors.operand(b));
    }

    /** Qᵀ B for the square Q, which is not formed. */
    public DdMatrix qty(DdMatrix b) {
        View product = copyOf("qty", b);
        reflectors.applyTransposed(product);
        return factors.wrap(applySigns(product));
    }

    public DdMatrix qty(SimpleMatrix b) {
        return qty(factors.operand(b));
    }

    /**
     * The least squares solution of A X = B.
     *
     * @throws SingularMatrixException if the columns of A are linearly dependent to working precision
     */
    public DdMatrix solve(DdMatrix b) {
        factors.requireSystem("solve", b);
        if (!hasIndependentColumns()) {
            throw LeastSquares.dependent("columns", factors.shape(), "");
        }
        return solveIndependent(b);
    }

    /** The same, given independent columns. */
    DdMatrix solveIndependent(DdMatrix b) {
        View rotated = b.view().copy();
        reflectors.applyTransposed(rotated);
        View x = rotated.rows(0, signs.length).copy(factors.grid.layout(signs.length, b.getNumCols()));
        TriangularSolve.solve(Triangle.UPPER, triangle(), x);
        return factors.solution(x).namedAs(b);
    }

    public DdMatrix solve(SimpleMatrix b) {
        return solve(factors.operand(b));
    }

    /** The X of least norm with Aᵀ X = B, given independent columns. */
    DdMatrix solveTransposed(DdMatrix b) {
        View x = factors.zeros(factors.getNumRows(), b.getNumCols());
        x.rows(0, signs.length).copyFrom(b.view());
        substituteTransposed(x);
        return factors.solution(x).namedAs(b);
    }

    /** Overwrites B with A⁻¹ B, for a square A and with no check. */
    void substitute(View x) {
        reflectors.applyTransposed(x);
        TriangularSolve.solve(Triangle.UPPER, triangle(), x);
    }

    /** Overwrites B, padded with zeros to the height of A, with the X of least norm with Aᵀ X = B. */
    void substituteTransposed(View x) {
        TriangularSolve.solve(Triangle.LOWER, triangle().t(), x.rows(0, signs.length));
        reflectors.apply(x);
    }

    /** The numbers whose product, times {@link #reflectionSign}, is the determinant of a square A. */
    double[] pivots() {
        return Replicated.diagonal(factors.view());
    }

    int reflectionSign() {
        return reflectors.sign();
    }

    /**
     * The rule of {@link IndependentColumns}, estimated: the least independence of any column is 1 / ‖D R⁻¹‖₁, where D
     * holds the norms of the columns.
     */
    boolean hasIndependentColumns() {
        if (signs.length < factors.getNumCols()) {
            return false;
        }
        View r = r().view();
        if (Arrays.stream(Replicated.diagonal(r)).anyMatch(d -> d == 0)) {
            return false;
        }
        double[] ones = new double[signs.length];
        Arrays.fill(ones, 1);
        double dependence = NormEstimate.scaled(
                Norms.ofColumns(r),
                ones,
                factors.grid.layout(ones.length, 1),
                x -> TriangularSolve.solve(Triangle.UPPER, r, x),
                x -> TriangularSolve.solve(Triangle.LOWER, r.t(), x));
        return dependence * IndependentColumns.TOLERANCE < 1;
    }

    private View triangle() {
        return factors.view().rows(0, signs.length);
    }

    private DdMatrix formQ(long cols) {
        View q = factors.zeros(factors.getNumRows(), cols);
        reflectors.form(q);
        return factors.wrap(applySigns(q.t()).t());
    }

    private View copyOf(String operation, DdMatrix b) {
        factors.require(factors.getNumRows() == b.getNumRows(), operation, b, "matrices with the same number of rows");
        return b.view().copy();
    }

    private View applySigns(View a) {
        View top = a.rows(0, signs.length);
        top.local().scaleRows(Replicated.localPart(top.rowAxis(), signs), 0);
        return a;
    }

    @Override
    public String toString() {
        return "QR factors of a " + factors.shape() + " matrix";
    }
}
