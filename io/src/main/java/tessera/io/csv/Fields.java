package tessera.io.csv;

import java.util.Arrays;
import java.util.List;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.TextColumn;

/**
 * A piece of a column that is not yet typed.
 *
 * @param codes for each row, its index among the spellings or {@link TextColumn#MISSING}
 * @param spellings in order of first appearance
 */
@SuppressWarnings("ArrayRecordComponent") // Handed on, and never compared.
record Fields(int[] codes, List<String> spellings) {
    /** For each spelling, the number of its rows. */
    long[] counts() {
        var rows = new long[spellings.size()];
        for (int code : codes) {
            if (code != TextColumn.MISSING) {
                rows[code]++;
            }
        }
        return rows;
    }

    /** Each row's value, given those of the spellings. */
    double[] values(double[] byCode) {
        var values = new double[codes.length];
        Arrays.setAll(values, row -> codes[row] == TextColumn.MISSING ? Double.NaN : byCode[codes[row]]);
        return values;
    }

    NumberColumn times(ColumnType type, double[] secondsByCode, int[] nanosByCode) {
        var nanos = new int[codes.length];
        Arrays.setAll(nanos, row -> codes[row] == TextColumn.MISSING ? 0 : nanosByCode[codes[row]]);
        return NumberColumn.ofTimes(type, values(secondsByCode), nanos);
    }
}
