package tessera.dmat;

import tessera.comm.TesseraException;
import tessera.dmat.entry.Norms;
import tessera.dmat.view.View;

/**
 * exp(A) = r(A / 2ˢ)^(2ˢ), where r is the Padé approximant of degree 13. The choice of s follows Al-Mohy and Higham
 * (2009): it goes by the norms of powers of A, since squaring more often than needed loses digits.
 */
final class MatrixExponential {
    private static final int DEGREE = 13;

    /** Up to this norm, r is exact to working precision. */
    private static final double REACH = 4.25;

    /** The size of the first term of r's error: (13!)² / (26! 27!). */
    private static final double FIRST_ERROR_TERM = 8.83e-36;

    /** The logarithm of a norm whose sixth power is sure not to overflow. */
    private static final int SAFE_EXPONENT = 150;

    private MatrixExponential() {}

    static DdMatrix of(DdMatrix matrix) {
        int early = Math.max(0, Math.getExponent(matrix.norm1()) - SAFE_EXPONENT);
        DdMatrix a = matrix.scale(Math.scalb(1.0, -early));
        DdMatrix a2 = a.mult(a);
        DdMatrix a4 = a2.mult(a2);
        DdMatrix a6 = a4.mult(a2);
        int halvings =
                halvings(Math.max(StrictMath.pow(a4.norm1(), 1.0 / 4), StrictMath.pow(a6.norm1(), 1.0 / 6)) / REACH);
        halvings += againstCancellation(a, halvings);

        DdMatrix[] powers = {a2, a4, a6};
        a.view().local().scale(Math.scalb(1.0, -halvings));
        for (int k = 0; k < powers.length; k++) {
            powers[k].view().local().scale(Math.scalb(1.0, -2 * (k + 1) * halvings));
        }
        double[] c = coefficients();
        DdMatrix even = a6.mult(combination(0, c, 8, powers)).plus(combination(c[0], c, 2, powers));
        DdMatrix odd = a.mult(a6.mult(combination(0, c, 9, powers)).plus(combination(c[1], c, 3, powers)));
        DdMatrix result = even.plus(odd);
        // The denominator's eigenvalues are far from 0, however badly A is scaled.
        Solver.ofUnchanging(even.minus(odd)).inverse().apply(result.view());

        for (int k = 0; k < early + halvings; k++) {
            result = result.mult(result);
        }
        if (!Norms.isFinite(result.view())) {
            throw new TesseraException("The exponential of the " + a.shape() + " matrix overflows.");
        }
        return result;
    }

    private static int halvings(double excess) {
        return excess <= 1 ? 0 : Math.getExponent(excess) + 1;
    }

    /** Further halvings, if the powers of A are small only because large terms cancel in them. */
    private static int againstCancellation(DdMatrix a, int halvings) {
        DdMatrix magnitudes = a.map(x -> Math.scalb(Math.abs(x), -halvings));
        DdMatrix sums = DdMatrix.of(a.grid, a.getNumRows(), 1, (_, _) -> 1);
        double logError = StrictMath.log(FIRST_ERROR_TERM / 0x1p-53 / magnitudes.norm1());
        for (int power = 1; power <= 2 * DEGREE + 1; power++) {
            sums = magnitudes.crossprod(sums);
            double size = sums.elementMaxAbs();
            if (size == 0) {
                return 0;
            }
            logError += StrictMath.log(size);
            sums = sums.divide(size);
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
    private static DdMatrix combination(double diagonal, double[] c, int first, DdMatrix[] powers) {
        View sum = View.zeros(powers[0].layout()).fillDiagonal(diagonal);
        for (int k = 0; k < powers.length; k++) {
            sum.local().add(c[first + 2 * k], powers[k].view().in(sum.layout()).local());
        }
        return powers[0].wrap(sum);
    }
}
