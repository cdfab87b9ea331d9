package tessera.dmat.reduce;

import java.util.Arrays;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.dmat.local.Tile;

/** Exact quantiles, interpolated between order statistics as by R's default (type 7). */
public final class Quantiles {
    /** Lanes are copied and searched together up to about this many numbers, and this many lanes. */
    private static final int BATCH_NUMBERS = 1 << 20;

    private static final int BATCH_LANES = 1 << 10;

    private Quantiles() {}

    /** A row for each probability and a column for each lane, which is NaN if the lane is empty or has a NaN. */
    public static Tile of(Lanes lanes, double... probabilities) {
        Tile quantiles = Tile.zeros(probabilities.length, lanes.count());
        int longest = lanes.comm().allreduce(lanes.localLength(), Op.MAX);
        int batch = Math.clamp(BATCH_NUMBERS / Math.max(1, longest), 1, BATCH_LANES);
        for (int first = 0, end; first < lanes.count(); first = end) {
            end = first + Math.min(batch, lanes.count() - first);
            fill(lanes.part(first, end), probabilities, quantiles.cols(first, end));
        }
        return quantiles;
    }

    private static void fill(Lanes lanes, double[] probabilities, Tile quantiles) {
        int room = lanes.localLength();
        double[] values = new double[room * lanes.count()];
        int[] lengths = new int[lanes.count()];
        lanes.forEach((lane, run, length) -> {
            System.arraycopy(run, 0, values, lane * room + lengths[lane], length);
            lengths[lane] += length;
        });
        long[] sizes = sizes(lanes, values, lengths);

        int each = 2 * probabilities.length;
        long[] positions = new long[each * lanes.count()];
        var select = new Quickselect(lanes.comm(), values, positions);
        for (int lane = 0; lane < lanes.count(); lane++) {
            if (sizes[lane] > 0) {
                for (int k = 0; k < probabilities.length; k++) {
                    // Not floor and ceil: when it vectorizes such a pair, the JIT of JDK 25.0.4 rounds both one way.
                    long below = (long) position(sizes[lane], probabilities[k]);
                    positions[lane * each + 2 * k] = below;
                    positions[lane * each + 2 * k + 1] = Math.min(below + 1, sizes[lane] - 1);
                }
                Arrays.sort(positions, lane * each, (lane + 1) * each);
                select.addSet(lane * room, lane * room + lengths[lane], lane * each, (lane + 1) * each);
            }
        }
        double[] found = select.run();

        quantiles.fill(Double.NaN);
        for (int lane = 0; lane < lanes.count(); lane++) {
            for (int k = 0; k < probabilities.length && sizes[lane] > 0; k++) {
                double position = position(sizes[lane], probabilities[k]);
                long below = (long) position;
                double weight = position - (double) below;
                int from = lane * each;
                double low = found[Arrays.binarySearch(positions, from, from + each, below)];
                double high = weight == 0 ? low : found[Arrays.binarySearch(positions, from, from + each, below + 1)];
                quantiles.set(k, lane, low == high ? low : (1 - weight) * low + weight * high);
            }
        }
    }

    /** How many numbers each lane has on all ranks, or 0 if one of them is NaN. */
    private static long[] sizes(Lanes lanes, double[] values, int[] lengths) {
        long[] tallies = new long[2 * lengths.length];
        for (int lane = 0; lane < lengths.length; lane++) {
            int start = lane * lanes.localLength();
            tallies[2 * lane] = lengths[lane];
            for (int at = start; at < start + lengths[lane]; at++) {
                tallies[2 * lane + 1] += Double.isNaN(values[at]) ? 1 : 0;
            }
        }
        lanes.comm().allreduce(Slice.of(tallies), Op.SUM);
        long[] sizes = new long[lengths.length];
        Arrays.setAll(sizes, lane -> tallies[2 * lane + 1] > 0 ? 0 : tallies[2 * lane]);
        return sizes;
    }

    /** Counted from 1 first, to round as R does. */
    private static double position(long size, double probability) {
        return (1 + (size - 1) * probability) - 1;
    }
}
