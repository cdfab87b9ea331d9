package tessera.dmat;

import java.util.function.DoubleBinaryOperator;
import tessera.dmat.entry.Norms;
import tessera.dmat.entry.Symmetry;
import tessera.dmat.entry.Truth;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * A {@link DdMatrix}'s comparisons and logic. A mask is a matrix in which 0 is false, any other number is true, and NaN
 * is unknown, like R's NA; a comparison with NaN gives NaN. Predicates are plain booleans, the same on every rank.
 */
abstract class Logic extends Functions {
    Logic(Grid grid, View view) {
        super(grid, view);
    }

    public DdMatrix lessThan(DdMatrix other) {
        return zip("lessThan", other, (x, y) -> Truth.ofComparison(x < y, x, y));
    }

    public DdMatrix lessThan(double y) {
        return map(x -> Truth.ofComparison(x < y, x, y));
    }

    public DdMatrix atMost(DdMatrix other) {
        return zip("atMost", other, (x, y) -> Truth.ofComparison(x <= y, x, y));
    }

    public DdMatrix atMost(double y) {
        return map(x -> Truth.ofComparison(x <= y, x, y));
    }

    public DdMatrix greaterThan(DdMatrix other) {
        return zip("greaterThan", other, (x, y) -> Truth.ofComparison(x > y, x, y));
    }

    public DdMatrix greaterThan(double y) {
        return map(x -> Truth.ofComparison(x > y, x, y));
    }

    public DdMatrix atLeast(DdMatrix other) {
        return zip("atLeast", other, (x, y) -> Truth.ofComparison(x >= y, x, y));
    }

    public DdMatrix atLeast(double y) {
        return map(x -> Truth.ofComparison(x >= y, x, y));
    }

    public DdMatrix equalTo(DdMatrix other) {
        return zip("equalTo", other, (x, y) -> Truth.ofComparison(x == y, x, y));
    }

    public DdMatrix equalTo(double y) {
        return map(x -> Truth.ofComparison(x == y, x, y));
    }

    public DdMatrix notEqualTo(DdMatrix other) {
        return zip("notEqualTo", other, (x, y) -> Truth.ofComparison(x != y, x, y));
    }

    public DdMatrix notEqualTo(double y) {
        return map(x -> Truth.ofComparison(x != y, x, y));
    }

    public DdMatrix and(DdMatrix other) {
        return zip("and", other, Truth::and);
    }

    public DdMatrix or(DdMatrix other) {
        return zip("or", other, Truth::or);
    }

    public DdMatrix xor(DdMatrix other) {
        return zip("xor", other, Truth::xor);
    }

    public DdMatrix not() {
        return map(Truth::not);
    }

    public DdMatrix isNaN() {
        return map(x -> Truth.of(Double.isNaN(x)));
    }

    public DdMatrix isFinite() {
        return map(x -> Truth.of(Double.isFinite(x)));
    }

    public DdMatrix isInfinite() {
        return map(x -> Truth.of(Double.isInfinite(x)));
    }

    /** The entry of {@code yes} where this mask is true, that of {@code no} where it is false, and NaN where it is NaN. */
    public DdMatrix ifElse(DdMatrix yes, DdMatrix no) {
        // Adding -0.0 changes no number, not even the sign of a zero.
        return ifElse(yes, -0.0).zip("ifElse", ifElse(-0.0, no), Double::sum);
    }

    public DdMatrix ifElse(DdMatrix yes, double no) {
        return zip("ifElse", yes, (test, y) -> Truth.choose(test, y, no));
    }

    public DdMatrix ifElse(double yes, DdMatrix no) {
        return zip("ifElse", no, (test, n) -> Truth.choose(test, yes, n));
    }

    public DdMatrix ifElse(double yes, double no) {
        return map(test -> Truth.choose(test, yes, no));
    }

    public boolean anyNaN() {
        return grid.world().any(Double.isNaN(view().local().fold(0, Math::max)));
    }

    /** Whether an entry is NaN or infinite. */
    public boolean hasUncountable() {
        return !Norms.isFinite(view());
    }

    /** Whether the shapes are equal, and each pair of entries is equal, both NaN, or at most {@code tolerance} apart. */
    public boolean isIdentical(DdMatrix other, double tolerance) {
        requireSameRanks("isIdentical", other);
        return getNumRows() == other.getNumRows()
                && getNumCols() == other.getNumCols()
                && agrees(other.view(), (x, y) -> Double.compare(x, y) == 0 || Math.abs(x - y) <= tolerance ? 0 : 1);
    }

    /** Whether this matrix is square and, but for rounding, its own transpose: the test of {@code eigenSymmetric}. */
    public boolean isSymmetric() {
        return isSymmetric(Symmetry.TOLERANCE);
    }

    /**
     * The same with a relative tolerance of the caller's choice; 0 asks for equality. As in R, a NaN or an infinity
     * passes if its mirror image is the same.
     */
    public boolean isSymmetric(double tolerance) {
        if (getNumRows() != getNumCols()) {
            return false;
        }
        if (!hasUncountable()) {
            return Symmetry.holds(view(), tolerance);
        }
        return agrees(
                        view().t(),
                        (x, y) -> Double.compare(x, y) == 0 || (Double.isFinite(x) && Double.isFinite(y)) ? 0 : 1)
                && Symmetry.holds(map(x -> Double.isFinite(x) ? x : 0).view(), tolerance);
    }

    /** Whether {@code mismatch} is 0 for every pair of entries, which it gets in either order. */
    private boolean agrees(View other, DoubleBinaryOperator mismatch) {
        Tile mismatches = other.copy(layout()).local().update(view().local(), mismatch);
        return grid.world().all(mismatches.fold(0, Math::max) == 0);
    }
}
