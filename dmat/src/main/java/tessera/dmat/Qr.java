package tessera.dmat;

import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.dmat.entry.Norms;
import tessera.dmat.factor.BlockedQr;
import tessera.dmat.factor.Inverse;
import tessera.dmat.factor.Reflectors;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.solve.OriginalMatrix;
import tessera.dmat.solve.UpperFactor;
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

    private final OriginalMatrix original;
    private @Nullable UpperFactor upper;

    /** Overwrites {@code a}, which is finite and equal to the original. */
    Qr(DdMatrix a, OriginalMatrix original) {
        this.original = original;
        reflectors = BlockedQr.factor(a.grid, a.view());
        factors = a;
        signs = Arrays.stream(Replicated.diagonal(a.view()))
                .map(d -> d < 0 ? -1 : 1)
                .toArray();
    }

    /** Factors a copy of a finite matrix that outlives the factors unchanged. */
    static Qr ofUnchanging(DdMatrix a) {
        return new Qr(a.redistribute(BlockedQr.layoutFor(a.grid, a.view())), OriginalMatrix.unchanging(a.view()));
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
     * The least squares solution of A X = B, refined as that of a {@link Solver} is.
     *
     * @throws SingularMatrixException if the columns of A are linearly dependent to working precision
     */
    public DdMatrix solve(DdMatrix b) {
        factors.requireSystem("solve", b);
        if (!hasIndependentColumns()) {
            throw LeastSquares.dependent("columns", factors.shape(), "");
        }
        return solveIndependent(b).x();
    }

    /** The same, given independent columns. */
    SelectiveRefinement solveIndependent(DdMatrix b) {
        View rotated = b.view().copy();
        reflectors.applyTransposed(rotated);
        View x = rotated.rows(0, signs.length).copy(factors.grid.layout(signs.length, b.getNumCols()));
        Inverse.ofUpper(triangle()).apply(x);
        return new SelectiveRefinement(Solution.Method.QR, upper().leastSquares(), original, b, factors.solution(x));
    }

    public DdMatrix solve(SimpleMatrix b) {
        return solve(factors.operand(b));
    }

    /** The X of least norm with W X = B, where W is the transpose of A, given independent columns. */
    SelectiveRefinement solveTransposed(DdMatrix wide, DdMatrix b) {
        View x = factors.zeros(factors.getNumRows(), b.getNumCols());
        x.rows(0, signs.length).copyFrom(b.view());
        inverse().applyTransposed(x);
        return new SelectiveRefinement(
                Solution.Method.QR,
                upper().leastNorm(),
                OriginalMatrix.unchanging(wide.view()),
                b,
                factors.solution(x));
    }

    /** A⁻¹ for a square A, with no check. For a tall one, its transpose takes B padded with zeros to the X of least norm. */
    Inverse inverse() {
        Inverse r = Inverse.ofUpper(triangle());
        return Inverse.of(
                x -> {
                    reflectors.applyTransposed(x);
                    r.apply(x);
                },
                x -> {
                    r.applyTransposed(x.rows(0, signs.length));
                    reflectors.apply(x);
                });
    }

    /** The numbers whose product, times {@link #reflectionSign}, is the determinant of a square A. */
    double[] pivots() {
        return Replicated.diagonal(factors.view());
    }

    int reflectionSign() {
        return reflectors.sign();
    }

    /** The rule of {@link IndependentColumns}, estimated: the least independence of any column is 1 / the condition number. */
    boolean hasIndependentColumns() {
        return signs.length == factors.getNumCols()
                && Arrays.stream(pivots()).allMatch(pivot -> pivot != 0)
                && upper().condition() * IndependentColumns.TOLERANCE < 1;
    }

    UpperFactor upper() {
        if (upper == null) {
            upper = UpperFactor.of(factors.grid, triangle(), Norms.ofColumns(r().view()));
        }
        return upper;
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
