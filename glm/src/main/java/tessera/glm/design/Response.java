package tessera.glm.design;

import java.util.BitSet;
import java.util.function.Consumer;
import tessera.comm.Communicator;

/**
 * What a fit needs from each of this rank's rows beside its predictors. A row that takes no part has weight 0. Making a
 * response is collective.
 *
 * @param rows how many this rank has
 * @param weight the prior weight, which for a binomial response includes the number of trials
 */
public record Response(
        Communicator world, int rows, RowValues y, RowValues weight, RowValues offset, ResponseStatistics statistics) {
    public static Response of(Communicator world, int rows, RowValues y, RowValues weight, RowValues offset) {
        var sums = new ResponseStatistics.Sums();
        new ResponseBlock(y, weight, offset, rows).sweep(rows, sums::add);
        return new Response(world, rows, y, weight, offset, sums.finish(world));
    }

    /** Memory for up to {@code height} rows at a time. */
    public ResponseBlock block(int height) {
        return new ResponseBlock(y, weight, offset, height);
    }

    /** Visits this rank's rows in blocks. Not collective. */
    public void sweep(Consumer<ResponseBlock> action) {
        block(rows).sweep(rows, action);
    }

    public Response withY(RowValues other) {
        return of(world, rows, other, weight, offset);
    }

    /** With a multiple of a column added to the offset of the rows that have weight. */
    public Response plusOffset(double factor, RowValues column) {
        return of(world, rows, y, weight, (first, count, into, at) -> {
            offset.fill(first, count, into, at);
            double[] values = column.toArray(first, count);
            double[] weights = weight.toArray(first, count);
            for (int i = 0; i < count; i++) {
                into[at + i] += weights[i] > 0 ? factor * values[i] : 0;
            }
        });
    }

    /** With weight 0 in some rows. Nobody may change the set afterwards. */
    public Response without(BitSet some) {
        return of(world, rows, y, weight.zeroIn(some), offset);
    }

    public Response take(RowSample sample) {
        return of(world, sample.size(), sample.values(y), sample.values(weight), sample.values(offset));
    }
}
