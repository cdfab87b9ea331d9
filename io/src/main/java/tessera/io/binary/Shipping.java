package tessera.io.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.table.Column;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.TextColumn;

/** Moves columns between one rank and the others, array by array. */
public final class Shipping {
    private Shipping() {}

    /** Collective. Messages on it travel apart from any that the program has under way. */
    static Communicator channel(Communicator world) {
        return world.cached(Shipping.class, Communicator.class, () -> world.split(0, world.rank()));
    }

    /** All of a column's rows on the root, and none on the other ranks. Collective. */
    public static Column gather(Communicator world, Column column, int root) {
        if (world.size() == 1) {
            return column;
        }
        int[] counts = world.allgather(column.size());
        int rows = world.rank() == root ? Arrays.stream(counts).sum() : 0;
        return switch (column) {
            case NumberColumn numbers -> {
                var all = new double[rows];
                world.gather(Slice.of(numbers.values()), Slice.of(all), counts, root);
                yield NumberColumn.of(column.type(), all);
            }
            case IntegerColumn integers -> gatherIntegers(world, integers, counts, new long[rows], root);
            case TextColumn text -> gatherText(world, text, counts, new int[rows], root);
        };
    }

    private static Column gatherIntegers(Communicator world, IntegerColumn column, int[] counts, long[] all, int root) {
        world.gather(Slice.of(column.values()), Slice.of(all), counts, root);
        var flags = new byte[column.size()];
        for (int row = 0; row < flags.length; row++) {
            flags[row] = (byte) (column.isMissing(row) ? 1 : 0);
        }
        var allFlags = new byte[all.length];
        world.gather(Slice.of(flags), Slice.of(allFlags), counts, root);
        var missing = new BitSet();
        for (int row = 0; row < all.length; row++) {
            missing.set(row, allFlags[row] == 1);
        }
        return IntegerColumn.of(all, missing, column.width());
    }

    private static Column gatherText(Communicator world, TextColumn column, int[] counts, int[] all, int root) {
        Communicator channel = channel(world);
        world.gather(Slice.of(column.codes()), Slice.of(all), counts, root);
        var entries = new ArrayList<String>();
        if (world.rank() != root) {
            send(channel, column.dictionary(), root);
        }
        for (int rank = 0, row = 0; world.rank() == root && rank < counts.length; rank++) {
            for (int end = row + counts[rank]; row < end; row++) {
                all[row] += all[row] == TextColumn.MISSING ? 0 : entries.size();
            }
            entries.addAll(rank == root ? column.dictionary() : receive(channel, rank));
        }
        return TextColumn.ofCodes(all, entries);
    }

    static void send(Communicator channel, List<String> strings, int to) {
        List<byte[]> encoded =
                strings.stream().map(text -> text.getBytes(UTF_8)).toList();
        var message = ByteBuffer.allocate(Math.toIntExact(
                encoded.stream().mapToLong(bytes -> 4L + bytes.length).sum()));
        encoded.forEach(bytes -> message.putInt(bytes.length).put(bytes));
        channel.send(Slice.of(message.array()), to, 0);
    }

    static List<String> receive(Communicator channel, int from) {
        var strings = new ArrayList<String>();
        for (var message = ByteBuffer.wrap(channel.startReceiveBytes(from, 0).bytes()); message.hasRemaining(); ) {
            var bytes = new byte[message.getInt()];
            message.get(bytes);
            strings.add(new String(bytes, UTF_8));
        }
        return strings;
    }
}
