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

    /** Collective. */
    static ResponseStatistics of(Communicator world, double[] y, double[] weight, double[] offset) {
        double rows = 0, total = 0, weighted = 0, atZero = 0, atOne = 0, others = 0, fractions = 0, offsets = 0;
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        for (int row = 0; row < y.length; row++) {
            double w = weight[row];
            double value = y[row];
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
                offsets += offset[row] == 0 ? 0 : 1;
                least = value < least ? value : least;
                greatest = value > greatest ? value : greatest;
            }
        }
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
