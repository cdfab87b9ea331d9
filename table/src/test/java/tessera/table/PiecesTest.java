package tessera.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.table.inspect.StrayText;
import tessera.table.store.PieceSize;
import tessera.table.store.ScratchFile;
import tessera.table.text.DistinctStrings;

/** Tables that are not in memory give what those in memory give, or say how much memory they need. */
class PiecesTest {
    private static final int ROWS = 53;

    private static Table sample(Communicator world) {
        return Table.builder(world)
                .numbers(
                        "x",
                        IntStream.range(0, ROWS)
                                .mapToDouble(i -> i % 9 == 0 ? Double.NaN : i * 7 % 31)
                                .toArray())
                .add(
                        "id",
                        IntegerColumn.of(LongStream.range(0, ROWS)
                                .map(i -> Long.MAX_VALUE - i)
                                .toArray()))
                .text(
                        "name",
                        IntStream.range(0, ROWS)
                                .mapToObj(i -> i % 10 == 3 ? null : i == 47 ? "<5" : "" + i % 20)
                                .toArray(String[]::new))
                .deal();
    }

    private static List<String> rows(Table table) {
        Table all = table.collect();
        return IntStream.range(0, all.localRowCount())
                .mapToObj(row -> all.place(row)
                        + all.columns().stream()
                                .map(column -> " " + column.text(row))
                                .toList())
                .toList();
    }

    private static List<Object> results(Table table) {
        Table derived = table.derive("place", Row::index)
                .filter(row -> row.index() % 3 != 1 && row.index() < 30)
                .deriveText("tag", row -> row.text("name") + "!");
        return List.of(
                rows(derived),
                rows(derived.select("tag", "x")),
                rows(table.with("again", table.column("x"))),
                rows(table.partitionBy("name").summarise(Aggregate.sum("x"))),
                table.factor("name").levels(),
                ColumnSummary.of(table, 3),
                StrayText.find(table, "name").orElseThrow());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void verbsAndSummariesDoNotDependOnThePieces(int ranks) {
        Spmd.local(ranks, world -> {
            List<Object> expected = results(sample(world));
            assertEquals(expected, PieceSize.forced(4, () -> {
                Table table = sample(world).leavingRoomFor(1);
                assertEquals(
                        Math.ceilDiv(table.localRowCount(), 4), table.pieces().count());
                return results(table);
            }));
            return true;
        });
    }

    @Test
    void distinctStringsAreCountedInBuckets() {
        String padding = "x".repeat(4000);
        List<Long> counts = Spmd.local(
                2,
                world -> PieceSize.forced(
                        1,
                        () -> DistinctStrings.count(
                                world,
                                () -> IntStream.range(0, 30)
                                        .mapToObj(part -> IntStream.range(0, 200)
                                                .mapToObj(i -> (100 * part + i + world.rank()) + padding)
                                                .toList()))));
        assertEquals(List.of(3101L, 3101L), counts);
    }

    @Test
    void whatNeedsAllRowsNamesTheMemoryThatWouldDo() {
        Spmd.local(2, world -> {
            Pieces<double[]> zeros =
                    Pieces.ofSizes(Pieces.sizes(2_000_000_000, 100_000)).read((_, _, _, _) -> {});
            Table table = Table.builder(world)
                    .add("x", zeros.<Column>map(NumberColumn::of).withNumbers(zeros.numbers()))
                    .build();
            for (Runnable verb : List.<Runnable>of(
                    () -> table.numbers("x"),
                    table::columns,
                    table::collect,
                    () -> table.partitionBy("x"),
                    () -> table.factor("x"))) {
                TesseraException refusal = assertThrows(TesseraException.class, verb::run);
                long mebibytes = Long.parseLong(
                        refusal.remedies().getFirst().values().getFirst().replace("m", ""));
                assertTrue(mebibytes << 20 > 32_000_000_000L, refusal::getMessage);
                assertFalse(refusal.getMessage().matches(".*(ranks|nodes).*"), refusal::getMessage);
            }
            return true;
        });
    }

    @Test
    void aCopyThatTheScratchFolderCannotTakeIsRefusedOnAllRanks() {
        Spmd.local(
                        3,
                        world -> assertThrows(
                                        TesseraException.class,
                                        () -> ScratchFile.requireSpace(world, "t.csv", world.rank() == 1 ? 1e18 : 0))
                                .getMessage())
                .forEach(message ->
                        assertTrue(message.matches("t.csv does not fit in memory.* MiB free.*TMPDIR.*"), message));
    }
}
