package tessera.io.binary;

import java.text.Normalizer;
import java.util.Locale;
import tessera.io.Tables;
import tessera.table.ColumnType;

/**
 * A column as a file declares it.
 *
 * @param storedAs the file's own word for the type, for messages
 */
public record DeclaredColumn(String name, Kind kind, String storedAs) {
    /** What a reader puts into the column's {@link Sink}. */
    public enum Kind {
        NUMBER(ColumnType.NUMBER),
        /** Whole numbers, which become plain numbers unless that would alter one. */
        INTEGER(ColumnType.NUMBER),
        LOGICAL(ColumnType.LOGICAL),
        DATE(ColumnType.DATE),
        DATE_TIME(ColumnType.DATE_TIME),
        TIME(ColumnType.TIME),
        TEXT(ColumnType.TEXT),
        /** Whole numbers that Tessera stored as text, so that their leading zeros survive in other programs. */
        CODES(ColumnType.TEXT),
        /** A column with no type, all of it missing. */
        EMPTY(ColumnType.NUMBER),
        /** Lists, maps, raw bytes and all else that a table cannot hold. */
        UNSUPPORTED(ColumnType.TEXT);

        final ColumnType heldAs;

        Kind(ColumnType heldAs) {
            this.heldAs = heldAs;
        }
    }

    /** What pandas calls an index that has no name. */
    private static final String PANDAS_INDEX = "__index_level_0__";

    public DeclaredColumn {
        name = name.equals(PANDAS_INDEX) ? Tables.ROW_NAMES : Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    public DeclaredColumn(String name, Kind kind) {
        this(name, kind, kind.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
}
