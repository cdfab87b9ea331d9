package tessera.io.csv;

import java.math.BigInteger;

/**
 * Rounds digits times a power of ten to the nearest double with one multiplication, after Eisel and Lemire (2021). It
 * takes digits that are already gathered, which a library's parser would have to read a second time.
 */
final class DecimalRounding {
    private static final int MOST_POWER = 64;
    private static final int FRACTION_BITS = 52;

    /** Each power of ten is a hair above its 64 leading bits times two to its exponent, or equal to that. */
    private static final long[] LEADING_BITS = new long[2 * MOST_POWER + 1];

    private static final int[] EXPONENTS = new int[2 * MOST_POWER + 1];

    static {
        int scale = 8 * MOST_POWER;
        for (int power = -MOST_POWER; power <= MOST_POWER; power++) {
            BigInteger scaled = BigInteger.TEN
                    .pow(Math.max(power, 0))
                    .shiftLeft(scale)
                    .divide(BigInteger.TEN.pow(Math.max(-power, 0)));
            int dropped = scaled.bitLength() - Long.SIZE;
            LEADING_BITS[power + MOST_POWER] = scaled.shiftRight(dropped).longValue();
            EXPONENTS[power + MOST_POWER] = dropped - scale;
        }
    }

    private DecimalRounding() {}

    /** The double nearest to unsigned {@code digits} times 10^{@code power}; NaN in about one case of 700, too close to call. */
    static double nearest(long digits, int power) {
        if (digits == 0 || Math.abs(power) > MOST_POWER) {
            return digits == 0 ? 0 : Double.NaN;
        }
        int shift = Long.numberOfLeadingZeros(digits);
        // Both factors and the product are rounded down, so the true product lies in [product, product + 2).
        long product = Math.unsignedMultiplyHigh(digits << shift, LEADING_BITS[power + MOST_POWER]);
        int surplus = Long.SIZE - 1 - FRACTION_BITS - Long.numberOfLeadingZeros(product);
        long half = 1L << (surplus - 1);
        if (((product + 1) & (2 * half - 2)) == half) {
            return Double.NaN;
        }
        long significand = ((product >>> (surplus - 1)) + 1) >>> 1;
        long exponent = (long) EXPONENTS[power + MOST_POWER] + Long.SIZE - shift + surplus + FRACTION_BITS;
        // The significand's leading 1 adds to the exponent's field, as does a carry out of it.
        return Double.longBitsToDouble(((exponent + Double.MAX_EXPONENT - 1) << FRACTION_BITS) + significand);
    }
}
