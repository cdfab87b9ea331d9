package tessera.table;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static tessera.table.TableChecks.assertRefused;
import static tessera.table.TableChecks.onOneToSevenRanks;
import static tessera.table.TableChecks.texts;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tessera.table.inspect.StrayText;
import tessera.table.text.DistinctStrings;

class TableTest {
    @Test
    void dealtRowsKeepTheirOrderAndKnowTheirPlace() {
        onOneToSevenRanks(world -> {
            Table table = Table.builder(world).numbers("x", 0, 1, 2, 3, 4).deal();
            assertEquals(5, table.rowCount());
            for (int row = 0; row < table.localRowCount(); row++) {
                assertEquals((double) (table.firstRow() + row), table.numbers("X")[row]);
                assertEquals("data row " + (table.firstRow() + row + 1), table.place(row));
            }
        });
    }

    @Test
    void numbersAreNotCopied() {
        onOneToSevenRanks(world -> {
            var mine = new double[world.rank()];
            assertSame(mine, Table.builder(world).numbers("x", mine).build().numbers("x"));
        });
    }

    @Test
    void levelsAreAgreedInCodePointOrder() {
        String[] values = {"b", "😀", null, "ｚ", "B", "b", "é"};
        onOneToSevenRanks(world -> {
            Table table = Table.builder(world).text("g", values).deal();
            Factor factor = table.factor("g");
            assertEquals(List.of("B", "b", "é", "ｚ", "😀"), factor.levels());
            int first = (int) table.firstRow();
            int[] all = {1, 4, -1, 3, 0, 1, 2};
            assertArrayEquals(Arrays.copyOfRange(all, first, first + table.localRowCount()), factor.codes());
            assertEquals(5, DistinctStrings.count(world, table.text("g").dictionary()));
            assertEquals(List.of("B", "b"), DistinctStrings.first(world, table.text("g").dictionary().stream(), 2));
        });
    }

    @Test
    void mistakesAreRefusedOnEveryRank() {
        onOneToSevenRanks(world -> {
            var ragged = Table.builder(world).numbers("a", 1).numbers("b", new double[world.rank() == 0 ? 2 : 1]);
            assertRefused("'b' has 2 rows on rank 0", ragged::build);
            assertRefused("two columns", Table.builder(world).numbers("a").text("a")::build);
            if (world.size() > 1) {
                assertRefused("same columns", Table.builder(world).numbers("a" + world.rank())::build);
            }
            Table table = Table.builder(world)
                    .text("weight")
                    .numbers("ab")
                    .numbers("AB")
                    .build();
            assertRefused("Did you mean 'weight'?", () -> table.column("wieght"));
            assertRefused("'ab' or 'AB'", () -> table.column("Ab"));
            assertRefused("holds text", () -> table.numbers("weight"));
        });
    }

    @Test
    void strayTextIsTheFirstValueThatIsNoNumber() {
        onOneToSevenRanks(world -> {
            Table table = Table.builder(world)
                    .text("dose", "1.5", "N/A", "2", "1.5", "<5", "3", "none")
                    .text("mixed", "1,5", "2,5", "3", "4.5", "1,5", "7", null)
                    .text("price", null, "$1", "$2", "$3", "$4", "$5", "$6")
                    .text("age", "25-34", "35-44", "a", "b", "c", "d", "e")
                    .origins(new Origins.Builder(List.of("f.csv"), "line")
                            .add(0, 0, 2)
                            .add(4, 0, 10)
                            .build())
                    .deal();
            assertEquals(Optional.of(new StrayText("<5", "line 10 of f.csv", 3)), StrayText.find(table, "dose"));
            assertEquals(Optional.of(new StrayText("4.5", "line 5 of f.csv", 4)), StrayText.find(table, "mixed"));
            assertEquals(Optional.of(new StrayText("$1", "line 3 of f.csv", 6)), StrayText.find(table, "price"));
            assertEquals(Optional.empty(), StrayText.find(table, "age"));
        });
    }

    @Test
    void valuesAreShownSoThatTheyReadBack() {
        assertEquals(
                Arrays.asList("3", "0.1", "1.0e-9", "-Inf", null, "-0.0"),
                texts(NumberColumn.of(3, 0.1, 1e-9, Double.NEGATIVE_INFINITY, Double.NaN, -0.0)));
        assertEquals("2024-02-29", NumberColumn.format(ColumnType.DATE, 19_782));
        assertEquals("1969-12-31 23:59:59.75", NumberColumn.format(ColumnType.DATE_TIME, -0.25));
        assertEquals("25:00:01", NumberColumn.format(ColumnType.TIME, 90_001));
        assertEquals(List.of("TRUE", "FALSE"), texts(NumberColumn.logical(true, false)));
    }

    @Test
    void columnsAreCutAndJoined() {
        var ids = IntegerColumn.of(new long[] {501, 0, 9_007_199_254_740_993L}, BitSet.valueOf(new long[] {2}), 5);
        assertEquals(
                Arrays.asList("9007199254740993", "00501", null, "9007199254740993"),
                texts(Column.concat(List.of(ids.take(new int[] {2}), ids))));
        var text = (TextColumn) Column.concat(List.of(TextColumn.of("a", null, "B"), TextColumn.of("b", "a")));
        assertEquals(List.of("a", "B", "b"), text.dictionary());
        assertEquals(List.of("b"), text.take(new int[] {3}).dictionary());
        assertEquals(Arrays.asList("a", null, "b", "b", "a"), texts(text.map(value -> value.replace('B', 'b'))));
    }

    @Test
    void joinedColumnsShareTheirRepeatedValues() {
        var first = TextColumn.of(80, row -> row % 4 == 3 ? null : "v" + row % 4);
        var second = TextColumn.of(80, row -> "v" + (3 - row % 3));
        var joined = (TextColumn) Column.concat(List.of(first, second));
        assertEquals(List.of("v0", "v1", "v2", "v3"), joined.coding().entries());
        assertEquals(List.of("v2", "v3", "v1"), joined.slice(78, 90).dictionary());
        for (int row = 0; row < joined.size(); row++) {
            assertEquals((row < 80 ? first : second).text(row % 80), joined.text(row));
        }
    }
}
