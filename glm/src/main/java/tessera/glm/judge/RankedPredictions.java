package tessera.glm.judge;

import java.util.Arrays;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.glm.level.Exchange;
import tessera.table.text.RadixOrder;

/**
 * The distinct predictions of all ranks in ascending order, each with sums over the rows that have it. They are ordered by a sample
 * sort with regular sampling (Shi and Schaeffer, 1992), so each travels once, and a rank holds O(n / P) of them.
 */
public final class RankedPredictions {
    /** How many arrays of a double for each row ranking may take, beside those that it is given. */
    public static final int ARRAYS = 16;

    /** Sums over some rows. The last two are weighted. */
    public record Sums(double rows, double weight, double observed, double predicted) {
        public static final Sums NONE = new Sums(0, 0, 0, 0);

        public Sums plus(Sums other) {
            return new Sums(
                    rows + other.rows, weight + other.weight, observed + other.observed, predicted + other.predicted);
        }
    }

    private final Communicator world;
    private final double[] values;
    private final double[] rows;
    private final double[] weights;
    private final double[] observed;

    /** Sorts this rank's entries, and merges those that tie. */
    private RankedPredictions(
            Communicator world, double[] predicted, double[] counts, double[] weight, double[] outcome) {
        this.world = world;
        var order = new RadixOrder(predicted.length);
        order.refine(i -> sortKey(predicted[i]));
        int[] places = order.ranks();
        values = new double[places.length == 0 ? 0 : places[order.items()[places.length - 1]] + 1];
        rows = new double[values.length];
        weights = new double[values.length];
        observed = new double[values.length];
        for (int i = 0; i < predicted.length; i++) {
            int place = places[i];
            values[place] = predicted[i];
            rows[place] += counts[i];
            weights[place] += weight[i];
            observed[place] += outcome[i];
        }
    }

    /** The bits of a double, which ascend with it once those of a negative one are turned over. */
    private static long sortKey(double value) {
        long bits = Double.doubleToRawLongBits(value);
        return bits ^ (bits >> 63 >>> 1);
    }

    /**
     * Collective.
     *
     * @param predicted with neither NaN nor −0
     * @param observed each row's response times its weight
     */
    public static RankedPredictions of(Communicator world, double[] predicted, double[] weights, double[] observed) {
        var ones = new double[predicted.length];
        Arrays.fill(ones, 1);
        var mine = new RankedPredictions(world, predicted, ones, weights, observed);
        if (world.size() == 1) {
            return mine;
        }
        Exchange exchange = Exchange.of(world, mine.countsByDestination());
        return new RankedPredictions(
                world,
                send(exchange, mine.values),
                send(exchange, mine.rows),
                send(exchange, mine.weights),
                send(exchange, mine.observed));
    }

    private int[] countsByDestination() {
        int ranks = world.size();
        var sample = new double[ranks];
        Arrays.setAll(sample, k -> values.length == 0 ? Double.NaN : values[(int) ((long) k * values.length / ranks)]);
        var all = new double[ranks * ranks];
        world.allgather(Slice.of(sample), Slice.of(all));
        double[] samples = Arrays.stream(all)
                .filter(value -> !Double.isNaN(value))
                .sorted()
                .toArray();
        var counts = new int[ranks];
        int owner = 0;
        for (double value : values) {
            while (owner + 1 < ranks && value >= samples[(owner + 1) * (samples.length / ranks)]) {
                owner++;
            }
            counts[owner]++;
        }
        return counts;
    }

    private static double[] send(Exchange exchange, double[] items) {
        var arrived = new double[exchange.arrivals()];
        exchange.send(Slice.of(items), Slice.of(arrived));
        return arrived;
    }

    /**
     * For responses that are shares of events: the chance that an event is ranked above a non-event, with a tie as half. NaN unless
     * there are both. Collective.
     */
    public double auc() {
        double below = before(IntStream.range(0, values.length)
                .mapToDouble(i -> weights[i] - observed[i])
                .sum());
        var sums = new double[3];
        for (int i = 0; i < values.length; i++) {
            double nonEvents = weights[i] - observed[i];
            sums[0] += observed[i] * (below + nonEvents / 2);
            sums[1] += observed[i];
            sums[2] += nonEvents;
            below += nonEvents;
        }
        world.allreduce(sums, Op.SUM);
        return sums[0] / sums[1] / sums[2];
    }

    /** Bins of about equal weight, by rising prediction. Ties go to the bin that holds their middle, so some may be empty. Collective. */
    public Sums[] bins(int count) {
        double mine = Arrays.stream(weights).sum();
        double total = world.allreduce(mine, Op.SUM);
        double below = before(mine);
        var sums = new double[4 * count];
        for (int i = 0; i < values.length; i++) {
            int at = 4 * Math.min(count - 1, (int) ((below + weights[i] / 2) * count / total));
            sums[at] += rows[i];
            sums[at + 1] += weights[i];
            sums[at + 2] += observed[i];
            sums[at + 3] += weights[i] * values[i];
            below += weights[i];
        }
        world.allreduce(sums, Op.SUM);
        var bins = new Sums[count];
        Arrays.setAll(bins, k -> new Sums(sums[4 * k], sums[4 * k + 1], sums[4 * k + 2], sums[4 * k + 3]));
        return bins;
    }

    private double before(double mine) {
        double[] sum = {mine};
        world.exclusiveScan(Slice.of(sum), Op.SUM);
        return sum[0];
    }
}
