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
                // A mask, since a branch on the level would often be mispredicted.
                long isInCell = (Integer.toUnsignedLong(found[i] ^ cell) - 1) >> 63;
                into[at + i] = Double.longBitsToDouble(Double.doubleToRawLongBits(into[at + i]) & isInCell);
            }
        }
    }

    DenseColumn take(RowSample sample) {
        return new DenseColumn(
                factors.stream().map(sample::values).toList(), cells == null ? null : sample.codes(cells), cell);
    }
}
