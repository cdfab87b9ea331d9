package tessera.io.binary;

import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import tessera.table.Categories;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.text.Utf8List;

/**
 * The type that a column gets in a typed file. It is the one that other programs expect, unless that would alter a value.
 * Then a date or a time is stored as the plain number that it is, or as text if it has more digits than a double.
 *
 * @param levels present if the column is stored as indices into a dictionary. The {@code type} is then the dictionary's.
 * @param zone the time zone in which other programs should show a timestamp. The stored count is from 1970 in UTC in any case.
 */
public record StoredColumn(String name, Type type, TickUnit unit, Optional<Categories> levels, String zone) {
    /** The key of the metadata that marks {@link Type#CODES}. */
    public static final String CODES_KEY = "tessera.v1.codes";

    /** The key of the metadata that marks a dictionary of floating-point numbers as a factor. */
    public static final String FACTOR_KEY = "tessera.v1.factor";

    public enum Type {
        DOUBLE,
        LONG,
        BOOLEAN,
        TEXT,
        /** Zero-padded whole numbers, as text. */
        CODES,
        DATE,
        TIMESTAMP,
        TIME_OF_DAY,
        DURATION
    }

    // Flags for what some row of a date or time column rules out. A date counts whole days in place of either unit.
    private static final int NOT_MICROS = 1;
    private static final int NOT_NANOS = 2;
    private static final int NOT_TIME_OF_DAY = 4;
    private static final int NOT_DOUBLE = 8;
    private static final int NOT_UTC = 16;

    /** The types that fit all of a table's rows. Collective. */
    public static List<StoredColumn> of(Table table) {
        int[] flags = table.communicator()
                .combine(
                        table.names().stream()
                                .mapToInt(name -> table.type(name).isTemporal()
                                        ? table.pieces(name).stream()
                                                .mapToInt(piece -> ruledOut((NumberColumn) piece))
                                                .reduce(0, (a, b) -> a | b)
                                        : 0)
                                .toArray(),
                        (a, b) -> IntStream.range(0, a.length)
                                .map(j -> a[j] | b[j])
                                .toArray());
        return choose(
                table.names(),
                table.emptyColumns(),
                flags,
                j -> (flags[j] & NOT_UTC) == 0
                        ? "UTC"
                        : zone(table, table.names().get(j)));
    }

    /** The time zone that all of a column's rows share, or else UTC. Collective. */
    private static String zone(Table table, String name) {
        List<String> mine = table.pieces(name).stream()
                .flatMap(piece -> IntStream.range(0, piece.size())
                        .filter(row -> !piece.isMissing(row))
                        .mapToObj(((NumberColumn) piece).zones()::get))
                .map(ZoneId::getId)
                .distinct()
                .limit(2)
                .toList();
        List<String> all = table.communicator().allgatherStrings(mine).stream()
                .flatMap(List::stream)
                .distinct()
                .toList();
        return all.size() == 1 && !all.contains("Z") ? all.getFirst() : "UTC";
    }

    /** The types that fit these rows alone. */
    public static List<StoredColumn> of(List<String> names, List<Column> columns) {
        return choose(names, columns, ruledOut(columns), _ -> "UTC");
    }

    private static int[] ruledOut(List<Column> columns) {
        return columns.stream()
                .mapToInt(column -> column.type().isTemporal() ? ruledOut((NumberColumn) column) : 0)
                .toArray();
    }

    private static int ruledOut(NumberColumn column) {
        int flags = (column.isDuration() ? NOT_TIME_OF_DAY : 0) | (column.hasExtraNanos() ? NOT_DOUBLE : 0);
        flags |= column.zones().ids() == null ? 0 : NOT_UTC;
        for (int row = 0; row < column.size(); row++) {
            double value = column.values()[row];
            if (Double.isNaN(value)) {
                continue;
            }
            if (column.type() == ColumnType.DATE ? value != (int) value : !column.isWholeNanos(row)) {
                flags |= NOT_MICROS | NOT_NANOS;
            } else if (column.type() != ColumnType.DATE) {
                double seconds = column.wholeSeconds(row);
                int nanos = column.nanos(row);
                flags |= TickUnit.MICROS.hold(seconds, nanos) ? 0 : NOT_MICROS;
                flags |= TickUnit.NANOS.hold(seconds, nanos) ? 0 : NOT_NANOS;
                flags |= seconds >= 0 && seconds < TickUnit.SECONDS_PER_DAY ? 0 : NOT_TIME_OF_DAY;
            }
        }
        return flags;
    }

    private static List<StoredColumn> choose(
            List<String> names, List<Column> columns, int[] flags, IntFunction<String> zone) {
        return IntStream.range(0, names.size())
                .mapToObj(j -> new StoredColumn(
                        names.get(j),
                        type(columns.get(j), flags[j]),
                        (flags[j] & NOT_MICROS) == 0 ? TickUnit.MICROS : TickUnit.NANOS,
                        columns.get(j).categories(),
                        zone.apply(j)))
                .toList();
    }

    private static Type type(Column column, int flags) {
        if ((flags & NOT_MICROS) != 0 && (flags & NOT_NANOS) != 0) {
            return (flags & NOT_DOUBLE) == 0 ? Type.DOUBLE : Type.TEXT;
        }
        return switch (column.categories().map(Categories::valueType).orElse(column.type())) {
            case NUMBER -> Type.DOUBLE;
            case INTEGER -> column instanceof IntegerColumn integers && integers.width() > 0 ? Type.CODES : Type.LONG;
            case LOGICAL -> Type.BOOLEAN;
            case TEXT -> Type.TEXT;
            case DATE -> Type.DATE;
            case DATE_TIME -> Type.TIMESTAMP;
            case TIME -> (flags & NOT_TIME_OF_DAY) == 0 ? Type.TIME_OF_DAY : Type.DURATION;
        };
    }

    /** How the dictionary of a factor is stored. */
    public StoredColumn dictionary() {
        return new StoredColumn(name, type, unit, Optional.empty(), zone);
    }

    /** With the levels of a factor stored as text, whatever they stand for. */
    public StoredColumn withTextLevels() {
        return levels.isPresent() ? new StoredColumn(name, Type.TEXT, unit, levels, zone) : this;
    }

    /** For some rows of a factor, their indices among the {@link #levels}, or {@link TextColumn#MISSING}. */
    public int[] indices(Column column, int from, int to) {
        var text = (TextColumn) column;
        int[] byCode = text.withCategories(levels.orElseThrow()).dictionary().stream()
                .mapToInt(levels.get()::indexOf)
                .toArray();
        return Arrays.stream(text.codes(), from, to)
                .map(code -> code == TextColumn.MISSING ? code : byCode[code])
                .toArray();
    }

    /** Some rows as UTF-8, empty where missing. */
    public static byte[][] utf8(Column column, int from, int to) {
        boolean isText = column instanceof TextColumn;
        TextColumn text = TextColumn.from(isText ? column : column.slice(from, to));
        Utf8List entries = Utf8List.of(text.dictionary());
        var rows = new byte[to - from][];
        for (int k = 0; k < rows.length; k++) {
            int code = text.codes()[isText ? from + k : k];
            rows[k] = code == TextColumn.MISSING
                    ? new byte[0]
                    : Arrays.copyOfRange(entries.bytes(), entries.start(code), entries.start(code + 1));
        }
        return rows;
    }

    /** The bytes that some rows of a column take as text; 0 for any other type. */
    public static long textBytes(Column column, int from, int to) {
        long bytes = 0;
        if (column instanceof TextColumn text) {
            Utf8List entries = Utf8List.of(text.dictionary());
            int[] codes = text.codes();
            for (int row = from; row < to; row++) {
                bytes += codes[row] == TextColumn.MISSING ? 0 : entries.length(codes[row]);
            }
        }
        return bytes;
    }

    /** The end of the rows from {@code from} on that take about {@code bytes}. There is at least one, if any is left. */
    public static int endOfBatch(List<Column> columns, int from, int rows, long bytes) {
        int end = from;
        // The steps double until one is too long, and then halve.
        for (long taken = 0, step = 1; end < rows && taken < bytes; ) {
            int to = (int) Math.min(rows, end + step);
            long more = (long) Double.BYTES * columns.size() * (to - end);
            for (Column column : columns) {
                more += textBytes(column, end, to);
            }
            boolean fits = step == 1 || taken + more <= bytes;
            taken += fits ? more : 0;
            end = fits ? to : end;
            step = fits ? Math.min(2 * step, 1 << 12) : step / 2;
        }
        return end;
    }
}
