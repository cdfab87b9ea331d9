package tessera.dmat;

import java.util.Arrays;
import java.util.Optional;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.dmat.entry.Elementwise;
import tessera.dmat.factor.BlockedLu;
import tessera.dmat.factor.LuFactors;
import tessera.dmat.factor.NormEstimate;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.solve.OriginalMatrix;
import tessera.dmat.solve.RowScales;
import tessera.dmat.view.Mover;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * The factorization P A = L U with partial pivoting. For a square A these are the factors that its {@link Solver} chose,
 * which gives the solutions too. All methods are collective.
 */
public final class Lu {
    private final Grid grid;
    private final LuFactors factors;

    /** Null unless A is square. */
    private final @Nullable Solver solver;

    private @Nullable Determinant determinant;

    private Lu(Solver solver, Optional<Determinant> known) {
        this.grid = solver.factors.grid;
        this.factors = solver.lu.factors;
        this.solver = solver;
        determinant = known.orElse(null);
    }

    private Lu(DdMatrix rectangle) {
        this.grid = rectangle.grid;
        this.factors = BlockedLu.factor(grid, rectangle.view());
        this.solver = null;
    }

    /** Factors a copy of a matrix. */
    static Lu of(DdMatrix a, OriginalMatrix original) {
        if (a.getNumRows() == a.getNumCols()) {
            return new Lu(Solver.of(a, original), Determinant.ofTriangle(a.view()));
        }
        a.requireFinite("lu");
        return new Lu(a.redistribute(BlockedLu.layoutFor(a.grid, a.view())));
    }

    /** Overwrites a finite matrix in the layout that {@link BlockedLu} needs. */
    static Lu overwriting(DdMatrix a) {
        Optional<Determinant> known = Determinant.ofTriangle(a.view());
        return a.getNumRows() == a.getNumCols() ? new Lu(Solver.overwriting(a), known) : new Lu(a);
    }

    /** L: ones on the diagonal and, unless the rows of A differ widely in size, no entry larger than 1 in magnitude. */
    public DdMatrix lower() {
        RowScales scales = swappedScales();
        View l = factors.entries().cols(0, order()).copy().keep(Triangle.UNIT_LOWER);
        return wrap(Elementwise.updateWithIndices(l, (i, j, x) -> Math.scalb(x, scales.power(j) - scales.power(i))));
    }

    public DdMatrix upper() {
        RowScales scales = swappedScales();
        View u = factors.entries().rows(0, order()).copy().keep(Triangle.UPPER);
        return wrap(Elementwise.updateWithIndices(u, (i, _, x) -> Math.scalb(x, -scales.power(i))));
    }

    /** P B: the rows of B in pivot order. */
    public DdMatrix permute(DdMatrix b) {
        DdMatrix a = wrap(factors.entries());
        a.require(a.getNumRows() == b.getNumRows(), "permute", b, "matrices with the same number of rows");
        DdMatrix permuted = b.copy();
        factors.swaps().apply(permuted.view(), new Mover());
        return permuted;
    }

    /** As {@link Solver#solve(DdMatrix)}. */
    public DdMatrix solve(DdMatrix b) {
        return solver().solve(b);
    }

    public DdMatrix solve(SimpleMatrix b) {
        return solver().solve(b);
    }

    /** As {@link Solver#invert}. */
    public DdMatrix invert() {
        return solver().invert();
    }

    /** As {@link Solver#isSingular}. */
    public boolean isSingular() {
        return solver().isSingular();
    }

    /** An estimate of 1 / (‖A‖₁ ‖A⁻¹‖₁), at O(n²) operations. */
    public double rcond() {
        if (solver().lu.hasZeroPivot()) {
            return 0;
        }
        double[] norms = new double[order()];
        Arrays.fill(norms, solver().norm);
        return Math.min(1, 1 / NormEstimate.scaled(grid, norms, solver().inverse()));
    }

    /** The same once the units of the rows and columns are taken out, so that it is 1 for a diagonal matrix. */
    public double rcondScaled() {
        ScaledLu lu = solver().lu;
        if (lu.hasZeroPivot()) {
            return 0;
        }
        double condition = lu.equations().condition();
        return Math.min(1, 1 / (lu.scales.isNone() ? condition : Math.min(condition, lu.bestCondition())));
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

    Solver solver() {
        if (solver == null) {
            throw new ShapeException(
                    "A solution, determinant or condition number from lu needs a square matrix, but this one is "
                            + wrap(factors.entries()).shape() + ".");
        }
        return solver;
    }

    private Determinant findDeterminant() {
        if (determinant == null) {
            determinant = solver().lu.determinant();
        }
        return determinant;
    }

    private RowScales swappedScales() {
        return solver == null ? RowScales.NONE : solver.lu.scales.after(factors.swaps(), factors.entries());
    }

    private int order() {
        return (int) Math.min(factors.entries().rows(), factors.entries().cols());
    }

    private DdMatrix wrap(View entries) {
        return new DdMatrix(grid, entries);
    }

    @Override
    public String toString() {
        return "LU factors of a " + wrap(factors.entries()).shape() + " matrix";
    }
}
