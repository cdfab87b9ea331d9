package tessera.glm.design;

import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import tessera.comm.TesseraException;
import tessera.table.Table;

/** Errors about one row, thrown on every rank. */
final class RowCheck {
    private RowCheck() {}

    /** Throws the message of the table's first faulty row, if there is one. Collective. */
    static void refuse(Table table, IntPredicate faulty, IntFunction<String> message) {
        table.communicator().agree(() -> {
            for (int row = 0, rows = table.localRowCount(); row < rows; row++) {
                if (faulty.test(row)) {
                    throw new TesseraException(message.apply(row));
                }
            }
        });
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
