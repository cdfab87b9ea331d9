package tessera.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * One rank's rows, sorted by key and otherwise left in order. A key is spelled as a string that compares as its values
 * do, column by column and with missing values last, so keys of any types can be merged between ranks as text.
 */
final class KeyIndex {
    /** The distinct keys, ascending. */
    final List<String> keys;

    /** The rows, key by key. */
    final int[] rows;

    /** Where each key's rows start in {@link #rows}, and then where the last end. */
    final int[] starts;

    KeyIndex(List<Column> columns) {
        int count = columns.getFirst().size();
        var ids = new int[count];
        List<Integer> firstRows = List.of();
        for (Column column : columns) {
            firstRows = refine(ids, column);
        }
        List<String> spelled =
                firstRows.stream().map(row -> spell(columns, row)).toList();
        List<Integer> order = IntStream.range(0, spelled.size())
                .boxed()
                .sorted(Comparator.comparing(spelled::get))
                .toList();
        keys = order.stream().map(spelled::get).toList();

        var sizes = new int[keys.size()];
        for (int id : ids) {
            sizes[id]++;
        }
        starts = new int[keys.size() + 1];
        var next = new int[keys.size()];
        for (int k = 0; k < keys.size(); k++) {
            next[order.get(k)] = starts[k];
            starts[k + 1] = starts[k] + sizes[order.get(k)];
        }
        rows = new int[count];
        for (int row = 0; row < count; row++) {
            rows[next[ids[row]]++] = row;
        }
    }

    /** The rows of the keys from {@code from} up to {@code to}. */
    int[] rows(int from, int to) {
        return Arrays.copyOfRange(rows, starts[from], starts[to]);
    }

    private record Pair(int id, boolean missing, long value) {}

    /** Splits the sets of rows that share an id by one more column, and returns each new set's first row. */
    private static List<Integer> refine(int[] ids, Column column) {
        Map<Pair, Integer> known = new HashMap<>();
        var firstRows = new ArrayList<Integer>();
        var last = new Pair(-1, false, 0);
        for (int row = 0; row < ids.length; row++) {
            boolean missing = column.isMissing(row);
            long value = missing ? 0 : code(column, row);
            if (ids[row] == last.id && missing == last.missing && value == last.value) {
                ids[row] = ids[row - 1];
                continue;
            }
            last = new Pair(ids[row], missing, value);
            ids[row] = known.computeIfAbsent(last, _ -> firstRows.size());
            if (ids[row] == firstRows.size()) {
                firstRows.add(row);
            }
        }
        return firstRows;
    }

    /** Equal for equal values. Except for text, also in their order when compared without sign. */
    private static long code(Column column, int row) {
        return switch (column) {
            case TextColumn text -> text.codes()[row];
            case IntegerColumn integers -> integers.values()[row] ^ Long.MIN_VALUE;
            case NumberColumn numbers -> {
                long bits = Double.doubleToLongBits(numbers.values()[row] + 0.0); // the sum turns −0 into 0
                yield bits < 0 ? ~bits : bits ^ Long.MIN_VALUE;
            }
        };
    }

    /** Each character stands for a byte. */
    private static String spell(List<Column> columns, int row) {
        var key = new StringBuilder();
        for (Column column : columns) {
            if (column.isMissing(row)) {
                key.append('2');
            } else if (column instanceof TextColumn) {
                String bytes =
                        new String(Objects.requireNonNull(column.text(row)).getBytes(UTF_8), ISO_8859_1);
                key.append('1').append(bytes.replace("\0", "\0\1")).append("\0\0");
            } else {
                long code = code(column, row);
                key.append('1');
                for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
                    key.append((char) ((code >>> shift) & 0xff));
                }
            }
        }
        return key.toString();
    }
}
