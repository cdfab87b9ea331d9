package tessera.io.binary;

import java.util.Arrays;
import java.util.List;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.table.Column;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.text.ByteMessages;

/** Moves columns between one rank and the others, array by array. */
public final class ColumnTransfer {
    private ColumnTransfer() {}

    /** Collective. Messages on it travel apart from any that the program has under way. */
    static Communicator channel(Communicator world) {
        return world.cached(ColumnTransfer.class, Communicator.class, () -> world.split(0, world.rank()));
    }

    /** All of a column's values on the root, and none on the other ranks. Collective. */
    public static Column gather(Communicator world, Column column, int root) {
        if (world.size() == 1) {
            return column;
        }
        if (!(column instanceof NumberColumn numbers) || world.any(numbers.hasExtraNanos())) {
            return Table.builder(world).add("", column).build().gatherOn(root).column("");
        }
        int[] counts = world.allgather(column.size());
        var all = new double[world.rank() == root ? Arrays.stream(counts).sum() : 0];
        world.gather(Slice.of(numbers.values()), Slice.of(all), counts, root);
        return NumberColumn.of(column.type(), all);
    }

    static void send(Communicator channel, List<String> strings, int to) {
        channel.send(Slice.of(ByteMessages.encode(strings)), to, 0);
    }

    static List<String> receive(Communicator channel, int from) {
        return ByteMessages.decode(channel.startReceiveBytes(from, 0).bytes());
    }
}
