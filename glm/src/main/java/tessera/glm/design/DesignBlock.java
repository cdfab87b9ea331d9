package tessera.glm.design;

import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;

/** Some consecutive rows of a design, while they are in cache. Vectors over rows are indexed by the rank's own rows. */
public final class DesignBlock {
    final Design design;
    private final int first;
    private final Tile dense;

    DesignBlock(Design design, int first, Tile dense) {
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
        return dense;
    }

    /** Writes these rows of X v into {@code product}. */
    public void multiply(double[] v, double[] product) {
        Kernels.multiply(1, dense, Tile.column(Design.pick(v, design.places)), 0, part(product));
        for (CodedColumns codes : design.coded) {
            codes.addProduct(v, first, end(), product);
        }
    }

    /** Adds these rows' share of Xᵀ u to {@code sum}. */
    public void addTransposedProduct(double[] u, double[] sum) {
        scatter(Kernels.product(dense.t(), part(u)).array(), design.places, sum);
        for (CodedColumns codes : design.coded) {
            codes.addTransposedProduct(u, first, end(), sum);
        }
    }

    private static void scatter(double[] values, int[] places, double[] sum) {
        for (int k = 0; k < places.length; k++) {
            sum[places[k]] += values[k];
        }
    }

    private Tile part(double[] vector) {
        return Tile.column(vector).rows(first, end());
    }
}
