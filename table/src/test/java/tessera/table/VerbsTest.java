package tessera.table;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.table.TableChecks.assertRefused;
import static tessera.table.TableChecks.onAnyRanks;
import static tessera.table.TableChecks.onOneToSevenRanks;
import static tessera.table.TableChecks.texts;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tessera.comm.Communicator;

class VerbsTest {
    private static Table doses(Communicator world) {
        return Table.builder(world)
                .numbers("dose", 1, 2, Double.NaN, 8, 16)
                .text("Site", "a", "b", "a", null, "b")
                .origins(new Origins.Builder(List.of("1.csv", "2.csv"), "line")
                        .add(0, 0, 2)
                        .add(3, 1, 7)
                        .build())
                .deal();
    }

    @Test
    void selectReordersAndTakesTheTablesSpelling() {
        onAnyRanks(
                List.of("Site dose", "a 1", "b 2", "a null", "null 8", "b 16"),
                world -> doses(world).select("site", "DOSE"));
        onOneToSevenRanks(world -> assertEquals(5, doses(world).select().rowCount()));
    }

    @Test
    void filterLeavesRowsOnTheirRanksAndRemembersTheirLines() {
        onOneToSevenRanks(world -> {
            Table table = doses(world);
            Table kept = table.filter(row -> !row.isMissing("dose") && row.index() > 0);
            assertTrue(kept.localRowCount() <= table.localRowCount());
            Table all = kept.collect();
            assertEquals(
                    List.of("line 3 of 1.csv", "line 7 of 2.csv", "line 8 of 2.csv"),
                    IntStream.range(0, all.localRowCount()).mapToObj(all::place).toList());
        });
    }

    @Test
    void gatheringOnARankThatDoesNotExistIsRefused() {
        onOneToSevenRanks(world -> {
            assertEquals(5, doses(world).gatherOn(world.size() - 1).rowCounts()[world.size() - 1]);
            assertRefused("There is no rank", () -> doses(world).gatherOn(world.size()));
        });
    }

    @Test
    void aDerivedColumnReplacesItsNamesakeInPlace() {
        onAnyRanks(
                List.of("dose Site k", "10 A 0", "20 B 1", "null A 2", "80 null 3", "160 B 4"),
                world -> doses(world)
                        .derive("dose", row -> 10 * row.number("dose"))
                        .deriveText(
                                "Site",
                                row -> row.isMissing("site")
                                        ? null
                                        : row.text("site").equals("a") ? "A" : "B")
                        .derive("k", row -> (double) row.index()));
    }

    @Test
    void aColumnOfTheWrongLengthOnOneRankIsRefusedOnAll() {
        onOneToSevenRanks(world -> {
            Table table = doses(world);
            int rows = table.localRowCount() + (world.rank() == world.size() - 1 ? 1 : 0);
            assertRefused("Column 'z' has", () -> table.with("z", NumberColumn.of(new double[rows])));
        });
    }

    @Test
    void collectGivesEveryRankAllRowsHoweverUnevenlyTheyLie() {
        onOneToSevenRanks(world -> {
            double[] mine = world.rank() % 2 == 0 ? new double[0] : new double[] {world.rank(), -world.rank()};
            Table all = Table.builder(world).numbers("x", mine).build().collect();
            assertEquals(1, all.communicator().size());
            assertArrayEquals(
                    IntStream.range(0, world.size())
                            .filter(rank -> rank % 2 == 1)
                            .flatMap(rank -> IntStream.of(rank, -rank))
                            .asDoubleStream()
                            .toArray(),
                    all.numbers("x"));
        });
    }

    @Test
    void anyColumnCanBeReadAsText() {
        assertEquals(
                Arrays.asList("0", "-0.0", null, "2.5", "0"),
                texts(TextColumn.from(NumberColumn.of(0, -0.0, Double.NaN, 2.5, 0))));
        assertEquals(
                Arrays.asList("000", null, "007"),
                texts(TextColumn.from(IntegerColumn.of(new long[] {0, 0, 7}, BitSet.valueOf(new long[] {2}), 3))));
    }

    @Test
    void aggregatesLeaveOutMissingValues() {
        onAnyRanks(
                List.of("Site n n_dose mean_dose median_dose spread", "a 2 1 1 1 0", "b 2 2 9 9 14", "null 1 1 8 8 0"),
                world -> doses(world)
                        .partitionBy("site")
                        .summarise(
                                Aggregate.count(),
                                Aggregate.count("dose"),
                                Aggregate.mean("dose"),
                                Aggregate.median("dose"),
                                Aggregate.of("last", "dose", values -> values[values.length - 1] - values[0])
                                        .as("spread")));
        onOneToSevenRanks(world -> assertRefused(
                "holds text", () -> doses(world).partitionBy("dose").summarise(Aggregate.min("site"))));
    }

    @Test
    void keysOfSeveralColumnsDoNotRunTogether() {
        onAnyRanks(
                List.of("a b n", " ab 1", "a \0b 1", "a b 2", "a\0 b 1", "ab  1"),
                world -> Table.builder(world)
                        .text("a", "ab", "a", "", "a\0", "a", "a")
                        .text("b", "", "b", "ab", "b", "\0b", "b")
                        .deal()
                        .partitionBy("a", "b")
                        .summarise(Aggregate.count()));
    }
}
