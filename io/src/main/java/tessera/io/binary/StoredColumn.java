package tessera.io.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.Table;

/**
 * The type that a column gets in a typed file. It is the one that other programs expect, unless that would alter a value:
 * then a date or a time is stored as the plain number that it is.
 */
public record StoredColumn(String name, Type type, TickUnit unit) {
    /** The key of the metadata that marks {@link Type#CODES}. */
    public static final String CODES_KEY = "tessera.v1.codes";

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

    /** What some value of a date or time column needs, as flags. */
    private static final int NEEDS = 3;

    private static final int BEYOND_MICROS = 0;
    private static final int BEYOND_NANOS = 1;
    private static final int BEYOND_A_DAY = 2;

    /** The types that fit all of a table's rows. Collective. */
    public static List<StoredColumn> of(Table table) {
        int[] needs = needs(table.columns());
        table.communicator().allreduce(Slice.of(needs), Op.MAX);
        return choose(table.names(), table.columns(), needs);
    }

    /** The types that fit these rows alone. */
    public static List<StoredColumn> of(List<String> names, List<Column> columns) {
        return choose(names, columns, needs(columns));
    }

    private static int[] needs(List<Column> columns) {
        var needs = new int[NEEDS * columns.size()];
        for (int j = 0; j < columns.size(); j++) {
            if (columns.get(j) instanceof NumberColumn column && isTemporal(column.type())) {
                for (double value : column.values()) {
                    if (!Double.isNaN(value)) {
                        boolean date = column.type() == ColumnType.DATE;
                        needs[NEEDS * j + BEYOND_MICROS] |=
                                (date ? value == (int) value : TickUnit.MICROS.keeps(value)) ? 0 : 1;
                        needs[NEEDS * j + BEYOND_NANOS] |= !date && TickUnit.NANOS.keeps(value) ? 0 : 1;
                        needs[NEEDS * j + BEYOND_A_DAY] |= value >= 0 && value < TickUnit.SECONDS_PER_DAY ? 0 : 1;
                    }
                }
            }
        }
        return needs;
    }

    private static boolean isTemporal(ColumnType type) {
        return type == ColumnType.DATE || type == ColumnType.DATE_TIME || type == ColumnType.TIME;
    }

    private static List<StoredColumn> choose(List<String> names, List<Column> columns, int[] needs) {
        return IntStream.range(0, names.size())
                .mapToObj(j -> {
                    boolean micros = needs[NEEDS * j + BEYOND_MICROS] == 0;
                    boolean fits = micros || needs[NEEDS * j + BEYOND_NANOS] == 0;
                    Type type = fits ? usual(columns.get(j), needs[NEEDS * j + BEYOND_A_DAY] == 0) : Type.DOUBLE;
                    return new StoredColumn(names.get(j), type, micros ? TickUnit.MICROS : TickUnit.NANOS);
                })
                .toList();
    }

    private static Type usual(Column column, boolean withinADay) {
        return switch (column.type()) {
            case NUMBER -> Type.DOUBLE;
            case INTEGER -> ((IntegerColumn) column).width() > 0 ? Type.CODES : Type.LONG;
            case LOGICAL -> Type.BOOLEAN;
            case TEXT -> Type.TEXT;
            case DATE -> Type.DATE;
            case DATE_TIME -> Type.TIMESTAMP;
            case TIME -> withinADay ? Type.TIME_OF_DAY : Type.DURATION;
        };
    }

    /** Some rows as UTF-8, empty where missing. Rows with the same text share one array. */
    public static byte[][] utf8(Column column, int from, int to) {
        var encoded = new HashMap<String, byte[]>();
        var rows = new byte[to - from][];
        Arrays.setAll(
                rows,
                k -> encoded.computeIfAbsent(
                        Objects.requireNonNullElse(column.text(from + k), ""), text -> text.getBytes(UTF_8)));
        return rows;
    }

    /** The end of the rows from {@code from} on that take about {@code bytes}. There is at least one, if any is left. */
    public static int endOfBatch(List<Column> columns, int from, int rows, long bytes) {
        List<Column> text = columns.stream()
                .filter(column -> column.type() == ColumnType.TEXT)
                .toList();
        int end = from;
        for (long taken = 0; end < rows && taken < bytes; end++) {
            taken += (long) Double.BYTES * columns.size();
            for (Column column : text) {
                String value = column.text(end);
                taken += value == null ? 0 : value.length();
            }
        }
        return end;
    }
}
