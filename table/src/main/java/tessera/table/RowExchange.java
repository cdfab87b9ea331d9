package tessera.table;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.table.text.ByteMessages;

/** Sends each rank some rows of columns. Short columns share a message. */
final class RowExchange {
    /** About how many values a rank sends at a time, unless one column has more. */
    private static final int PANEL = 1 << 17;

    private RowExchange() {}

    /**
     * The rows that came here, in the order of the ranks that sent them. Collective.
     *
     * @param rowsFor gives the local rows that go to a rank, in ascending order. Ranks that get the same array share a message.
     */
    static List<Column> move(Communicator world, List<Column> columns, IntFunction<int[]> rowsFor) {
        List<int[]> rows = IntStream.range(0, world.size()).mapToObj(rowsFor).toList();
        long most = world.allreduce(rows.stream().mapToLong(some -> some.length).sum(), Op.MAX);
        int width = (int) (1 + PANEL / (1 + most));
        var moved = new ArrayList<Column>();
        for (int left = 0; left < columns.size(); left += width) {
            List<Column> panel = columns.subList(left, Math.min(columns.size(), left + width));
            List<List<Column>> parts = exchange(world, panel, rows);
            world.agree(() -> IntStream.range(0, panel.size())
                    .forEach(j -> moved.add(Column.concat(
                            parts.stream().map(part -> part.get(j)).toList()))));
        }
        return moved;
    }

    private static List<List<Column>> exchange(Communicator world, List<Column> panel, List<int[]> rows) {
        var packing = new Packing(panel);
        var packed = new IdentityHashMap<int[], byte[]>();
        List<byte[]> incoming = ByteMessages.exchange(
                world,
                world.agree(() -> IntStream.range(0, world.size())
                        .mapToObj(rank -> rank == world.rank()
                                ? new byte[0]
                                : packed.computeIfAbsent(rows.get(rank), some -> packing.pack(take(panel, some))))
                        .toList()));
        return IntStream.range(0, world.size())
                .mapToObj(
                        rank -> rank == world.rank() ? take(panel, rows.get(rank)) : packing.unpack(incoming.get(rank)))
                .toList();
    }

    private static List<Column> take(List<Column> panel, int[] rows) {
        return panel.stream()
                .map(column -> rows.length == column.size() ? column : column.take(rows))
                .toList();
    }
}
