package tessera.glm.design;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Design columns of which each row has at most one that is not 0, as those of a factor. Only that one is stored.
 *
 * @param columnOfCell the design column of each cell of levels, or {@link DesignBlock#NONE}
 * @param factors the variables whose product is the entry; with none it is 1
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record CodedColumns(RowCodes cells, int[] columnOfCell, List<RowValues> factors) {
    /** Writes the column of each row, and its entry there. */
    void fill(int first, int count, int[] columns, double[] entries) {
        cells.fill(first, count, columns, 0);
        for (int i = 0; i < count; i++) {
            columns[i] = columns[i] < 0 ? DesignBlock.NONE : columnOfCell[columns[i]];
        }
        new DenseColumn(factors, null, 0).fill(first, count, entries, 0);
    }

    /** The same with column j moved to {@code places[j]}, which may be {@link DesignBlock#NONE}. */
    CodedColumns move(int[] places) {
        int[] moved = Arrays.stream(columnOfCell)
                .map(j -> j == DesignBlock.NONE ? j : places[j])
                .toArray();
        return new CodedColumns(cells, moved, factors);
    }

    CodedColumns take(RowSample sample) {
        return new CodedColumns(
                sample.codes(cells),
                columnOfCell,
                factors.stream().map(sample::values).toList());
    }

    /** Puts these columns among dense ones, by their place in the design. */
    void expandInto(Map<Integer, DenseColumn> dense) {
        for (int cell = 0; cell < columnOfCell.length; cell++) {
            if (columnOfCell[cell] != DesignBlock.NONE) {
                dense.put(columnOfCell[cell], new DenseColumn(factors, cells, cell));
            }
        }
    }
}
