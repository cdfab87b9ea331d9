package tessera.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import tessera.table.text.RadixOrder;

/** One rank's rows, sorted by key and otherwise left in order. Keys compare column by column, with missing values last. */
final class KeyIndex {
    private static final char PRESENT = '1';
    private static final char MISSING = '2';

    /** The rows, key by key. */
    final int[] rows;

    /** Where each key's rows start among those, and then where the last end. */
    final int[] starts;

    /** Whether the rows were in that order already. */
    final boolean wasSorted;

    private final List<Column> columns;

    KeyIndex(List<Column> columns) {
        this.columns = columns;
        var order = new RadixOrder(columns.getFirst().size());
        for (Column column : columns) {
            sortKeys(column).forEach(order::refine);
        }
        rows = order.items();
        starts = order.starts();
        wasSorted = isIdentity(rows);
    }

    int keyCount() {
        return starts.length - 1;
    }

    private static boolean isIdentity(int[] rows) {
        int row = 0;
        while (row < rows.length && rows[row] == row) {
            row++;
        }
        return row == rows.length;
    }

    /** The rows that have the keys from one index up to another, in their old order. */
    int[] rowsOf(int fromKey, int toKey) {
        int[] found = Arrays.copyOfRange(rows, starts[fromKey], starts[toKey]);
        if (!wasSorted) {
            var marked = new BitSet(rows.length);
            for (int row : found) {
                marked.set(row);
            }
            for (int k = 0, row = -1; k < found.length; k++) {
                row = marked.nextSetBit(row + 1);
                found[k] = row;
            }
        }
        return found;
    }

    /** Numbers for each row that order the rows on this rank as the column's values do. */
    static List<IntToLongFunction> sortKeys(Column column) {
        return switch (column) {
            case TextColumn text -> List.of(text.sortKey());
            case IntegerColumn integers ->
                List.of(
                        row -> integers.isMissing(row) ? 1 : 0,
                        row -> integers.isMissing(row) ? 0 : integers.values()[row]);
            case NumberColumn times
            when times.hasExtraNanos() ->
                List.of(row -> sortable(times.wholeSeconds(row)), times::nanos, row -> sortable(times.values()[row]));
            case NumberColumn numbers -> List.of(row -> sortable(numbers.values()[row]));
        };
    }

    /** A key as a string that compares with those of other ranks as the values do. Each character stands for a byte. */
    String key(int index) {
        int row = rows[starts[index]];
        var key = new StringBuilder();
        for (Column column : columns) {
            if (column.isMissing(row)) {
                key.append(MISSING);
                continue;
            }
            key.append(PRESENT);
            switch (column) {
                case TextColumn text -> append(key, Objects.requireNonNull(text.text(row)), text.categories());
                case IntegerColumn integers -> append(key, integers.values()[row]);
                case NumberColumn numbers -> {
                    if (numbers.type() == ColumnType.DATE_TIME || numbers.type() == ColumnType.TIME) {
                        append(key, sortable(numbers.wholeSeconds(row)));
                        append(key, numbers.nanos(row));
                    }
                    append(key, sortable(numbers.values()[row]));
                }
            }
        }
        return key.toString();
    }

    /** The index of a {@link #key} between two others, or −1 less the index at which it would stand, as in a binary search. */
    int find(String key, int from, int to) {
        int low = from;
        for (int high = to; low < high; ) {
            int middle = (low + high) >>> 1;
            int order = key(middle).compareTo(key);
            if (order == 0) {
                return middle;
            }
            low = order < 0 ? middle + 1 : low;
            high = order < 0 ? high : middle;
        }
        return -low - 1;
    }

    /** A factor's level goes by its position. Other text ends in two zeros, and a zero within it is escaped. */
    private static void append(StringBuilder key, String text, Optional<Categories> categories) {
        if (categories.isPresent()) {
            append(key, categories.get().indexOf(text));
        } else {
            key.append(new String(text.getBytes(UTF_8), ISO_8859_1).replace("\0", "\0\1"))
                    .append("\0\0");
        }
    }

    /** Big-endian with the sign bit flipped, so that negative numbers come first. */
    private static void append(StringBuilder key, long value) {
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            key.append((char) (((value ^ Long.MIN_VALUE) >>> shift) & 0xff));
        }
    }

    /** An integer that is ordered as the double is, with NaN last, and is the same for both zeros. */
    private static long sortable(double value) {
        long bits = Double.doubleToLongBits(value);
        return bits < 0 ? -(bits & Long.MAX_VALUE) : bits;
    }
}
