package tessera.glm.design;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tessera.dmat.local.Tile;

/** A design column that is worked out when asked for: a product of stored columns, perhaps within one cell of factors. */
final class DenseColumn {
    static final DenseColumn ONES = new DenseColumn(List.of(), null, 0);

    private final List<Tile> factors;
    private final int @Nullable [] cells;
    private final int cell;

    /** The product of {@code factors} in the rows where {@code cells} is {@code cell}, and 0 in the others. */
    DenseColumn(List<Tile> factors, int @Nullable [] cells, int cell) {
        this.factors = factors;
        this.cells = cells;
        this.cell = cell;
    }

    /** Whether it is a measurement in every row, which may lie far from 0 and gain from centring. */
    boolean isMeasurement() {
        return cells == null && !factors.isEmpty();
    }

    /** The array that is this column, if it is one that needs no working out. */
    double @Nullable [] stored() {
        boolean plain =
                cells == null && factors.size() == 1 && factors.getFirst().index(0, 0) == 0;
        return plain ? factors.getFirst().array() : null;
    }

    /** Writes the rows from {@code first} on into a column. */
    void fill(int first, Tile column) {
        int count = column.rows();
        double[] into = column.array();
        int at = column.index(0, 0);
        if (factors.isEmpty()) {
            column.fill(1);
        } else {
            column.copyFrom(factors.getFirst().rows(first, first + count));
        }
        for (int k = 1; k < factors.size(); k++) {
            column.scaleRows(factors.get(k).array(), factors.get(k).index(first, 0));
        }
        if (cells != null) {
            for (int i = 0; i < count; i++) {
                into[at + i] = cells[first + i] == cell ? into[at + i] : 0;
            }
        }
    }

    double[] values(int[] rows) {
        var values = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            values[i] = cells == null || cells[rows[i]] == cell ? 1 : 0;
        }
        for (Tile factor : factors) {
            for (int i = 0; i < rows.length; i++) {
                values[i] *= factor.get(rows[i], 0);
            }
        }
        return values;
    }

    DenseColumn take(int[] rows) {
        return new DenseColumn(List.of(Tile.column(values(rows))), null, 0);
    }
}
