package tessera.dmat;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import tessera.dmat.entry.Arithmetic;
import tessera.dmat.entry.EntryOperator;
import tessera.dmat.entry.Pairwise;
import tessera.dmat.index.Diagonals;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * A {@link DdMatrix}'s arithmetic entry by entry. Of two operands, one may be a single row or column, which is then
 * repeated to the other's shape. Data moves only if their layouts differ.
 */
abstract class Elementwise extends Placement {
    private static final String FITTING_SHAPES = "matrices of one shape, or a matrix and a row or column that fits it";

    Elementwise(Grid grid, View view) {
        super(grid, view);
    }

    /** f of each entry. */
    public DdMatrix map(DoubleUnaryOperator f) {
        View result = view().copy();
        result.local().update(f);
        return named(result);
    }

    /** f of each entry and its partner in {@code other}. */
    public DdMatrix map(DdMatrix other, DoubleBinaryOperator f) {
        return zip("map", other, f);
    }

    /** f of each entry's row, column and value. */
    public DdMatrix elementOp(EntryOperator f) {
        return named(Pairwise.updateWithIndices(view().copy(), f));
    }

    /** Overwrites each entry x with f(x). */
    public void mapInPlace(DoubleUnaryOperator f) {
        view().local().update(f);
    }

    /** Overwrites each entry x with f(x, y), where y is its partner in a matrix of this shape, a row or a column. */
    public void mapInPlace(DdMatrix other, DoubleBinaryOperator f) {
        require(Pairwise.fits(view(), other.view()), "mapInPlace", other, FITTING_SHAPES);
        Pairwise.update(view(), other.view(), f);
    }

    /** f of each entry and the value for its row. {@code values} is a row or a column. */
    public DdMatrix sweepRows(DdMatrix values, DoubleBinaryOperator f) {
        View column = column("sweepRows", values, getNumRows());
        return named(Pairwise.update(view().copy(), column, f));
    }

    /** f of each entry and the value for its column. {@code values} is a row or a column. */
    public DdMatrix sweepCols(DdMatrix values, DoubleBinaryOperator f) {
        View row = column("sweepCols", values, getNumCols()).t();
        return named(Pairwise.update(view().copy(), row, f));
    }

    public DdMatrix plus(DdMatrix other) {
        return zip("plus", other, Double::sum);
    }

    public DdMatrix plus(double value) {
        return map(x -> x + value);
    }

    /** A + βB. */
    public DdMatrix plus(double beta, DdMatrix other) {
        return zip("plus", other, (x, y) -> x + beta * y);
    }

    /** A + D. */
    public DdMatrix plus(DiagonalMatrix d) {
        requireSquare("plus with a diagonal matrix");
        d.requireOrder(getNumRows(), "plus", this);
        return named(Diagonals.update(view().copy(), d.diag().view(), Double::sum));
    }

    public DdMatrix minus(DdMatrix other) {
        return zip("minus", other, (x, y) -> x - y);
    }

    public DdMatrix minus(double value) {
        return map(x -> x - value);
    }

    public DdMatrix elementMult(DdMatrix other) {
        return zip("elementMult", other, (x, y) -> x * y);
    }

    public DdMatrix scale(double factor) {
        return map(x -> x * factor);
    }

    public DdMatrix elementDiv(DdMatrix other) {
        return zip("elementDiv", other, (x, y) -> x / y);
    }

    public DdMatrix divide(double divisor) {
        return map(x -> x / divisor);
    }

    public DdMatrix elementPower(DdMatrix exponents) {
        return zip("elementPower", exponents, Arithmetic::power);
    }

    public DdMatrix elementPower(double exponent) {
        return map(x -> Arithmetic.power(x, exponent));
    }

    /** R's {@code %%}: the remainder has the sign of the divisor. */
    public DdMatrix mod(DdMatrix divisors) {
        return zip("mod", divisors, Arithmetic::mod);
    }

    public DdMatrix mod(double divisor) {
        return map(x -> Arithmetic.mod(x, divisor));
    }

    /** R's {@code %/%}: the quotient, rounded down. */
    public DdMatrix floorDiv(DdMatrix divisors) {
        return zip("floorDiv", divisors, Arithmetic::floorDiv);
    }

    public DdMatrix floorDiv(double divisor) {
        return map(x -> Arithmetic.floorDiv(x, divisor));
    }

    /** The smaller of each pair. */
    public DdMatrix pmin(DdMatrix other) {
        return zip("pmin", other, Math::min);
    }

    public DdMatrix pmin(double value) {
        return map(x -> Math.min(x, value));
    }

    /** The larger of each pair. */
    public DdMatrix pmax(DdMatrix other) {
        return zip("pmax", other, Math::max);
    }

    public DdMatrix pmax(double value) {
        return map(x -> Math.max(x, value));
    }

    final DdMatrix zip(String operation, DdMatrix other, DoubleBinaryOperator f) {
        boolean otherFits = Pairwise.fits(view(), other.view());
        require(otherFits || Pairwise.fits(other.view(), view()), operation, other, FITTING_SHAPES);
        View entries = otherFits
                ? Pairwise.update(view().copy(), other.view(), f)
                : Pairwise.update(other.view().copy(), view(), (y, x) -> f.applyAsDouble(x, y));
        if (colnames().size() == entries.cols()) {
            return named(entries);
        }
        return other.colnames().size() == entries.cols() ? other.named(entries) : wrap(entries);
    }
}
