package tessera.dmat;

/** A determinant as {@code fraction} times 2 to the {@code power}, a form that neither overflows nor underflows. */
record Determinant(double fraction, long power) {
    static final Determinant ZERO = new Determinant(0, 0);

    /** The product of the pivots, a sign and a power of two. */
    static Determinant of(double[] pivots, int sign, long scale) {
        double fraction = sign;
        long power = scale;
        for (double pivot : pivots) {
            fraction *= Math.scalb(pivot, -Math.getExponent(pivot));
            power += Math.getExponent(pivot) + Math.getExponent(fraction);
            fraction = Math.scalb(fraction, -Math.getExponent(fraction));
        }
        return new Determinant(fraction, power);
    }

    int sign() {
        return (int) Math.signum(fraction);
    }

    double logMagnitude() {
        return StrictMath.log(Math.abs(fraction)) + (double) power * StrictMath.log(2);
    }

    double value() {
        return Math.scalb(fraction, Math.clamp(power, -4096, 4096));
    }
}
