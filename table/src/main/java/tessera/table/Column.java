package tessera.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's values of a table column. Rows are local and count from 0, and no method communicates. A column keeps and
 * hands out its arrays without copying them, so nobody may change them.
 */
public sealed interface Column permits NumberColumn, IntegerColumn, TextColumn {
    ColumnType type();

    /** The number of rows on this rank. */
    int size();

    boolean isMissing(int row);

    /** The value as text that reads back as the same value, or null if it is missing. */
    @Nullable
    String text(int row);

    /** The given rows, in the given order. */
    Column take(int[] rows);

    /** The rows of one or more columns of the same type, end to end. */
    static Column concat(List<? extends Column> parts) {
        Column first = parts.getFirst();
        if (parts.stream().anyMatch(part -> part.type() != first.type())) {
            throw new IllegalArgumentException("Only columns of one type can be joined end to end.");
        }
        if (parts.size() == 1) {
            return first;
        }
        int size = Math.toIntExact(parts.stream().mapToLong(Column::size).sum());
        return switch (first) {
            case NumberColumn _ ->
                NumberColumn.concat(parts.stream().map(NumberColumn.class::cast).toList(), size);
            case IntegerColumn _ ->
                IntegerColumn.concat(
                        parts.stream().map(IntegerColumn.class::cast).toList(), size);
            case TextColumn _ ->
                TextColumn.concat(parts.stream().map(TextColumn.class::cast).toList(), size);
        };
    }
}
