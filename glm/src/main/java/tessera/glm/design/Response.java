package tessera.glm.design;

import java.util.BitSet;

/**
 * What a fit needs from each of this rank's rows beside its predictors. A row that takes no part has weight 0. Nobody may
 * change the arrays.
 *
 * @param weight the prior weight, which for a binomial response includes the number of trials
 */
@SuppressWarnings("ArrayRecordComponent") // Shared on purpose, and never compared.
public record Response(double[] y, double[] weight, double[] offset) {
    public Response without(BitSet rows) {
        double[] remaining = weight.clone();
        rows.stream().forEach(row -> remaining[row] = 0);
        return new Response(y, remaining, offset);
    }

    public Response take(int[] rows) {
        return new Response(take(y, rows), take(weight, rows), take(offset, rows));
    }

    static double[] take(double[] values, int[] rows) {
        var taken = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        return taken;
    }
}
