package tessera.glm.design;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tessera.dmat.local.Tile;

/** A design column that is computed on demand. */
sealed interface DenseColumn {
    DenseColumn ONES = product(List.of(), null, 0);

    /** The product of {@code factors} in the rows where {@code cells} is {@code cell}, and 0 in the others. */
    static DenseColumn product(List<Tile> factors, int @Nullable [] cells, int cell) {
        return new Product(factors.toArray(new Tile[0]), cells, cell);
    }

    /** Whether it is a measurement in every row, which may lie far from 0 and gain from centring. */
    boolean isMeasurement();

    /** Writes {@code count} rows from {@code first} on into an array, from the index {@code at}. */
    void fill(int first, int count, double[] into, int at);

    default double[] toArray(int rows) {
        var values = new double[rows];
        fill(0, rows, values, 0);
        return values;
    }

    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record Product(Tile[] factors, int @Nullable [] cells, int cell) implements DenseColumn {
        @Override
        public boolean isMeasurement() {
            return cells == null && factors.length > 0;
        }

        @Override
        public void fill(int first, int count, double[] into, int at) {
            if (factors.length == 0) {
                Arrays.fill(into, at, at + count, 1);
            } else {
                System.arraycopy(factors[0].array(), factors[0].index(first, 0), into, at, count);
            }
            for (int k = 1; k < factors.length; k++) {
                Tile.column(into).rows(at, at + count).scaleRows(factors[k].array(), factors[k].index(first, 0));
            }
            if (cells != null) {
                for (int i = 0; i < count; i++) {
                    into[at + i] = cells[first + i] == cell ? into[at + i] : 0;
                }
            }
        }
    }

    /** Some rows of another column, read where they lie. */
    record Sampled(DenseColumn source, RowSample sample) implements DenseColumn {
        @Override
        public boolean isMeasurement() {
            return source.isMeasurement();
        }

        @Override
        public void fill(int first, int count, double[] into, int at) {
            for (int place = first, run = sample.runAt(first); place < first + count; run++) {
                int length = Math.min(sample.place(run + 1), first + count) - place;
                source.fill(sample.firstRow(run) + place - sample.place(run), length, into, at + place - first);
                place += length;
            }
        }
    }
}
