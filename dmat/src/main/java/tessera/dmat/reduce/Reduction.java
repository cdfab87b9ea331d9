package tessera.dmat.reduce;

import java.util.Arrays;
import java.util.function.Consumer;
import tessera.dmat.local.Tile;

/**
 * Reduces each sample to a value and a carry, such as a sum and its rounding error. Many partial results, called lanes,
 * advance side by side, so that a step is a loop over whole arrays, which the JIT compiler vectorizes. Where samples are
 * short or lie side by side in memory, each has one lane. Otherwise one sample at a time is spread over all lanes.
 */
final class Reduction {
    /** Takes a term into each of the first {@code count} values, and adds to their carries. A value may be a term too. */
    @FunctionalInterface
    interface Step {
        void take(double[] values, double[] carries, double[] terms, int count);
    }

    /** The next number for each lane, to be turned into its term in place. */
    static final class Run {
        final double[] numbers;
        int length;

        /** The first lane's sample. */
        private int sample;

        /** Whether each further lane has the next sample, and not the same one. */
        private boolean across;

        private int row;

        private Run(int lanes) {
            numbers = new double[lanes];
        }

        /** Copies this run's entries of a tile that has a column for each sample. */
        void read(Tile tile, double[] into) {
            int start = tile.index(row, sample);
            int step = step(tile);
            if (step == 1) {
                System.arraycopy(tile.array(), start, into, 0, length);
                return;
            }
            double[] entries = tile.array();
            for (int k = 0; k < length; k++) {
                into[k] = entries[start + k * step];
            }
        }

        /** Gives each lane its sample's number from a list, in an array that stays the same from run to run. */
        void spread(double[] bySample, double[] byLane) {
            if (row == 0 && across) {
                System.arraycopy(bySample, sample, byLane, 0, length);
            } else if (row == 0) {
                Arrays.fill(byLane, 0, length, bySample[sample]);
            }
        }

        private int step(Tile tile) {
            return (across ? tile.index(0, 1) : tile.index(1, 0)) - tile.offset();
        }
    }

    /** The lanes and a run fit in the first-level cache. */
    static final int MOST_LANES = 2048;

    /** The most lanes over which one sample is spread. */
    static final int MOST_SPREAD = 256;

    /** Each run takes one number from the cache line of each short sample, which must stay in cache for the next runs. */
    private static final int SHORT_SAMPLE_LANES = 128;

    /** Fewer lanes are not worth a loop. */
    private static final int FEW_LANES = 8;

    /** A sample is spread over lanes only from this length on, since they must be merged in the end. */
    private static final int LONG_SAMPLE = 128;

    final double[] values;
    final double[] carries;

    private final SampleSet samples;
    private final Consumer<Run> terms;
    private final double identity;
    private final Step step;
    private final Run run;
    private final double[] laneValues;
    private final double[] laneCarries;

    /** The numbers of a run, before they became terms, if NaN is passed over. */
    private final double[] originals;

    /** Of this rank's share of each sample. */
    Reduction(SampleSet samples, Consumer<Run> terms, double identity, Step step) {
        this.samples = samples;
        this.terms = terms;
        this.identity = identity;
        this.step = step;
        Tile tile = samples.local();
        int count = samples.count();
        boolean across = count >= FEW_LANES && (tile.isTransposed() || tile.rows() < LONG_SAMPLE);
        int sideBySide = Math.min(count, tile.isTransposed() ? MOST_LANES : SHORT_SAMPLE_LANES);
        int lanes = across ? sideBySide : Math.clamp(tile.rows() / 16, 32, MOST_SPREAD);
        values = new double[count];
        carries = new double[count];
        run = new Run(lanes);
        run.across = across;
        laneValues = new double[lanes];
        laneCarries = new double[lanes];
        originals = new double[samples.skipsNaN() ? lanes : 0];
        for (run.sample = 0; run.sample < count; run.sample += across ? run.length : 1) {
            Arrays.fill(laneValues, identity);
            Arrays.fill(laneCarries, 0);
            if (across) {
                reduceSideBySide(Math.min(lanes, count - run.sample));
            } else {
                reduceOne(Math.min(lanes, tile.rows()));
            }
        }
    }

    private void reduceSideBySide(int lanes) {
        run.length = lanes;
        for (run.row = 0; run.row < samples.local().rows(); run.row++) {
            takeRun();
        }
        System.arraycopy(laneValues, 0, values, run.sample, lanes);
        System.arraycopy(laneCarries, 0, carries, run.sample, lanes);
    }

    private void reduceOne(int lanes) {
        int rows = samples.local().rows();
        for (run.row = 0; run.row < rows; run.row += run.length) {
            run.length = Math.min(lanes, rows - run.row);
            takeRun();
        }
        for (int left = lanes; left > 1; left -= left / 2) {
            System.arraycopy(laneValues, left - left / 2, run.numbers, 0, left / 2);
            step.take(laneValues, laneCarries, run.numbers, left / 2);
        }
        double carry = 0;
        for (int lane = 0; lane < lanes; lane++) {
            carry += laneCarries[lane];
        }
        values[run.sample] = laneValues[0];
        carries[run.sample] = carry;
    }

    private void takeRun() {
        Tile tile = samples.local();
        run.read(tile, run.numbers);
        if (samples.skipsNaN()) {
            System.arraycopy(run.numbers, 0, originals, 0, run.length);
        }
        terms.accept(run);
        if (samples.skipsNaN()) {
            passOverNaN(run.numbers, run.length);
        }
        step.take(laneValues, laneCarries, run.numbers, run.length);
    }

    private void passOverNaN(double[] numbers, int count) {
        for (int k = 0; k < count; k++) {
            if (Double.isNaN(originals[k])) {
                numbers[k] = identity;
            }
        }
    }

    /** Takes in the other ranks' values and carries, and returns this. Collective. */
    Reduction overRanks() {
        if (samples.comm().size() == 1) {
            return this;
        }
        int count = values.length;
        double[] mine = Arrays.copyOf(values, 2 * count);
        System.arraycopy(carries, 0, mine, count, count);
        double[] all = samples.comm().combine(mine, (left, right) -> {
            double[] arising = new double[count];
            step.take(left, arising, right, count);
            for (int k = 0; k < count; k++) {
                left[count + k] += right[count + k] + arising[k];
            }
            return left;
        });
        System.arraycopy(all, 0, values, 0, count);
        System.arraycopy(all, count, carries, 0, count);
        return this;
    }
}
