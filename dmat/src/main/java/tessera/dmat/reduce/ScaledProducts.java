package tessera.dmat.reduce;

import java.util.Arrays;

/** Products kept as a fraction and a power of two, so that no order of the factors overflows or underflows on the way. */
public final class ScaledProducts {
    /** Past this power of two, any fraction gives zero or infinity. */
    private static final int FAR = 4096;

    private ScaledProducts() {}

    /** Collective. */
    public static double[] of(SampleSet samples) {
        double[] mine = new double[2 * samples.count()];
        Arrays.setAll(mine, at -> at % 2 == 0 ? 1 : 0);
        samples.forEach((sample, run, length) -> {
            for (int k = 0; k < length; k++) {
                int power = Math.getExponent(run[k]);
                multiply(mine, 2 * sample, Math.scalb(run[k], -power), power);
            }
        });
        double[] all = samples.comm().combine(mine, (left, right) -> {
            for (int at = 0; at < left.length; at += 2) {
                multiply(left, at, right[at], right[at + 1]);
            }
            return left;
        });
        double[] products = new double[samples.count()];
        Arrays.setAll(
                products, sample -> Math.scalb(all[2 * sample], Math.clamp((long) all[2 * sample + 1], -FAR, FAR)));
        return products;
    }

    private static void multiply(double[] products, int at, double fraction, double power) {
        double product = products[at] * fraction;
        int carry = Math.getExponent(product);
        products[at] = Math.scalb(product, -carry);
        products[at + 1] += power + carry;
    }
}
