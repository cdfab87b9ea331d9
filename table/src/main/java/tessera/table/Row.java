package tessera.table;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The row that {@link Table#filter} or {@link Table#derive} is looking at. It moves on when the function returns. */
public final class Row {
    private final Table table;
    private final Map<String, Column> columns = new HashMap<>();
    private final Map<String, Column> numeric = new HashMap<>();
    private final long first;
    private int local;

    /** Over a piece whose first row has the given index in the whole table. */
    Row(Table table, long first) {
        this.table = table;
        this.first = first;
    }

    Row at(int row) {
        local = row;
        return this;
    }

    /** The row's position in the whole table, from 0. */
    public long index() {
        return first + local;
    }

    /** The value in any column but text, in the units of its {@link ColumnType}, or NaN if it is missing. */
    public double number(String name) {
        Column known = numeric.get(name);
        Column column = known != null ? known : numeric.computeIfAbsent(name, table::numeric);
        if (column instanceof IntegerColumn integers) {
            return integers.isMissing(local) ? Double.NaN : (double) integers.values()[local];
        }
        return ((NumberColumn) column).values()[local];
    }

    /** The value in any column as text, or null if it is missing. */
    public @Nullable String text(String name) {
        return column(name).text(local);
    }

    public boolean isMissing(String name) {
        return column(name).isMissing(local);
    }

    private Column column(String name) {
        Column known = columns.get(name); // spares each row the making of a method reference
        return known != null ? known : columns.computeIfAbsent(name, table::column);
    }
}
