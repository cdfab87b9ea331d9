package tessera.glm.design;

import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import tessera.comm.TesseraException;
import tessera.table.Pieces;
import tessera.table.Table;

/** Errors about one row, thrown on every rank. */
final class RowCheck {
    private RowCheck() {}

    /**
     * Throws the message of the table's first faulty row, if there is one. Collective.
     *
     * @param faulty a test for the rows of each piece
     */
    static void refuse(Table table, Pieces<IntPredicate> faulty, IntFunction<String> message) {
        table.communicator()
                .agree(() -> faulty.firstRow(test -> test).ifPresent(row -> {
                    throw new TesseraException(message.apply(row));
                }));
    }

    /** The same for rows that are known already. */
    static void refuse(Table table, BitSet faulty, IntFunction<String> message) {
        table.communicator().agree(() -> {
            if (!faulty.isEmpty()) {
                throw new TesseraException(message.apply(faulty.nextSetBit(0)));
            }
        });
    }

    /** Such as "data row 7 (line 8 of sales.csv)". */
    static String place(Table table, int row) {
        String place = table.place(row);
        return place.startsWith("line") ? "data row " + (table.firstRow() + row + 1) + " (" + place + ")" : place;
    }
}
