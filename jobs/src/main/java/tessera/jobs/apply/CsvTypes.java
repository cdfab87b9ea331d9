package tessera.jobs.apply;

import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.csv.CsvFormat;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.Table;

/** Gives a column of text the type that it would have in one CSV file. */
final class CsvTypes {
    private static final String NAME = "column";

    private CsvTypes() {}

    /** Collective. Text that reads in two ways, as some dates do, stays as it was printed. */
    static Column of(Communicator world, Column column) {
        if (column.type() != ColumnType.TEXT) {
            return column;
        }
        try {
            return CsvFormat.typed(Table.builder(world).add(NAME, column).build(), NAME);
        } catch (TesseraException _) {
            return column;
        }
    }
}
