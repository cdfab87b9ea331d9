package tessera.table;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.table.TableChecks.assertRefused;
import static tessera.table.TableChecks.lines;
import static tessera.table.TableChecks.onAnyRanks;
import static tessera.table.TableChecks.onOneToSevenRanks;
import static tessera.table.TableChecks.texts;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tessera.comm.Communicator;
import tessera.comm.Spmd;

class CategoriesTest {
    private static final Categories DOSES = ordered("none", "low", "unused", "high");

    private static Categories ordered(String... levels) {
        return Categories.of(List.of(levels), true, ColumnType.TEXT);
    }

    private static TextColumn factor(Categories levels, String... values) {
        return TextColumn.of(values).withCategories(levels);
    }

    private static Table trial(Communicator world) {
        return Table.builder(world)
                .add("dose", factor(DOSES, "high", "none", null, "low", "high"))
                .numbers("y", 1, 2, 3, 4, 5)
                .deal();
    }

    @Test
    void everyVerbKeepsTheLevelsOnEveryRank() {
        onOneToSevenRanks(world -> {
            Table table = trial(world);
            for (Table result : List.of(
                    table,
                    table.select("dose"),
                    table.filter(row -> row.number("y") == 4),
                    table.filter(_ -> false),
                    table.derive("z", _ -> 0),
                    table.collect(),
                    table.partitionBy("y").table(),
                    table.partitionBy("dose").summarise(Aggregate.count()),
                    table.partitionBy("y").apply(group -> group.rows()).table())) {
                assertEquals(Optional.of(DOSES), result.column("dose").categories());
            }
        });
    }

    @Test
    void groupsComeInTheOrderOfTheLevels() {
        onAnyRanks(
                List.of("dose sum_y", "none 2", "low 4", "high 6", "null 3"),
                world -> trial(world).partitionBy("dose").summarise(Aggregate.sum("y")));
    }

    @Test
    void codesReferToAllDeclaredLevels() {
        onOneToSevenRanks(world -> {
            Factor factor = trial(world).collect().factor("dose");
            assertEquals(DOSES.levels(), factor.levels());
            assertArrayEquals(new int[] {3, 0, TextColumn.MISSING, 1, 3}, factor.codes());
        });
    }

    @Test
    void aUnionIsOrderedOnlyIfOnePartRanksAllLevels() {
        assertEquals(DOSES, Categories.union(List.of(ordered("low", "high"), DOSES, Categories.of())));
        assertEquals(Categories.of("a", "b", "c"), Categories.union(List.of(ordered("a", "b"), ordered("c"))));
        assertEquals(Categories.of("a", "b"), Categories.union(List.of(ordered("a", "b"), ordered("b", "a"))));
        assertEquals(
                Categories.of("b", "a", "c"),
                Categories.union(List.of(Categories.of("b"), Categories.of("a", "b", "c"))));
        assertEquals(
                Categories.of("1", "x"),
                Categories.union(List.of(Categories.of(List.of("1"), false, ColumnType.INTEGER), Categories.of("x"))));
    }

    @Test
    void joiningWithPlainValuesGivesPlainText() {
        TextColumn low = factor(DOSES, "low");
        assertEquals(
                Optional.of(DOSES),
                Column.concat(List.of(TextColumn.of((String) null), low)).categories());
        assertEquals(
                Optional.empty(),
                Column.concat(List.of(low, TextColumn.of("low"))).categories());
    }

    @Test
    void ranksThatGiveDifferentLevelsGetTheirUnion() {
        onOneToSevenRanks(world -> {
            // "Aa" and "BB" have one hash code.
            TextColumn mine = switch (world.rank()) {
                case 0 -> factor(Categories.of("Aa"), "Aa");
                case 2 -> factor(Categories.of("BB"), "BB");
                default -> TextColumn.of();
            };
            Table table = Table.builder(world).add("g", mine).build();
            assertEquals(
                    Optional.of(world.size() > 2 ? Categories.of("Aa", "BB") : Categories.of("Aa")),
                    table.column("g").categories());
            Column mixed = world.rank() == world.size() - 1 ? TextColumn.of("plain") : mine;
            assertEquals(
                    Optional.empty(),
                    Table.builder(world).add("g", mixed).build().column("g").categories());
        });
    }

    @Test
    void levelsDoNotTravelWithRows() {
        var many =
                Categories.of(IntStream.range(0, 50_000).mapToObj(k -> "id" + k).toArray(String[]::new));
        Spmd.local(3, world -> {
            Table table = Table.builder(world)
                    .add("id", factor(many, "id9", "id8", "id7", "id1", "id2", "id3"))
                    .deal();
            assertEquals(
                    List.of("id", "id1", "id2", "id3", "id7", "id8", "id9"),
                    lines(table.partitionBy("id").apply(Group::rows).table()));
            assertTrue(world.traffic().bytesReceived() < 50_000);
            return true;
        });
    }

    @Test
    void aValueOutsideTheLevelsIsRefusedAndAMissingOneIsNoLevel() {
        assertRefused("'mid' is not among the levels none < low", () -> factor(DOSES, "mid"));
        TextColumn fewer = factor(DOSES, "low", "none").withMissing("none"::equals);
        assertEquals(Arrays.asList("low", null), texts(fewer));
        assertEquals(Optional.of(ordered("low", "unused", "high")), fewer.categories());
    }

    @Test
    void levelsThatAreNumbersServeAsNumbers() {
        var rates = Categories.of(List.of("10", "-Inf", "2.5"), false, ColumnType.NUMBER);
        assertEquals(List.of("-Inf", "2.5", "10"), rates.sorted().levels());
        onAnyRanks(
                List.of("rate twice", "2.5 5", "null null", "10 20"),
                world -> Table.builder(world)
                        .add("rate", factor(rates, "2.5", null, "10"))
                        .deal()
                        .derive("twice", row -> 2 * row.number("rate")));
        var ids = Categories.of(List.of("9007199254740993"), false, ColumnType.INTEGER);
        assertEquals(
                Arrays.asList(null, "9007199254740993"),
                texts(factor(ids, null, "9007199254740993").levelValues().orElseThrow()));
        assertEquals(Optional.empty(), factor(DOSES, "low").levelValues());
    }
}
