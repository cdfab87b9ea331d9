package tessera.io.csv;

import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.io.ReadOptions;
import tessera.io.csv.SampleRow.Cell;

/** Finds the last row of each file among the ranks, and refuses one that is a note or holds totals. */
final class LastRows {
    /** The last row of a split, which is its file's unless a later rank has rows of the same file. */
    record OfSplit(InputSplit split, SampleRow row) {
        List<String> cells() {
            return row.cells().stream().map(Cell::text).toList();
        }
    }

    private LastRows() {}

    /**
     * Collective. Only a rank's first and last splits can share their files with other ranks.
     *
     * @param mine one for each of this rank's splits that has rows
     */
    static void check(Communicator world, List<OfSplit> mine, char mark, ReadOptions options) {
        int[] firstFiles =
                world.allgather(mine.isEmpty() ? -1 : mine.getFirst().split.source());
        int[] lastFiles =
                world.allgather(mine.isEmpty() ? -1 : mine.getLast().split.source());
        int holder = IntStream.range(world.rank() + 1, world.size())
                .filter(rank -> !mine.isEmpty() && firstFiles[rank] == lastFiles[world.rank()])
                .max()
                .orElse(-1);
        List<OfSplit> ending = holder < 0 ? mine : mine.subList(0, mine.size() - 1);
        int[] earlier = IntStream.range(0, world.rank())
                .filter(rank -> !ending.isEmpty() && lastFiles[rank] == firstFiles[world.rank()])
                .toArray();

        List<List<String>> rows =
                world.allgatherStrings(earlier.length > 0 ? ending.getFirst().cells() : List.of());
        List<String> tally = world.agree(() -> holder < 0
                ? List.of()
                : tally(mine.getLast().split, rows.get(holder), Long.MAX_VALUE, mark, options)
                        .encode());
        List<List<String>> tallies = world.allgatherStrings(tally);
        world.agree(() -> {
            List<List<String>> others =
                    IntStream.of(earlier).mapToObj(tallies::get).toList();
            for (OfSplit last : ending) {
                String file = last.split.file().name();
                OddRows.checkLast(last.row, last.split.layout(), file);
                if (tally(last.split, last.cells(), last.row.line(), mark, options)
                        .holdsSums(others)) {
                    throw OddRows.refusal(
                            last.row.quote(file) + " looks like a totals row: it holds the sums of the rows above.",
                            last.row.line());
                }
                others = List.of();
            }
        });
    }

    private static TotalsCheck tally(
            InputSplit split, List<String> last, long lastLine, char mark, ReadOptions options) {
        return new TotalsCheck(last, split.layout(), mark).add(split, options.skipLines(), lastLine);
    }
}
