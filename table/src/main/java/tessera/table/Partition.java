package tessera.table;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.table.text.ByteMessages;

/**
 * Moves each group's rows to one rank, so that the ranks hold consecutive ranges of keys and nearly equal numbers of
 * rows. A sample sort of the distinct keys finds every group's size and place without any rank seeing all keys. A group
 * then goes to the rank whose even share of the sorted rows holds its middle, and its rows move once.
 */
final class Partition {
    private final Table table;
    private final Communicator world;
    private final KeyIndex index;
    private final Packing packing;

    private Partition(Table table, List<String> keys) {
        this.table = table;
        world = table.communicator();
        packing = new Packing(table.columns());
        index = new KeyIndex(keys.stream().map(table::column).toList());
    }

    /** The rows of each key arrive in their old order, but the keys of a rank are not yet sorted. Collective. */
    static Table of(Table table, List<String> keys, GroupingMemory memory) {
        return table.communicator().size() == 1 ? table : new Partition(table, keys).move(memory);
    }

    private Table move(GroupingMemory memory) {
        double[] owners = owners();
        int[] cuts = cuts(key -> (int) owners[key]);
        if (!world.any(cuts[world.rank() + 1] - cuts[world.rank()] < owners.length)) {
            return table;
        }
        memory.requireCopy(table);
        return Verbs.moveRows(
                table, world, column -> Column.concat(exchange(r -> index.rows(column, cuts[r], cuts[r + 1]))));
    }

    /** The rank that will own each of this rank's keys. */
    private double[] owners() {
        List<String> splitters = splitters();
        int[] cuts = cuts(key -> {
            int found = Collections.binarySearch(splitters, index.keys.get(key));
            return found >= 0 ? found + 1 : -found - 1;
        });
        List<Column> keys = exchange(
                r -> TextColumn.of(index.keys.subList(cuts[r], cuts[r + 1]).toArray(String[]::new)));
        List<Column> sizes = exchange(r -> IntegerColumn.of(IntStream.range(cuts[r], cuts[r + 1])
                .mapToLong(key -> index.starts[key + 1] - index.starts[key])
                .toArray()));

        var groups = new TreeMap<String, Long>();
        for (int r = 0; r < world.size(); r++) {
            long[] counts = ((IntegerColumn) sizes.get(r)).values();
            for (int k = 0; k < counts.length; k++) {
                groups.merge(Objects.requireNonNull(keys.get(r).text(k)), counts[k], Long::sum);
            }
        }
        long before = world.exclusiveScan(
                groups.values().stream().mapToLong(size -> size).sum(), Op.SUM);
        long total = table.rowCount();
        for (var group : groups.entrySet()) {
            long size = group.getValue();
            group.setValue((2 * before + size) * world.size() / (2 * total));
            before += size;
        }
        Column owners = Column.concat(exchange(r ->
                NumberColumn.of(IntStream.range(0, keys.get(r).size())
                        .mapToDouble(k -> (double)
                                Objects.requireNonNull(groups.get(keys.get(r).text(k))))
                        .toArray())));
        return ((NumberColumn) owners).values();
    }

    /** Fewer than P distinct keys that cut all keys into similar ranges, from P samples of each rank's. */
    private List<String> splitters() {
        List<String> all = world.allgatherStrings(evenlySpaced(index.keys)).stream()
                .flatMap(List::stream)
                .sorted()
                .toList();
        return evenlySpaced(all).stream().skip(1).distinct().toList();
    }

    private List<String> evenlySpaced(List<String> keys) {
        return IntStream.range(0, keys.isEmpty() ? 0 : world.size())
                .mapToObj(k -> keys.get((int) ((long) k * keys.size() / world.size())))
                .toList();
    }

    /** Where each rank's keys start, given each key's destination. A later key never goes to a lower rank. */
    private int[] cuts(IntUnaryOperator destination) {
        var cuts = new int[world.size() + 1];
        for (int key = 0; key < index.keys.size(); key++) {
            cuts[destination.applyAsInt(key) + 1]++;
        }
        for (int rank = 0; rank < world.size(); rank++) {
            cuts[rank + 1] += cuts[rank];
        }
        return cuts;
    }

    /** Sends each rank a column, and returns those that the ranks sent here. */
    private List<Column> exchange(IntFunction<Column> partFor) {
        int me = world.rank();
        List<byte[]> outgoing = world.agree(() -> IntStream.range(0, world.size())
                .mapToObj(r -> r == me ? new byte[0] : packing.pack(List.of(partFor.apply(r))))
                .toList());
        List<byte[]> incoming = ByteMessages.exchange(world, outgoing);
        return IntStream.range(0, world.size())
                .mapToObj(r -> r == me
                        ? partFor.apply(r)
                        : packing.unpack(incoming.get(r)).getFirst())
                .toList();
    }
}
