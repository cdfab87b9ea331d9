package tessera.dmat.solve;

import java.util.function.Function;
import tessera.comm.TesseraException;
import tessera.dmat.entry.Elementwise;
import tessera.dmat.entry.Norms;
import tessera.dmat.factor.Inverse;
import tessera.dmat.product.Summa;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * exp(A) = r(A / 2ˢ)^(2ˢ), where r is the Padé approximant of degree 13. The choice of s follows Al-Mohy and Higham
 * (2009): it goes by the norms of powers of A, since squaring more often than needed loses digits.
 */
public final class MatrixExponential {
    private static final int DEGREE = 13;

    /** Up to this norm, r is exact to working precision. */
    private static final double REACH = 4.25;

    /** The size of the first term of r's error: (13!)² / (26! 27!). */
    private static final double FIRST_ERROR_TERM = 8.83e-36;

    /** The logarithm of a norm whose sixth power is sure not to overflow. */
    private static final int SAFE_EXPONENT = 150;

    private MatrixExponential() {}

    /** exp(A) for a finite A, given a way to factor a matrix that it will not change. Collective. */
    public static View of(Grid grid, View matrix, Function<View, Inverse> factor) {
        int early = Math.max(0, Math.getExponent(Norms.one(matrix)) - SAFE_EXPONENT);
        View a = matrix.copy();
        a.local().scale(Math.scalb(1.0, -early));
        View a2 = Summa.multiply(grid, a, a);
        View a4 = Summa.multiply(grid, a2, a2);
        View a6 = Summa.multiply(grid, a4, a2);
        int halvings = halvings(
                Math.max(StrictMath.pow(Norms.one(a4), 1.0 / 4), StrictMath.pow(Norms.one(a6), 1.0 / 6)) / REACH);
        halvings += againstCancellation(grid, a, halvings);

        View[] powers = {a2, a4, a6};
        a.local().scale(Math.scalb(1.0, -halvings));
        for (int k = 0; k < powers.length; k++) {
            powers[k].local().scale(Math.scalb(1.0, -2 * (k + 1) * halvings));
        }
        View even = terms(grid, 0, powers);
        View odd = Summa.multiply(grid, a, terms(grid, 1, powers));
        View result = Elementwise.update(even.copy(), odd, Double::sum);
        // The denominator's eigenvalues are far from 0, however badly A is scaled.
        factor.apply(Elementwise.update(even, odd, (x, y) -> x - y)).apply(result);

        for (int k = 0; k < early + halvings; k++) {
            result = Summa.multiply(grid, result, result);
        }
        if (!Norms.isFinite(result)) {
            throw new TesseraException("The exponential of the " + a.rows() + " x " + a.cols() + " matrix overflows.");
        }
        return result;
    }

    /** c[first] I + c[first + 2] A² + … + c[first + 12] A¹², for the coefficients c of r's numerator. */
    private static View terms(Grid grid, int first, View[] powers) {
        double[] c = coefficients();
        View high = Summa.multiply(grid, powers[2], combination(0, c, first + 8, powers));
        return Elementwise.update(high, combination(c[first], c, first + 2, powers), Double::sum);
    }

    private static int halvings(double excess) {
        return excess <= 1 ? 0 : Math.getExponent(excess) + 1;
    }

    /** Further halvings, if the powers of A are small only because large terms cancel in them. */
    private static int againstCancellation(Grid grid, View a, int halvings) {
        View magnitudes = a.copy();
        magnitudes.local().update(x -> Math.scalb(Math.abs(x), -halvings));
        View sums = View.zeros(grid.layout(a.rows(), 1)).fill((_, _) -> 1);
        double logError = StrictMath.log(FIRST_ERROR_TERM / 0x1p-53 / Norms.one(magnitudes));
        for (int power = 1; power <= 2 * DEGREE + 1; power++) {
            sums = Summa.multiply(grid, magnitudes.t(), sums);
            double size = Norms.max(sums);
            if (size == 0) {
                return 0;
            }
            logError += StrictMath.log(size);
            sums.local().update(x -> x / size);
        }
        return halvings(StrictMath.exp(logError / (2 * DEGREE)));
    }

    /** The coefficients of r's numerator. */
    private static double[] coefficients() {
        double[] c = new double[DEGREE + 1];
        c[0] = 1;
        for (int k = 1; k <= DEGREE; k++) {
            c[k] = c[k - 1] * (DEGREE - k + 1) / (k * (2 * DEGREE - k + 1));
        }
        return c;
    }

    /** diagonal · I + c[first] A² + c[first + 2] A⁴ + c[first + 4] A⁶. */
    private static View combination(double diagonal, double[] c, int first, View[] powers) {
        View sum = View.zeros(powers[0].layout()).fillDiagonal(diagonal);
        for (int k = 0; k < powers.length; k++) {
            sum.local().add(c[first + 2 * k], powers[k].in(sum.layout()).local());
        }
        return sum;
    }
}
