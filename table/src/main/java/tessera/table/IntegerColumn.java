package tessera.table;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whole numbers that a double would alter: identifiers beyond 2^53, and codes with leading zeros such as {@code 00501}.
 * They count as numbers in a model, and are written back digit for digit.
 */
public final class IntegerColumn implements Column {
    private final long[] values;
    private final BitSet missing;
    private final int width;

    private IntegerColumn(long[] values, BitSet missing, int width) {
        this.values = values;
        this.missing = missing;
        this.width = width;
    }

    public static IntegerColumn of(long... values) {
        return new IntegerColumn(values, new BitSet(), 0);
    }

    /** Values of which the rows in {@code missing} are missing, with a {@link #width} that is the same on all ranks. */
    public static IntegerColumn of(long[] values, BitSet missing, int width) {
        return new IntegerColumn(values, missing, width);
    }

    /** The column's own array. What it holds at a missing row means nothing. */
    public long[] values() {
        return values;
    }

    /** The length to which leading zeros fill a value that is not negative, or 0 if there are none. */
    public int width() {
        return width;
    }

    /** A copy with each value rounded to the nearest double. */
    public NumberColumn toNumbers() {
        var numbers = new double[values.length];
        for (int row = 0; row < values.length; row++) {
            numbers[row] = missing.get(row) ? Double.NaN : (double) values[row];
        }
        return NumberColumn.of(numbers);
    }

    @Override
    public ColumnType type() {
        return ColumnType.INTEGER;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public boolean isMissing(int row) {
        return missing.get(row);
    }

    @Override
    public @Nullable String text(int row) {
        if (missing.get(row)) {
            return null;
        }
        String digits = Long.toString(values[row]);
        return values[row] < 0 || digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
    }

    @Override
    public IntegerColumn take(int[] rows) {
        var taken = new long[rows.length];
        var absent = new BitSet();
        for (int i = 0; i < rows.length; i++) {
            taken[i] = values[rows[i]];
        }
        for (int i = 0; i < rows.length && !missing.isEmpty(); i++) {
            absent.set(i, missing.get(rows[i]));
        }
        return new IntegerColumn(taken, absent, width);
    }

    @Override
    public IntegerColumn slice(int from, int to) {
        return new IntegerColumn(Arrays.copyOfRange(values, from, to), missing.get(from, to), width);
    }

    /** The column's own set of missing rows. */
    BitSet missing() {
        return missing;
    }

    static IntegerColumn concat(List<? extends Column> parts, int size) {
        var values = new long[size];
        var missing = new BitSet();
        int at = 0;
        for (Column column : parts) {
            var part = (IntegerColumn) column;
            System.arraycopy(part.values, 0, values, at, part.size());
            for (int row = part.missing.nextSetBit(0); row >= 0; row = part.missing.nextSetBit(row + 1)) {
                missing.set(at + row);
            }
            at += part.size();
        }
        return new IntegerColumn(values, missing, ((IntegerColumn) parts.getFirst()).width);
    }
}
