package tessera.glm.design;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Design columns of which each row has at most one that is not 0, as those of a factor. Only that one is stored. */
final class CodedColumns {
    static final int NONE = -1;

    /** For each row, its design column or {@link #NONE}. */
    final int[] columns;

    private final double @Nullable [] values;

    /** Without {@code values}, every entry is 1. */
    CodedColumns(int[] columns, double @Nullable [] values) {
        this.columns = columns;
        this.values = values;
    }

    double value(int row) {
        return values == null ? 1 : values[row];
    }

    /** Adds some rows of these columns times v to {@code product}. */
    void addProduct(double[] v, int from, int to, double[] product) {
        for (int row = from; row < to; row++) {
            if (columns[row] != NONE) {
                product[row] += value(row) * v[columns[row]];
            }
        }
    }

    /** Adds some rows' share of these columns' transpose times u to {@code sum}. */
    void addTransposedProduct(double[] u, int from, int to, double[] sum) {
        for (int row = from; row < to; row++) {
            if (columns[row] != NONE) {
                sum[columns[row]] += value(row) * u[row];
            }
        }
    }

    /** The same with column j moved to {@code places[j]}, which may be {@link #NONE}. */
    CodedColumns move(int[] places) {
        return new CodedColumns(
                Arrays.stream(columns).map(j -> j == NONE ? NONE : places[j]).toArray(), values);
    }

    CodedColumns take(RowSample sample) {
        return new CodedColumns(sample.take(columns), values == null ? null : sample.take(values));
    }
}
