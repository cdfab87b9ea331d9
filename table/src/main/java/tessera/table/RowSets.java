package tessera.table;

import java.util.Arrays;
import java.util.BitSet;

/** One rank's rows, divided into the sets that agree in some columns. Sets are numbered in order of first appearance. */
final class RowSets {
    private static final int FIRST_CAPACITY = 64;
    private static final int VACANT = -1;

    /** 2⁶⁴ over the golden ratio, for Knuth's multiplicative hashing. */
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private final int[] setOfRow;
    private int[] firstRows = new int[FIRST_CAPACITY];
    private int count;

    /** All rows in one set. */
    RowSets(int rows) {
        setOfRow = new int[rows];
        count = Math.min(1, rows);
    }

    int count() {
        return count;
    }

    int firstRow(int set) {
        return firstRows[set];
    }

    int[] setOfRow() {
        return setOfRow;
    }

    /** The sets that agree in one more column as well. Missing values agree with each other; 0 and −0 do not. */
    RowSets splitBy(Column column) {
        var values = new long[setOfRow.length];
        switch (column) {
            case NumberColumn numbers -> {
                double[] doubles = numbers.values();
                for (int row = 0; row < values.length; row++) {
                    values[row] = Double.doubleToLongBits(doubles[row]);
                }
                if (numbers.hasExtraNanos()) {
                    RowSets parted = splitBy(values);
                    Arrays.setAll(values, row -> numbers.extraNanos()[row]);
                    return parted.splitBy(values);
                }
            }
            case TextColumn text -> {
                int[] codes = text.codes();
                for (int row = 0; row < values.length; row++) {
                    values[row] = codes[row];
                }
            }
            case IntegerColumn integers -> {
                // No long is spare to stand for a missing value, so those rows are split off first.
                BitSet missing = integers.missing();
                missing.stream().forEach(row -> values[row] = 1);
                RowSets parted = splitBy(values);
                System.arraycopy(integers.values(), 0, values, 0, values.length);
                missing.stream().forEach(row -> values[row] = 0);
                return parted.splitBy(values);
            }
        }
        return splitBy(values);
    }

    /** Finds each row's new set in an open hash table of first rows, which is kept at most half full. */
    private RowSets splitBy(long[] values) {
        var finer = new RowSets(values.length);
        finer.count = 0;
        int[] table = finer.hashTable(this, values);
        for (int row = 0; row < values.length; row++) {
            if (row > 0 && values[row] == values[row - 1] && setOfRow[row] == setOfRow[row - 1]) {
                finer.setOfRow[row] = finer.setOfRow[row - 1];
                continue;
            }
            int slot = slot(table, values, row);
            if (table[slot] != VACANT) {
                finer.setOfRow[row] = finer.setOfRow[table[slot]];
                continue;
            }
            table[slot] = row;
            finer.firstRows[finer.count] = row;
            finer.setOfRow[row] = finer.count++;
            if (finer.count == finer.firstRows.length) {
                finer.firstRows = Arrays.copyOf(finer.firstRows, 2 * finer.count);
                table = finer.hashTable(this, values);
            }
        }
        return finer;
    }

    private int[] hashTable(RowSets coarser, long[] values) {
        var table = new int[Math.multiplyExact(2, firstRows.length)];
        Arrays.fill(table, VACANT);
        for (int set = 0; set < count; set++) {
            table[coarser.slot(table, values, firstRows[set])] = firstRows[set];
        }
        return table;
    }

    /** The slot that holds a row of the same set and value, or else the vacant one where it belongs. */
    private int slot(int[] table, long[] values, int row) {
        long hash = (values[row] ^ (values[row] >>> 32)) * GOLDEN_RATIO + setOfRow[row];
        int slot = (int) ((hash * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(table.length - 1L));
        while (table[slot] != VACANT
                && (values[table[slot]] != values[row] || setOfRow[table[slot]] != setOfRow[row])) {
            slot = (slot + 1) % table.length;
        }
        return slot;
    }
}
