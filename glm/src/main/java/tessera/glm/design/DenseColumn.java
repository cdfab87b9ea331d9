package tessera.glm.design;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tessera.dmat.local.Tile;

/** A design column that is computed on demand: a product of variables in the rows of one cell of levels, or in all rows. */
record DenseColumn(List<RowValues> factors, @Nullable RowCodes cells, int cell) implements RowValues {
    static final DenseColumn ONES = new DenseColumn(List.of(), null, 0);

    /** Whether it is a measurement in every row, which may lie far from 0 and gain from centring. */
    boolean isMeasurement() {
        return cells == null && !factors.isEmpty();
    }

    @Override
    public void fill(int first, int count, double[] into, int at) {
        if (factors.isEmpty() && cells != null) {
            fillIndicator(cells.toArray(first, count), into, at);
            return;
        }
        if (factors.isEmpty()) {
            Arrays.fill(into, at, at + count, 1);
        } else {
            factors.getFirst().fill(first, count, into, at);
        }
        for (int k = 1; k < factors.size(); k++) {
            Tile.column(into).rows(at, at + count).scaleRows(factors.get(k).toArray(first, count), 0);
        }
        if (cells != null) {
            int[] found = cells.toArray(first, count);
            for (int i = 0; i < count; i++) {

                into[at + i] = Double.longBitsToDouble(Double.doubleToRawLongBits(into[at + i]) & mask(found[i]));
            }
        }
    }

    private void fillIndicator(int[] found, double[] into, int at) {
        for (int i = 0; i < found.length; i++) {
            into[at + i] = (double) -mask(found[i]);
        }
    }

    /** All bits if a row is in the cell, and otherwise none. A branch on the level would often be mispredicted. */
    private long mask(int found) {
        return (Integer.toUnsignedLong(found ^ cell) - 1) >> 63;
    }

    DenseColumn take(RowSample sample) {
        return new DenseColumn(
                factors.stream().map(sample::values).toList(), cells == null ? null : sample.codes(cells), cell);
    }
}
