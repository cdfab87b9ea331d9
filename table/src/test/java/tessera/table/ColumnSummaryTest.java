package tessera.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tessera.table.TableChecks.onOneToSevenRanks;

import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnSummaryTest {
    private static final double NONE = Double.NaN;

    /** The summary, with two levels shown, must be this on every rank. */
    private static void assertSummary(String expected, Column column) {
        onOneToSevenRanks(world -> {
            Table table = Table.builder(world).add("c", column).deal();
            ColumnSummary summary = ColumnSummary.of(table, 2).getFirst();
            assertEquals(
                    expected,
                    summary.typeName() + " " + summary.missing() + " " + summary.range() + " " + summary.levelCount()
                            + " " + summary.firstLevels());
        });
    }

    @Test
    void aRangeLeavesOutMissingValues() {
        assertSummary("number 2 [-Inf, 2.5] 0 []", NumberColumn.of(NONE, 2.5, Double.NEGATIVE_INFINITY, NONE, 1));
        assertSummary("logical 0 [FALSE, TRUE] 0 []", NumberColumn.logical(true, false));
        assertSummary("date 0 [1969-12-31, 1970-01-02] 0 []", NumberColumn.of(ColumnType.DATE, new double[] {1, -1}));
    }

    @Test
    void aRangeKeepsEveryDigit() {
        assertSummary(
                "integer 1 [00501, 9007199254740993] 0 []",
                IntegerColumn.of(new long[] {1L << 53, -7, (1L << 53) + 1, 501}, BitSet.valueOf(new long[] {2}), 5));
        assertSummary(
                "date-time 0 [2023-11-14 22:13:20.000000001, 2023-11-14 22:13:20.000000003] 0 []",
                NumberColumn.ofTimes(ColumnType.DATE_TIME, new double[] {1.7e9, 1.7e9, 1.7e9}, new int[] {2, 3, 1}));
    }

    @Test
    void aColumnWithNoValuesHasNoRange() {
        assertSummary("number 2 [] 0 []", NumberColumn.of(NONE, NONE));
        assertSummary("integer 0 [] 0 []", IntegerColumn.of());
        assertSummary("text 1 [] 0 []", TextColumn.of((String) null));
    }

    @Test
    void textShowsItsLeastValuesAndAFactorItsFirstLevels() {
        TextColumn text = TextColumn.of("c", "a", null, "c", "b");
        assertSummary("text 1 [] 3 [a, b]", text);
        assertSummary("factor 1 [] 4 [z, c]", text.withCategories(Categories.of("z", "c", "b", "a")));
        assertSummary(
                "ordered factor 0 [] 1 [z]",
                TextColumn.of().withCategories(Categories.of(List.of("z"), true, ColumnType.TEXT)));
    }
}
