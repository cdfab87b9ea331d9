package tessera.table;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;

/** Gives each factor of a new table the same {@link Categories} on all ranks, by the rule of {@link Column#concat}. */
final class SharedLevels {
    private SharedLevels() {}

    /** Collective. Levels that are the same everywhere, as they are after any verb, are compared by hash and not sent. */
    static List<Column> agree(Communicator world, List<Column> columns) {
        int count = columns.size();
        // The greatest of the complements is the complement of the least, so one reduction finds both ends.
        var ends = new long[2 * count];
        for (int j = 0; j < count; j++) {
            ends[j] = columns.get(j).categories().map(Categories::fingerprint).orElse(0L);
            ends[count + j] = ~ends[j];
        }
        world.allreduce(Slice.of(ends), Op.MAX);
        return IntStream.range(0, count)
                .mapToObj(j -> ends[j] == ~ends[count + j] ? columns.get(j) : unite(world, (TextColumn) columns.get(j)))
                .toList();
    }

    private static Column unite(Communicator world, TextColumn mine) {
        if (world.any(mine.isPlainText())) {
            return mine.withoutCategories();
        }
        var levels = new ArrayList<Categories>();
        for (byte[] theirs : world.allgatherBytes(Packing.PLAIN.pack(List.of(mine.slice(0, 0))))) {
            Packing.PLAIN.unpack(theirs).getFirst().categories().ifPresent(levels::add);
        }
        return mine.withCategories(Categories.union(levels));
    }
}
