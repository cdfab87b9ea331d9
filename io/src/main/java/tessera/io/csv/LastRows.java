package tessera.io.csv;

import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.io.ReadOptions;

/** Finds the last row of each file among the ranks, and refuses one that is a note or holds totals. */
final class LastRows {
    /** The last row of a split, which is its file's unless a later rank has rows of the same file. */
    record OfSplit(InputSplit split, SampleRow row) {}

    private LastRows() {}

    /**
     * Collective. Only a rank's first and last splits can share their files with other ranks.
     *
     * @param mine one for each of this rank's splits that has rows
     */
    static void check(Communicator world, List<OfSplit> mine, char mark, ReadOptions options) {
        int[] firstFiles =
                world.allgather(mine.isEmpty() ? -1 : mine.getFirst().split.source());
        int holder = IntStream.range(world.rank() + 1, world.size())
                .filter(rank -> !mine.isEmpty()
                        && firstFiles[rank] == mine.getLast().split.source())
                .max()
                .orElse(-1);
        int[] holders = world.allgather(holder);
        int[] earlier = IntStream.range(0, world.rank())
                .filter(rank -> holders[rank] == world.rank())
                .toArray();
        var rows =
                world.allgatherStrings(earlier.length > 0 ? mine.getFirst().row.texts() : List.of());
        List<List<String>> tallies = world.allgatherStrings(world.agree(() -> holder < 0
                ? List.of()
                : new TotalsCheck(rows.get(holder), mine.getLast().split, mark)
                        .add(options.skipLines(), Long.MAX_VALUE)
                        .encode()));
        world.agree(() -> {
            var others = IntStream.of(earlier).mapToObj(tallies::get).toList();
            for (OfSplit last : holder < 0 ? mine : mine.subList(0, mine.size() - 1)) {
                SampleRow row = last.row;
                String file = last.split.file().name();
                OddRows.checkLast(row, last.split.layout(), file);
                var totals = new TotalsCheck(row.texts(), last.split, mark);
                if (totals.add(options.skipLines(), row.line()).holdsSums(others)) {
                    throw OddRows.refusal(
                            row.quote(file) + " looks like a totals row: it holds the sums of the rows above.",
                            row.line());
                }
                others = List.of();
            }
        });
    }
}
