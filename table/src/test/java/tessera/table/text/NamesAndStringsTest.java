package tessera.table.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tessera.table.TableChecks.assertRefused;
import static tessera.table.TableChecks.onOneToSevenRanks;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NamesAndStringsTest {
    @Test
    void anExactNameWinsOverOneInAnotherCaseOrCoding() {
        List<String> names = List.of("x", "X", "caf\u00e9");
        assertEquals(OptionalInt.of(1), ColumnNames.find(names, "X"));
        assertEquals(OptionalInt.of(2), ColumnNames.find(names, "CAFE\u0301"));
        assertEquals(OptionalInt.empty(), ColumnNames.find(names, "cafe"));
    }

    @Test
    void anUnknownNameListsOnlyTheFirstColumns() {
        List<String> names = IntStream.range(0, 100).mapToObj(j -> "v" + j).toList();
        assertRefused("'income'. The columns are: v0, v1", () -> ColumnNames.indexOf(names, "income"));
        assertRefused("v11 and 88 more.", () -> ColumnNames.indexOf(names, "income"));
    }

    @Test
    void anExcerptIsOneShortLineThatCannotSteerATerminal() {
        assertEquals("a\\nb\\t\\x1b[2J", Excerpt.of("a\nb\t\033[2J"));
        assertEquals("😀".repeat(60) + "...", Excerpt.of("😀".repeat(61)));
    }

    @Test
    void distinctStringsAreCountedOnceWhereverTheyAre() {
        onOneToSevenRanks(world -> {
            List<String> mine = world.rank() == 1 ? List.of() : List.of("shared", "", "own" + world.rank());
            assertEquals(2 + world.size() - (world.size() > 1 ? 1 : 0), DistinctStrings.count(world, mine));
            assertEquals(List.of("", "own0"), DistinctStrings.first(world, mine.stream(), 2));
        });
    }
}
