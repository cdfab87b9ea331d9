package tessera.glm.design;

import org.jspecify.annotations.Nullable;
import tessera.dmat.local.Kernels;
import tessera.dmat.local.Tile;

/** Some consecutive rows of a design, while they are in cache. Vectors over rows are indexed by the rank's own rows. */
public final class Block {
    final Design design;
    private final int first;
    private final Tile dense;
    private final @Nullable StoredColumns stored;
    private boolean filled;

    /** With {@code stored}, the tile is filled only if a product with a matrix needs it. */
    Block(Design design, int first, Tile dense, @Nullable StoredColumns stored) {
        this.stored = stored;
        this.design = design;
        this.first = first;
        this.dense = dense;
    }

    public int first() {
        return first;
    }

    /** The row after the last. */
    public int end() {
        return first + dense.rows();
    }

    /** These rows of the dense columns. */
    Tile dense() {
        if (!filled) {
            design.fillDense(first, dense);
            filled = true;
        }
        return dense;
    }

    /** Writes these rows of X v into {@code product}. */
    public void multiply(double[] v, double[] product) {
        if (stored != null) {
            stored.multiply(v, first, end(), product);
        } else {
            Kernels.multiply(1, dense(), Tile.column(Response.take(v, design.places)), 0, part(product));
        }
        for (CodedColumns codes : design.coded) {
            for (int row = first, end = end(); row < end; row++) {
                if (codes.columns[row] != CodedColumns.NONE) {
                    product[row] += codes.value(row) * v[codes.columns[row]];
                }
            }
        }
    }

    /** Adds these rows' share of Xᵀ u to {@code sum}. */
    public void addTransposedProduct(double[] u, double[] sum) {
        if (stored != null) {
            stored.addTransposedProduct(u, first, end(), sum);
        } else {
            Tile product = Kernels.product(dense().t(), part(u));
            for (int k = 0; k < product.rows(); k++) {
                sum[design.places[k]] += product.get(k, 0);
            }
        }
        for (CodedColumns codes : design.coded) {
            for (int row = first, end = end(); row < end; row++) {
                if (codes.columns[row] != CodedColumns.NONE) {
                    sum[codes.columns[row]] += codes.value(row) * u[row];
                }
            }
        }
    }

    private Tile part(double[] vector) {
        return Tile.column(vector).rows(first, end());
    }
}
