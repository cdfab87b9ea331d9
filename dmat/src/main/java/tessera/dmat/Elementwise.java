package tessera.dmat;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** A {@link DdMatrix}'s operations entry by entry. Data moves only if the operands' layouts differ. */
abstract class Elementwise extends Stored {
    Elementwise(Grid grid, View view) {
        super(grid, view);
    }

    /** f of each entry. */
    public DdMatrix map(DoubleUnaryOperator f) {
        View result = view.copy();
        result.local().update(f);
        return wrap(result);
    }

    /** f of each entry and the one at the same place in {@code other}. */
    public DdMatrix map(DdMatrix other, DoubleBinaryOperator f) {
        return zip("map", other, f);
    }

    public DdMatrix plus(DdMatrix other) {
        return zip("plus", other, Double::sum);
    }

    public DdMatrix minus(DdMatrix other) {
        return zip("minus", other, (x, y) -> x - y);
    }

    public DdMatrix elementMult(DdMatrix other) {
        return zip("elementMult", other, (x, y) -> x * y);
    }

    public DdMatrix elementDiv(DdMatrix other) {
        return zip("elementDiv", other, (x, y) -> x / y);
    }

    public DdMatrix plus(double value) {
        return map(x -> x + value);
    }

    public DdMatrix minus(double value) {
        return map(x -> x - value);
    }

    public DdMatrix scale(double factor) {
        return map(x -> x * factor);
    }

    public DdMatrix divide(double divisor) {
        return map(x -> x / divisor);
    }

    private DdMatrix zip(String operation, DdMatrix other, DoubleBinaryOperator f) {
        require(
                getNumRows() == other.getNumRows() && getNumCols() == other.getNumCols(),
                operation,
                other,
                "matrices of one shape");
        View result = other.view.copy(layout());
        result.local().update(view.local(), (y, x) -> f.applyAsDouble(x, y));
        return wrap(result);
    }
}
