package tessera.dmat;

import tessera.dmat.entry.Arithmetic;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** The usual functions of each entry of a {@link DdMatrix}. Nothing moves. For any other, use {@link #map}. */
abstract class Functions extends Elementwise {
    Functions(Grid grid, View view) {
        super(grid, view);
    }

    public DdMatrix negative() {
        return map(x -> -x);
    }

    public DdMatrix abs() {
        return map(Math::abs);
    }

    public DdMatrix sign() {
        return map(Math::signum);
    }

    public DdMatrix sqrt() {
        return map(Math::sqrt);
    }

    public DdMatrix elementExp() {
        return map(Math::exp);
    }

    public DdMatrix expm1() {
        return map(Math::expm1);
    }

    /** The natural logarithm. */
    public DdMatrix elementLog() {
        return map(Math::log);
    }

    public DdMatrix log2() {
        return map(Arithmetic::log2);
    }

    public DdMatrix log10() {
        return map(Math::log10);
    }

    public DdMatrix log1p() {
        return map(Math::log1p);
    }

    public DdMatrix sin() {
        return map(Math::sin);
    }

    public DdMatrix cos() {
        return map(Math::cos);
    }

    public DdMatrix tan() {
        return map(Math::tan);
    }

    public DdMatrix asin() {
        return map(Math::asin);
    }

    public DdMatrix acos() {
        return map(Math::acos);
    }

    public DdMatrix atan() {
        return map(Math::atan);
    }

    public DdMatrix sinh() {
        return map(Math::sinh);
    }

    public DdMatrix cosh() {
        return map(Math::cosh);
    }

    public DdMatrix tanh() {
        return map(Math::tanh);
    }

    public DdMatrix floor() {
        return map(Math::floor);
    }

    public DdMatrix ceiling() {
        return map(Math::ceil);
    }

    /** Rounded towards zero. */
    public DdMatrix trunc() {
        return map(x -> x < 0 ? Math.ceil(x) : Math.floor(x));
    }

    /** The nearest whole numbers; a half goes to the even one. */
    public DdMatrix round() {
        return map(Math::rint);
    }

    /** Rounded to so many decimals, or with a negative number to tens, hundreds and so on. */
    public DdMatrix round(int digits) {
        return map(x -> Arithmetic.round(x, digits));
    }
}
