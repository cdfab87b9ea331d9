package tessera.io.binary;

import java.text.Normalizer;
import java.util.Locale;
import tessera.io.Tables;
import tessera.table.ColumnType;

/**
 * A column as a file declares it.
 *
 * @param storedAs the file's own word for the type, for messages
 * @param zone the time zone of date-times, or empty
 */
public record DeclaredColumn(String name, Kind kind, String storedAs, Levels levels, String zone) {
    /** What a reader puts into the column's {@link Sink}. */
    public enum Kind {
        NUMBER(ColumnType.NUMBER),
        /** Whole numbers, which become plain numbers unless that would alter one. */
        INTEGER(ColumnType.NUMBER),
        LOGICAL(ColumnType.LOGICAL),
        DATE(ColumnType.DATE),
        DATE_TIME(ColumnType.DATE_TIME),
        TIME(ColumnType.TIME),
        DURATION(ColumnType.TIME),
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

    /** Whether the column is a factor, and of which sort. */
    public enum Levels {
        NONE,
        UNORDERED,
        ORDERED;

        public static Levels of(boolean ordered) {
            return ordered ? ORDERED : UNORDERED;
        }
    }

    /** What pandas calls an index that has no name. */
    private static final String PANDAS_INDEX = "__index_level_0__";

    /** Dates and times keep their type, even if they were stored as a factor. */
    public DeclaredColumn {
        name = tableName(name);
        levels = kind.heldAs.isTemporal() || kind == Kind.EMPTY || kind == Kind.CODES ? Levels.NONE : levels;
    }

    /** What a table calls the column that has this name in a file. */
    public static String tableName(String stored) {
        return stored.equals(PANDAS_INDEX) ? Tables.ROW_NAMES : Normalizer.normalize(stored, Normalizer.Form.NFC);
    }

    public DeclaredColumn(String name, Kind kind, String storedAs) {
        this(name, kind, storedAs, Levels.NONE, "");
    }

    public DeclaredColumn(String name, Kind kind) {
        this(name, kind, kind.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
}
