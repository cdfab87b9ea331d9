package tessera.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tessera.table.TableChecks.texts;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextCodingTest {
    @Test
    void textThatRecursInManyPartsIsHeldOnce() {
        TextColumn part = TextColumn.of("unused", "b", null, "a", "b", "a").slice(1, 6);
        var joined = (TextColumn) Column.concat(Collections.nCopies(100, part));
        assertEquals(List.of("b", "a"), joined.coding().entries());
        assertEquals(
                Collections.nCopies(100, texts(part)).stream()
                        .flatMap(List::stream)
                        .toList(),
                texts(joined));
    }

    @Test
    void rowsAreNotChargedForTheWholeListThatTheyShare() {
        TextColumn all = TextColumn.of(
                IntStream.range(1000, 1800).mapToObj(Integer::toString).toArray(String[]::new));
        assertEquals(PiecedColumns.bytes(all) / 8, PiecedColumns.bytes(all.slice(0, 100)));
    }

    @Test
    void oneInstantInTwoZonesGivesTwoTexts() {
        NumberColumn times = NumberColumn.of(ColumnType.DATE_TIME, new double[3])
                .inZones(new RowZones(TextColumn.of("+01:00", "+02:00", null), true));
        assertEquals(
                List.of("1970-01-01 01:00:00+01:00", "1970-01-01 02:00:00+02:00", "1970-01-01 00:00:00+00:00"),
                texts(TextColumn.from(times)));
    }
}
