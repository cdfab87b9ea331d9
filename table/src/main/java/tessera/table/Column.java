package tessera.table;

import java.util.List;
import java.util.Optional;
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

    /** The declared levels of a factor. Only a {@link TextColumn} can have them. */
    default Optional<Categories> categories() {
        return Optional.empty();
    }

    /** The given rows, in the given order. */
    Column take(int[] rows);

    /** A copy of the rows from {@code from} up to {@code to}. */
    Column slice(int from, int to);

    /**
     * The rows of one or more columns of the same type, end to end. Factors give a factor with the {@link Categories#union
     * union} of their levels, unless another part holds plain text.
     */
    static Column concat(List<? extends Column> parts) {
        Column first = parts.getFirst();
        long size = 0;
        for (Column part : parts) {
            if (part.type() != first.type()) {
                throw new IllegalArgumentException("Only columns of one type can be joined end to end.");
            }
            size += part.size();
        }
        if (parts.size() == 1) {
            return first;
        }
        return switch (first.type()) {
            case TEXT -> TextColumn.concat(parts, Math.toIntExact(size));
            case INTEGER -> IntegerColumn.concat(parts, Math.toIntExact(size));
            case NUMBER, LOGICAL, DATE, DATE_TIME, TIME -> NumberColumn.concat(parts, Math.toIntExact(size));
        };
    }
}
