package tessera.glm;

import java.util.Arrays;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.table.IntegerColumn;
import tessera.table.Table;

/** Sends values that were computed group by group back to the rows that they belong to. */
final class InputOrder {
    private InputOrder() {}

    /**
     * Returns the values for this rank's rows of {@code input}. Collective.
     *
     * @param position the column of {@code results} that holds each value's row in {@code input}
     */
    static double[] restore(Table results, String position, String name, Table input) {
        Communicator world = input.communicator();
        long[] rows = ((IntegerColumn) results.column(position)).values();
        double[] values = results.numbers(name);
        long[] sortedRows = rows.clone();
        Arrays.sort(sortedRows);
        var sortedValues = new double[values.length];
        for (int i = 0; i < rows.length; i++) {
            sortedValues[Arrays.binarySearch(sortedRows, rows[i])] = values[i];
        }

        var sendCounts = new int[world.size()];
        long[] rowCounts = input.rowCounts();
        int owner = 0;
        long end = rowCounts[0];
        for (long row : sortedRows) {
            while (row >= end) {
                end += rowCounts[++owner];
            }
            sendCounts[owner]++;
        }
        var receiveCounts = new int[world.size()];
        world.alltoall(Slice.of(sendCounts), Slice.of(receiveCounts));
        var arrivedRows = new long[input.localRowCount()];
        var arrivedValues = new double[arrivedRows.length];
        world.alltoall(Slice.of(sortedRows), sendCounts, Slice.of(arrivedRows), receiveCounts);
        world.alltoall(Slice.of(sortedValues), sendCounts, Slice.of(arrivedValues), receiveCounts);

        var restored = new double[arrivedRows.length];
        long first = input.firstRow();
        IntStream.range(0, restored.length).forEach(i -> restored[(int) (arrivedRows[i] - first)] = arrivedValues[i]);
        return restored;
    }
}
