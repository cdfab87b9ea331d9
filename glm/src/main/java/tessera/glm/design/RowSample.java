package tessera.glm.design;

import java.util.Arrays;
import java.util.BitSet;

/**
 * This rank's part of a sample of complete rows, which is the same on any layout. It is made of runs of consecutive
 * rows, which share their cache lines and are copied in one go.
 */
public final class RowSample {
    /** A sample of few rows has the shortest runs, so that it still comes from many places. */
    private static final int SHORTEST_RUN = 16;

    private static final int LONGEST_RUN = 512;
    private static final int ENOUGH_RUNS = 250;

    private int[] firstRows = new int[4];
    /** Where each run starts in the sample, and then where the last one ends. */
    private int[] places = new int[5];

    private int runs;

    private RowSample() {}

    /** About one complete row in {@code rate}. */
    public static RowSample of(RowSet rows, int rate) {
        int length = rate == 1
                ? Integer.MAX_VALUE
                : Math.clamp(rows.completeCount() / rate / ENOUGH_RUNS, SHORTEST_RUN, LONGEST_RUN);
        var sample = new RowSample();
        for (long run = rows.first() / length; run * length < rows.first() + rows.count(); run++) {
            // Multiples of the golden ratio spread evenly, and coincide with no period that the data may have.
            if ((run * 0x9E3779B97F4A7C15L) >>> 1 <= Long.MAX_VALUE / rate) {
                long from = run * length - rows.first();
                sample.addComplete(rows, (int) Math.max(from, 0), (int) Math.min(from + length, rows.count()));
            }
        }
        return sample;
    }

    private void addComplete(RowSet rows, int from, int to) {
        BitSet gaps = rows.incomplete().get(from, to);
        for (int start = gaps.nextClearBit(0); start < to - from; ) {
            int gap = gaps.nextSetBit(start);
            int end = gap < 0 ? to - from : gap;
            add(from + start, end - start);
            start = gaps.nextClearBit(end);
        }
    }

    private void add(int firstRow, int length) {
        if (runs == 0 || firstRow != firstRow(runs - 1) + length(runs - 1)) {
            if (runs == firstRows.length) {
                firstRows = Arrays.copyOf(firstRows, 2 * runs);
                places = Arrays.copyOf(places, 2 * runs + 1);
            }
            firstRows[runs++] = firstRow;
            places[runs] = places[runs - 1];
        }
        places[runs] += length;
    }

    int size() {
        return places[runs];
    }

    private int firstRow(int run) {
        return firstRows[run];
    }

    private int length(int run) {
        return places[run + 1] - places[run];
    }

    /** The sampled rows of a column, read where they lie. */
    RowValues values(RowValues column) {
        return (first, count, into, at) ->
                forEachRun(first, count, (row, length, done) -> column.fill(row, length, into, at + done));
    }

    RowCodes codes(RowCodes column) {
        return (first, count, into, at) ->
                forEachRun(first, count, (row, length, done) -> column.fill(row, length, into, at + done));
    }

    private interface RunAction {
        void accept(int firstRow, int length, int rowsBefore);
    }

    /** Visits the consecutive rows that make up a range of the sample. */
    private void forEachRun(int first, int count, RunAction action) {
        int found = Arrays.binarySearch(places, 0, runs, first);
        for (int place = first, run = found >= 0 ? found : -found - 2; place < first + count; run++) {
            int length = Math.min(places[run + 1], first + count) - place;
            action.accept(firstRow(run) + place - places[run], length, place - first);
            place += length;
        }
    }
}
