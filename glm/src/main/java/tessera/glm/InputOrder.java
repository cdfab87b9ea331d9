package tessera.glm;

import java.util.Arrays;
import tessera.comm.Slice;
import tessera.glm.level.Exchange;
import tessera.table.Table;

/** Sends values that were computed group by group back to the rows that they belong to. Its methods are collective. */
final class InputOrder {
    private final Exchange exchange;

    /** The place of each value in the messages that this rank sends. */
    private final int[] places;

    /** The row of each value that arrives. */
    private final long[] arrivals;

    private final long firstRow;

    /** @param rows for each of this rank's values, its row in {@code input} */
    InputOrder(long[] rows, Table input) {
        long[] ends = input.rowCounts();
        for (int rank = 1; rank < ends.length; rank++) {
            ends[rank] += ends[rank - 1];
        }
        int[] owners = Arrays.stream(rows).mapToInt(row -> owner(ends, row)).toArray();
        var counts = new int[ends.length];
        Arrays.stream(owners).forEach(owner -> counts[owner]++);
        var next = new int[ends.length];
        Arrays.setAll(next, rank -> rank == 0 ? 0 : next[rank - 1] + counts[rank - 1]);
        places = new int[rows.length];
        var sorted = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            places[i] = next[owners[i]]++;
            sorted[places[i]] = rows[i];
        }
        exchange = Exchange.of(input.communicator(), counts);
        arrivals = exchange.send(sorted);
        firstRow = input.firstRow();
    }

    /** The first rank whose rows end after this one. */
    private static int owner(long[] ends, long row) {
        int found = Arrays.binarySearch(ends, row + 1);
        int rank = found < 0 ? -found - 1 : found;
        while (rank > 0 && ends[rank - 1] > row) {
            rank--;
        }
        return rank;
    }

    /** The values for this rank's rows of the input. */
    double[] restore(double[] values) {
        var sorted = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            sorted[places[i]] = values[i];
        }
        var arrived = new double[arrivals.length];
        exchange.send(Slice.of(sorted), Slice.of(arrived));
        var restored = new double[arrived.length];
        for (int i = 0; i < arrived.length; i++) {
            restored[(int) (arrivals[i] - firstRow)] = arrived[i];
        }
        return restored;
    }
}
