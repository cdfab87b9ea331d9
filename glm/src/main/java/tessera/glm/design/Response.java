package tessera.glm.design;

import java.util.BitSet;
import tessera.comm.Communicator;

/**
 * What a fit needs from each of this rank's rows beside its predictors. A row that takes no part has weight 0. Nobody
 * may change the arrays. Making a response is collective.
 *
 * @param weight the prior weight, which for a binomial response includes the number of trials
 */
@SuppressWarnings("ArrayRecordComponent") // Shared on purpose, and never compared.
public record Response(
        Communicator world, double[] y, double[] weight, double[] offset, ResponseStatistics statistics) {
    public Response(Communicator world, double[] y, double[] weight, double[] offset) {
        this(world, y, weight, offset, ResponseStatistics.of(world, y, weight, offset));
    }

    public Response without(BitSet rows) {
        double[] remaining = weight.clone();
        rows.stream().forEach(row -> remaining[row] = 0);
        return new Response(world, y, remaining, offset);
    }

    public Response take(RowSample sample) {
        return new Response(world, sample.take(y), sample.take(weight), sample.take(offset));
    }
}
