package tessera.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.table.TableChecks.texts;

import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class PackingTest {
    private static final Categories GEARS = Categories.of(List.of("5", "3", "4"), true, ColumnType.INTEGER);

    private static final List<Column> EVERY_KIND = List.of(
            NumberColumn.of(-0.0, Double.NaN, Double.MIN_VALUE),
            NumberColumn.logical(true),
            NumberColumn.of(ColumnType.DATE, new double[0]),
            NumberColumn.ofTimes(ColumnType.TIME, new double[] {1e9, 2}, new int[] {1, 0})
                    .asDuration(),
            IntegerColumn.of(new long[] {501, 0, Long.MIN_VALUE}, BitSet.valueOf(new long[] {2}), 5),
            TextColumn.of("", null, "\0😀", ""),
            TextColumn.of("3", null).withCategories(GEARS),
            TextColumn.of().withCategories(Categories.of()));

    @Test
    void columnsOfAnyKindAndLengthComeBack() {
        List<Column> back = Packing.PLAIN.unpack(Packing.PLAIN.pack(EVERY_KIND));
        assertEquals(EVERY_KIND.size(), back.size());
        for (int j = 0; j < back.size(); j++) {
            assertEquals(EVERY_KIND.get(j).type(), back.get(j).type());
            assertEquals(texts(EVERY_KIND.get(j)), texts(back.get(j)));
            assertEquals(EVERY_KIND.get(j).categories(), back.get(j).categories());
        }
        assertTrue(((NumberColumn) back.get(3)).isDuration());
        assertEquals(List.of(), Packing.PLAIN.unpack(Packing.PLAIN.pack(List.of())));
    }

    @Test
    void levelsThatBothEndsHaveAreNotSent() {
        var packing = new Packing(EVERY_KIND);
        byte[] message = packing.pack(EVERY_KIND);
        assertTrue(message.length < Packing.PLAIN.pack(EVERY_KIND).length);
        assertSame(GEARS, packing.unpack(message).get(6).categories().orElseThrow());
    }
}
