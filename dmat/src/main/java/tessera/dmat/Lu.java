package tessera.dmat;

import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.dmat.entry.Elementwise;
import tessera.dmat.entry.Norms;
import tessera.dmat.entry.Sizes;
import tessera.dmat.factor.BlockedLu;
import tessera.dmat.factor.NormEstimate;
import tessera.dmat.factor.Refinement;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.view.Mover;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.RowSwaps;
import tessera.dmat.view.View;

/**
 * The factorization P A = L U with partial pivoting. If the rows of a square A differ in size by more than about 10⁶,
 * pivots are chosen as if they were all of one size, and a copy of A is kept to refine solutions. All methods are
 * collective.
 */
public final class Lu {
    private static final double EPSILON = Math.ulp(1.0);

    /** A pivot below this share of its column is worth a condition estimate at once. */
    private static final double SUSPECT = 1e-8;

    /** Bounds on the condition number that differ by less than this factor do not tell which pivots are better. */
    private static final double NEAR_TIE = 1e3;

    private final RowScales rowScales;

    /** Of the matrix with its rows scaled, as are the column sizes and the pivots. */
    private final DdMatrix factors;

    private final RowSwaps swaps;
    private final double[] columnSizes;
    private final double norm;
    private final LuErrors errors;
    private final boolean grown;

    /** Takes over solutions and determinants from factors that have grown too much to give them. */
    private final @Nullable Qr standIn;

    /** The matrix with its rows scaled, kept to refine solutions if it needed scaling. */
    private final @Nullable View scaled;

    private final double[] pivots;
    private OptionalDouble scaledCondition = OptionalDouble.empty();
    private OptionalDouble bestCondition = OptionalDouble.empty();
    private @Nullable Determinant determinant;

    /** Overwrites {@code a}, which is finite. It is a copy of {@code original}, if there is one, and has these column sums. */
    private Lu(DdMatrix a, @Nullable DdMatrix original, double[] sizes, RowScales rowScales) {
        this.rowScales = rowScales;
        // Pivoting fills a lower triangle in, which cancels digits of its determinant. It leaves an upper one as it is.
        determinant = Determinant.ofLowerTriangle(a.view()).orElse(null);
        norm = Arrays.stream(sizes).max().orElse(0);
        columnSizes = rowScales.isNone() ? sizes : Norms.absoluteColumnSums(rowScales.apply(a.view()));
        swaps = BlockedLu.factor(a.grid, a.view());
        factors = a;
        errors = new LuErrors(a, columnSizes);
        grown = a.getNumRows() == a.getNumCols() && errors.hasGrown();
        standIn = grown && original != null
                ? a.wrap(rowScales.apply(original.view().copy(a.layout()))).qrInPlace()
                : null;
        scaled = original == null || rowScales.isNone()
                ? null
                : rowScales.apply(original.view().copy());
        pivots = standIn == null ? Replicated.diagonal(a.view()) : standIn.pivots();
    }

    /** Factors a copy of a matrix. While the matrix is at hand, it tries again if the pivots may be to blame. */
    static Lu of(DdMatrix a) {
        Sizes sizes = finiteSizes(a);
        Function<RowScales, Lu> with =
                scales -> new Lu(a.redistribute(BlockedLu.layoutFor(a.grid, a.view())), a, sizes.columns(), scales);
        Lu first = with.apply(RowScales.byLargestEntry(a.view(), sizes));
        if (!first.isSuspect() || (first.rowScales.isNone() && !first.isSingular())) {
            return first;
        }
        // Rows also differ in size if only some have an entry in a large column. Scaling those misleads the pivoting.
        RowScales fitted = RowScales.byAllEntries(a.view());
        Lu best = fitted.resembles(first.rowScales) ? first : first.orBetter(with.apply(fitted));
        boolean triedUnscaled = fitted.isNone() || first.rowScales.isNone();
        return triedUnscaled || !best.isSingular() ? best : best.orBetter(with.apply(RowScales.NONE));
    }

    /** Overwrites a matrix in the layout that {@link BlockedLu} needs. */
    static Lu overwriting(DdMatrix a) {
        Sizes sizes = finiteSizes(a);
        return new Lu(a, null, sizes.columns(), RowScales.byLargestEntry(a.view(), sizes));
    }

    private static Sizes finiteSizes(DdMatrix a) {
        Sizes sizes = Sizes.of(a.view());
        if (!Arrays.stream(sizes.columns()).allMatch(Double::isFinite)) {
            a.requireFinite("lu");
        }
        return sizes;
    }

    /** L: ones on the diagonal and, unless the rows of A differ widely in size, no entry larger than 1 in magnitude. */
    public DdMatrix lower() {
        RowScales scales = rowScales.after(swaps, factors.view());
        View l = factors.view().cols(0, pivots.length).copy().keep(Triangle.UNIT_LOWER);
        return factors.wrap(
                Elementwise.updateWithIndices(l, (i, j, x) -> Math.scalb(x, scales.power(j) - scales.power(i))));
    }

    public DdMatrix upper() {
        RowScales scales = rowScales.after(swaps, factors.view());
        View u = factors.view().rows(0, pivots.length).copy().keep(Triangle.UPPER);
        return factors.wrap(Elementwise.updateWithIndices(u, (i, _, x) -> Math.scalb(x, -scales.power(i))));
    }

    /** P B: the rows of B in pivot order. */
    public DdMatrix permute(DdMatrix b) {
        factors.require(factors.getNumRows() == b.getNumRows(), "permute", b, "matrices with the same number of rows");
        DdMatrix permuted = b.copy();
        swaps.apply(permuted.view(), new Mover());
        return permuted;
    }

    /**
     * The X with A X = B, at 2n² operations for each column.
     *
     * @throws SingularMatrixException if A is singular to working precision
     */
    public DdMatrix solve(DdMatrix b) {
        factors.requireSystem("solve", b);
        return solveInPlace(b.view().copy()).namedAs(b);
    }

    public DdMatrix solve(SimpleMatrix b) {
        return solve(factors.operand(b));
    }

    /** A⁻¹, under the same condition as {@link #solve}. */
    public DdMatrix invert() {
        return solveInPlace(View.zeros(factors.layout()).fillDiagonal(1));
    }

    /**
     * Whether A is singular to working precision: its condition number exceeds 1/ε = 4.5 · 10¹⁵, so that no digit of a
     * solution could be trusted, and the scale of its rows and columns is not the cause.
     */
    public boolean isSingular() {
        if (hasZeroPivot()) {
            return true;
        }
        return scaledCondition() * EPSILON > 1 && (rowScales.isNone() || bestCondition() > LuErrors.SAFE_CONDITION);
    }

    /** An estimate of 1 / (‖A‖₁ ‖A⁻¹‖₁), at O(n²) operations. */
    public double rcond() {
        if (hasZeroPivot()) {
            return 0;
        }
        double condition = NormEstimate.scaled(
                constant(norm), constant(1), factors.grid.layout(pivots.length, 1), this::substitute, x -> {
                    substituteScaledTransposed(x);
                    rowScales.apply(x);
                });
        return Math.min(1, 1 / condition);
    }

    /**
     * The same once the units of the rows and columns are taken out. It tells better how many digits a solution keeps:
     * that of a diagonal matrix is 1.
     */
    public double rcondScaled() {
        if (hasZeroPivot()) {
            return 0;
        }
        return Math.min(1, 1 / (rowScales.isNone() ? scaledCondition() : Math.min(scaledCondition(), bestCondition())));
    }

    /** 1 or -1; or 0 if the determinant cannot be told from the rounding error in it. */
    public int determinantSign() {
        return findDeterminant().sign();
    }

    /** The natural logarithm of the determinant's magnitude: −∞ if its sign is 0. */
    public double logAbsDeterminant() {
        return findDeterminant().logMagnitude();
    }

    /** The determinant, which overflows or underflows only if its true value does. */
    public double determinant() {
        return findDeterminant().value();
    }

    private Determinant findDeterminant() {
        if (determinant == null) {
            determinant = isSingular() ? accurateDeterminant() : productOfPivots();
        }
        return determinant;
    }

    private Determinant productOfPivots() {
        return Determinant.of(
                pivots, standIn == null ? swaps.sign() : standIn.reflectionSign(), -rowScales.totalPower());
    }

    private boolean isSuspect() {
        return factors.getNumRows() == factors.getNumCols()
                && (!rowScales.isNone()
                        || IntStream.range(0, pivots.length)
                                .anyMatch(j -> Math.abs(pivots[j]) <= SUSPECT * columnSizes[j]));
    }

    /** The other wins a near tie, since a row that loses every pivot can underflow without raising the bound. */
    private Lu orBetter(Lu other) {
        return !other.isSingular() && (isSingular() || other.bestCondition() < NEAR_TIE * bestCondition())
                ? other
                : this;
    }

    private DdMatrix solveInPlace(View x) {
        if (isSingular()) {
            String why = hasZeroPivot()
                    ? "exactly singular"
                    : String.format(
                            Locale.ROOT,
                            "singular to working precision (condition number about %.1e)",
                            scaledCondition());
            throw new SingularMatrixException("The " + factors.shape() + " matrix is " + why
                    + ", so the system has no unique solution. " + LeastSquares.WAYS_OUT);
        }
        if (scaled == null) {
            substitute(x);
        } else {
            Refinement.solve(scaled, this::substituteScaled, rowScales.apply(x));
        }
        return factors.solution(x);
    }

    /** Overwrites B with the solution, with no check. */
    void substitute(View x) {
        substituteScaled(rowScales.apply(x));
    }

    private void substituteScaled(View x) {
        if (standIn != null) {
            standIn.substitute(x);
            return;
        }
        swaps.apply(x, new Mover());
        BlockedLu.solve(factors.view(), x);
    }

    private void substituteScaledTransposed(View x) {
        if (standIn != null) {
            standIn.substituteTransposed(x);
            return;
        }
        BlockedLu.solveTransposed(factors.view(), x);
        swaps.undo(x, new Mover());
    }

    /** The condition number with the rows scaled, and then the columns brought to one size. */
    private double scaledCondition() {
        if (scaledCondition.isEmpty()) {
            scaledCondition = OptionalDouble.of(NormEstimate.scaled(
                    columnSizes,
                    constant(1),
                    factors.grid.layout(pivots.length, 1),
                    this::substituteScaled,
                    this::substituteScaledTransposed));
        }
        return scaledCondition.getAsDouble();
    }

    private double bestCondition() {
        if (bestCondition.isEmpty()) {
            bestCondition = OptionalDouble.of(errors.bestCondition());
        }
        return bestCondition.getAsDouble();
    }

    /**
     * The determinant, or 0 unless it is proved to be more than rounding error. No scaling changes its relative
     * error, so that of a triangular matrix is accurate whatever its condition number. The inverse of a large one
     * overflows, and then only the pivots can tell.
     */
    private Determinant accurateDeterminant() {
        if (grown || hasZeroPivot()) {
            return Determinant.ZERO;
        }
        boolean accurate = Double.isFinite(bestCondition())
                ? bestCondition() <= LuErrors.SAFE_CONDITION
                : !errors.hasCancelledPivot();
        return accurate ? productOfPivots() : Determinant.ZERO;
    }

    /** The first question of every verdict, so it also refuses factors that can give none. */
    private boolean hasZeroPivot() {
        factors.requireSquare("A solution, determinant or condition number from lu");
        if (grown && standIn == null) {
            throw new TesseraException("Elimination is unstable for this " + factors.shape()
                    + " matrix, and luInPlace has overwritten it. lu() keeps the matrix, and turns to QR.");
        }
        return Arrays.stream(pivots).anyMatch(pivot -> pivot == 0);
    }

    private double[] constant(double value) {
        double[] vector = new double[pivots.length];
        Arrays.fill(vector, value);
        return vector;
    }

    @Override
    public String toString() {
        return "LU factors of a " + factors.shape() + " matrix";
    }
}
