package tessera.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;

/**
 * One rank's rows, sorted by key and otherwise left in order. A key is encoded as a string that compares as its values
 * do, column by column and with missing values last, so keys of any types can be merged between ranks as text.
 */
final class KeyIndex {
    private static final char PRESENT = '1';
    private static final char MISSING = '2';

    /** The distinct keys, ascending. */
    final List<String> keys;

    /** The rows, key by key; empty if they were in key order already. */
    private final Optional<int[]> rows;

    /** Where each key's rows start once sorted, and then where the last end. */
    final int[] starts;

    KeyIndex(List<Column> columns) {
        var sets = new RowSets(columns.getFirst().size());
        for (Column column : columns) {
            sets = sets.splitBy(column);
        }
        var encoded = new ArrayList<String>();
        for (int set = 0; set < sets.count(); set++) {
            encoded.add(encode(columns, sets.firstRow(set)));
        }
        keys = List.copyOf(new TreeSet<>(encoded));
        var keyOfSet = new int[sets.count()];
        for (int set = 0; set < keyOfSet.length; set++) {
            keyOfSet[set] = Collections.binarySearch(keys, encoded.get(set));
        }
        starts = new int[keys.size() + 1];
        boolean sorted = count(sets.setOfRow(), keyOfSet, starts);
        rows = sorted ? Optional.empty() : Optional.of(place(sets.setOfRow(), keyOfSet, starts.clone()));
    }

    /** A column's rows of the keys from {@code from} up to {@code to}. */
    Column rows(Column column, int from, int to) {
        if (rows.isPresent()) {
            return column.take(Arrays.copyOfRange(rows.get(), starts[from], starts[to]));
        }
        return to - from == keys.size() ? column : column.slice(starts[from], starts[to]);
    }

    boolean wasSorted() {
        return rows.isEmpty();
    }

    /** The first half of a counting sort: fills in {@code starts}, and returns whether the keys never fall. */
    private static boolean count(int[] setOfRow, int[] keyOfSet, int[] starts) {
        boolean sorted = true;
        int last = 0;
        for (int set : setOfRow) {
            sorted &= keyOfSet[set] >= last;
            last = keyOfSet[set];
            starts[last + 1]++;
        }
        for (int key = 1; key < starts.length; key++) {
            starts[key] += starts[key - 1];
        }
        return sorted;
    }

    private static int[] place(int[] setOfRow, int[] keyOfSet, int[] next) {
        var rows = new int[setOfRow.length];
        for (int row = 0; row < rows.length; row++) {
            rows[next[keyOfSet[setOfRow[row]]]++] = row;
        }
        return rows;
    }

    /** A row's key, in which each character stands for a byte. */
    private static String encode(List<Column> columns, int row) {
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

    /** An integer that is ordered as the double is, and is the same for both zeros. */
    private static long sortable(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }
}
