package tessera.glm.design;

import tessera.comm.Communicator;
import tessera.comm.Op;

/**
 * Statistics of the response over all ranks' rows that have weight, found in one pass. Replicated.
 *
 * @param weight the sum of the weights
 * @param mean the weighted mean of the response
 * @param weightAtZero the weight of the rows whose response is 0
 * @param binary whether every response is 0 or 1
 * @param whole whether every weight is a whole number
 * @param least infinite if there are no rows, as is {@code greatest}
 */
public record ResponseStatistics(
        long rows,
        double weight,
        double mean,
        double weightAtZero,
        double weightAtOne,
        boolean binary,
        boolean whole,
        double least,
        double greatest,
        boolean hasOffset) {

    /** One rank's sums on the way to the statistics. */
    static final class Sums {
        private double rows, total, weighted, atZero, atOne, others, fractions, offsets;
        private double least = Double.POSITIVE_INFINITY;
        private double greatest = Double.NEGATIVE_INFINITY;

        void add(ResponseBlock block) {
            for (int i = 0; i < block.rows(); i++) {
                double w = block.weight[i];
                double value = block.y[i];
                if (w > 0) {
                    rows++;
                    total += w;
                    weighted += w * value;
                    // One test for both 0 and 1, since a branch between them would be mispredicted.
                    if (value * (1 - value) == 0) {
                        atZero += w * (1 - value);
                        atOne += w * value;
                    } else {
                        others++;
                    }
                    fractions += w == (double) (long) w ? 0 : 1;
                    offsets += block.offset[i] == 0 ? 0 : 1;
                    least = value < least ? value : least;
                    greatest = value > greatest ? value : greatest;
                }
            }
        }

        /** Collective. */
        ResponseStatistics finish(Communicator world) {
            double[] sums = {rows, total, weighted, atZero, atOne, others, fractions, offsets};
            double[] extremes = {-least, greatest};
            world.allreduce(sums, Op.SUM);
            world.allreduce(extremes, Op.MAX);
            return new ResponseStatistics(
                    (long) sums[0],
                    sums[1],
                    sums[2] / sums[1],
                    sums[3],
                    sums[4],
                    sums[5] == 0,
                    sums[6] == 0,
                    -extremes[0],
                    extremes[1],
                    sums[7] > 0);
        }
    }
}
