package tessera.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.table.text.ByteMessages;

/**
 * A table sorted by key, in which each group lies on the rank whose even share of the sorted rows holds its middle. Each rank sorts its
 * own rows, a binary search over all ranks finds where to cut them, and they move once. No rank sees more than a few of the others' keys.
 *
 * @param starts where each of this rank's groups starts, and then where the last ends
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Partition(Table table, int[] starts) {
    /** Collective. */
    static Partition of(Table table, List<String> keys, GroupingMemory memory) {
        Communicator world = table.communicator();
        var index = new KeyIndex(keys.stream().map(table::column).toList());
        int[] cuts = cuts(world, index, table.rowCount());
        if (world.all(cuts[world.rank() + 1] - cuts[world.rank()] == index.keyCount())) {
            return sorted(table, index, memory);
        }
        memory.requireCopy(table);
        // Rows travel in their old order, in which they are quickest to pick.
        List<Column> arrived =
                RowExchange.move(world, Verbs.withOrigins(table), rank -> index.rowsOf(cuts[rank], cuts[rank + 1]));
        Table moved = table.withRows(world, arrived);
        return sorted(moved, new KeyIndex(keys.stream().map(moved::column).toList()), memory);
    }

    private static Partition sorted(Table table, KeyIndex index, GroupingMemory memory) {
        if (table.communicator().all(index.wasSorted)) {
            return new Partition(table, index.starts);
        }
        memory.requireCopy(table);
        List<Column> columns = Verbs.withOrigins(table).stream()
                .map(column -> column.take(index.rows))
                .toList();
        return new Partition(table.withRows(table.communicator(), columns), index.starts);
    }

    /**
     * For each rank, the first of this rank's keys that goes to it or beyond; and then their number. The searches for all ranks share
     * their messages. Each round leaves at most three quarters of the keys that were in doubt.
     */
    private static int[] cuts(Communicator world, KeyIndex index, long total) {
        int ranks = world.size();
        var low = new int[ranks + 1];
        var high = new int[ranks + 1];
        Arrays.fill(high, 1, ranks + 1, index.keyCount());
        low[ranks] = index.keyCount();
        while (world.any(!Arrays.equals(low, high))) {
            List<String> pivots = pivots(world, index, low, high);
            var below = new int[ranks];
            var through = new int[ranks];
            var twiceMiddle = new long[ranks];
            for (int cut = 1; cut < ranks; cut++) {
                int found = index.find(pivots.get(cut), low[cut], high[cut]);
                below[cut] = found >= 0 ? found : -found - 1;
                through[cut] = found >= 0 ? found + 1 : below[cut];
                twiceMiddle[cut] = (long) index.starts[below[cut]] + index.starts[through[cut]];
            }
            world.allreduce(Slice.of(twiceMiddle), Op.SUM);
            for (int cut = 1; cut < ranks; cut++) {
                if (twiceMiddle[cut] * ranks >= 2 * total * cut) {
                    high[cut] = below[cut];
                } else {
                    low[cut] = through[cut];
                }
            }
        }
        return low;
    }

    /** For each search, the median of the ranks' middle keys, weighted by the numbers of keys that they have in doubt. Replicated. */
    private static List<String> pivots(Communicator world, KeyIndex index, int[] low, int[] high) {
        int ranks = world.size();
        var doubts = new int[ranks];
        var middles = new ArrayList<String>();
        for (int cut = 0; cut < ranks; cut++) {
            doubts[cut] = high[cut] - low[cut];
            middles.add(doubts[cut] == 0 ? "" : index.key((low[cut] + high[cut]) >>> 1));
        }
        // Rank r chooses the pivot of search r.
        var weights = new int[ranks];
        world.alltoall(Slice.of(doubts), Slice.of(weights));
        List<String> offers =
                ByteMessages.exchange(
                                world,
                                middles.stream()
                                        .map(key -> key.getBytes(ISO_8859_1))
                                        .toList())
                        .stream()
                        .map(key -> new String(key, ISO_8859_1))
                        .toList();
        long half = (IntStream.of(weights).asLongStream().sum() + 1) / 2;
        String pivot = "";
        for (int rank : IntStream.range(0, ranks)
                .boxed()
                .sorted(Comparator.comparing(offers::get))
                .toList()) {
            pivot = half > 0 ? offers.get(rank) : pivot;
            half -= weights[rank];
        }
        return world.allgatherStrings(List.of(pivot)).stream()
                .map(List::getFirst)
                .toList();
    }
}
