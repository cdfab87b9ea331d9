package tessera.dmat;

import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import tessera.dmat.entry.Norms;
import tessera.dmat.factor.BlockedLu;
import tessera.dmat.factor.NormEstimate;
import tessera.dmat.local.Triangle;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.view.Margins;
import tessera.dmat.view.Mover;
import tessera.dmat.view.RowSwaps;
import tessera.dmat.view.View;

/** The factorization P A = L U with partial pivoting. All methods are collective. */
public final class Lu {
    private static final double EPSILON = Math.ulp(1.0);

    private final DdMatrix factors;
    private final RowSwaps swaps;
    private final double[] pivots;
    private final double[] columnSizes;
    private OptionalDouble scaledCondition = OptionalDouble.empty();

    /** Overwrites {@code a}. */
    Lu(DdMatrix a) {
        columnSizes = Norms.absoluteColumnSums(a.view);
        if (!Arrays.stream(columnSizes).allMatch(Double::isFinite)) {
            a.requireFinite("lu");
        }
        swaps = BlockedLu.factor(a.grid, a.view);
        factors = a;
        pivots = Margins.diagonal(a.view);
    }

    /** L: ones on the diagonal, and no entry larger than 1 in magnitude. */
    public DdMatrix lower() {
        View stored = factors.view.cols(0, pivots.length);
        return factors.wrap(stored.copy().keep(Triangle.UNIT_LOWER));
    }

    public DdMatrix upper() {
        View stored = factors.view.rows(0, pivots.length);
        return factors.wrap(stored.copy().keep(Triangle.UPPER));
    }

    /** P B: the rows of B in pivot order. */
    public DdMatrix permute(DdMatrix b) {
        factors.require(factors.getNumRows() == b.getNumRows(), "permute", b, "matrices with the same number of rows");
        DdMatrix permuted = b.copy();
        swaps.apply(permuted.view, new Mover());
        return permuted;
    }

    /**
     * The X with A X = B, at 2n² operations for each column.
     *
     * @throws SingularMatrixException if A is singular to working precision
     */
    public DdMatrix solve(DdMatrix b) {
        factors.requireSystem("solve", b);
        return solveInPlace(b.view.copy());
    }

    public DdMatrix solve(SimpleMatrix b) {
        return solve(factors.operand(b));
    }

    /** A⁻¹, under the same condition as {@link #solve}. */
    public DdMatrix invert() {
        return solveInPlace(View.zeros(factors.layout()).fillDiagonal(1));
    }

    /**
     * Whether A is singular to working precision: its condition number, with the columns scaled to one size, exceeds
     * 1/ε = 4.5 · 10¹⁵, so that no digit of a solution could be trusted.
     */
    public boolean isSingular() {
        if (scaledCondition.isEmpty()) {
            scaledCondition = OptionalDouble.of(inverseNorm(columnSizes));
        }
        return scaledCondition.getAsDouble() * EPSILON > 1;
    }

    /** An estimate of 1 / (‖A‖₁ ‖A⁻¹‖₁), at O(n²) operations. */
    public double rcond() {
        double[] norm = new double[columnSizes.length];
        Arrays.fill(norm, Arrays.stream(columnSizes).max().orElse(0));
        return Math.min(1, 1 / inverseNorm(norm));
    }

    /** 1 or -1; or 0 if the determinant cannot be told from the rounding error in it. */
    public int determinantSign() {
        if (hasZeroPivot() || (isSingular() && hasCancelledPivot())) {
            return 0;
        }
        return Arrays.stream(pivots).filter(pivot -> pivot < 0).count() % 2 == 0 ? swaps.sign() : -swaps.sign();
    }

    /** The natural logarithm of the determinant's magnitude: −∞ if its sign is 0. */
    public double logAbsDeterminant() {
        return determinantSign() == 0
                ? Double.NEGATIVE_INFINITY
                : Arrays.stream(pivots)
                        .map(pivot -> StrictMath.log(Math.abs(pivot)))
                        .sum();
    }

    /** The determinant, which overflows or underflows only if its true value does. */
    public double determinant() {
        int sign = determinantSign();
        if (sign == 0) {
            return 0;
        }
        double fraction = 1;
        long exponent = 0;
        for (double pivot : pivots) {
            fraction *= Math.scalb(Math.abs(pivot), -Math.getExponent(pivot));
            exponent += Math.getExponent(pivot) + Math.getExponent(fraction);
            fraction = Math.scalb(fraction, -Math.getExponent(fraction));
        }
        return sign * Math.scalb(fraction, Math.clamp(exponent, -4096, 4096));
    }

    private DdMatrix solveInPlace(View x) {
        if (isSingular()) {
            String why = hasZeroPivot()
                    ? "exactly singular"
                    : String.format(
                            Locale.ROOT,
                            "singular to working precision (condition number about %.1e)",
                            scaledCondition.orElseThrow());
            throw new SingularMatrixException(
                    "The " + factors.shape() + " matrix is " + why
                            + ", so the system has no unique solution. lmFit drops dependent columns, and solveMinimumNorm gives the shortest solution.");
        }
        substitute(x);
        return factors.solution(x);
    }

    /** Overwrites B with the solution, with no check. */
    void substitute(View x) {
        swaps.apply(x, new Mover());
        TriangularSolve.solve(Triangle.UNIT_LOWER, factors.view, x);
        TriangularSolve.solve(Triangle.UPPER, factors.view, x);
    }

    private void substituteTransposed(View x) {
        TriangularSolve.solve(Triangle.LOWER, factors.view.t(), x);
        TriangularSolve.solve(Triangle.UNIT_UPPER, factors.view.t(), x);
        swaps.undo(x, new Mover());
    }

    /** ‖diag(scales) A⁻¹‖₁, estimated. */
    private double inverseNorm(double[] scales) {
        if (hasZeroPivot()) {
            return Double.POSITIVE_INFINITY;
        }
        double[] ones = new double[scales.length];
        Arrays.fill(ones, 1);
        return NormEstimate.scaled(
                scales, ones, factors.grid.layout(ones.length, 1), this::substitute, this::substituteTransposed);
    }

    private boolean hasZeroPivot() {
        factors.requireSquare("A solution, determinant or condition number from lu");
        return Arrays.stream(pivots).anyMatch(pivot -> pivot == 0);
    }

    /**
     * Whether a pivot is what was left when far larger terms cancelled. If none is, a huge condition number comes from
     * scale or from triangular structure, and the determinant is still accurate.
     */
    private boolean hasCancelledPivot() {
        View products = factors.view.t().copy(factors.layout()).keep(Triangle.UNIT_UPPER);
        products.local().update(factors.view.local(), (l, u) -> l * u);
        double[] terms = Norms.absoluteColumnSums(products);
        return IntStream.range(0, pivots.length).anyMatch(j -> Math.abs(pivots[j]) < Math.sqrt(EPSILON) * terms[j]);
    }
}
