package tessera.io.binary;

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
import tessera.table.text.ByteMessages;

/** Moves columns between one rank and the others, array by array. */
public final class ColumnTransfer {
    private ColumnTransfer() {}

    /** Collective. Messages on it travel apart from any that the program has under way. */
    static Communicator channel(Communicator world) {
        return world.cached(ColumnTransfer.class, Communicator.class, () -> world.split(0, world.rank()));
    }

    /** All of a column's values on the root, and none on the other ranks. A factor's levels are left out. Collective. */
    public static Column gather(Communicator world, Column column, int root) {
        if (world.size() == 1) {
            return column;
        }
        int[] counts = world.allgather(column.size());
        int rows = world.rank() == root ? Arrays.stream(counts).sum() : 0;
        return switch (column) {
            case NumberColumn numbers -> gatherNumbers(world, numbers, counts, new double[rows], root);
            case IntegerColumn integers -> gatherIntegers(world, integers, counts, new long[rows], root);
            case TextColumn text -> gatherText(world, text, counts, new int[rows], root);
        };
    }

    private static Column gatherNumbers(Communicator world, NumberColumn column, int[] counts, double[] all, int root) {
        if (!world.any(column.hasExtraNanos())) {
            world.gather(Slice.of(column.values()), Slice.of(all), counts, root);
            return NumberColumn.of(column.type(), all);
        }
        var seconds = new double[column.size()];
        var nanos = new int[column.size()];
        for (int row = 0; row < nanos.length; row++) {
            boolean splits = column.isWholeNanos(row);
            seconds[row] = splits ? column.wholeSeconds(row) : column.values()[row];
            nanos[row] = splits ? column.nanos(row) : 0;
        }
        var allNanos = new int[all.length];
        world.gather(Slice.of(seconds), Slice.of(all), counts, root);
        world.gather(Slice.of(nanos), Slice.of(allNanos), counts, root);
        return NumberColumn.ofTimes(column.type(), all, allNanos);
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
        channel.send(Slice.of(ByteMessages.encode(strings)), to, 0);
    }

    static List<String> receive(Communicator channel, int from) {
        return ByteMessages.decode(channel.startReceiveBytes(from, 0).bytes());
    }
}
