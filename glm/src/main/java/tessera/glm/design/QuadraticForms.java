package tessera.glm.design;

import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;

/**
 * Computes xᵀ M Mᵀ x for each row x of a design, as leverages and prediction errors need, at a cost that grows with the
 * dense columns but not with the levels.
 */
final class QuadraticForms {
    private static final int ROWS_AT_ONCE = 128;

    private final Tile transposed;
    private final Tile densePart;
    private final Tile products;

    QuadraticForms(Design design, Tile m) {
        transposed = m.t().copy();
        densePart = Tile.zeros(m.cols(), design.places.length);
        for (int k = 0; k < design.places.length; k++) {
            densePart.col(k).copyFrom(transposed.col(design.places[k]));
        }
        products = Tile.zeros(m.cols(), ROWS_AT_ONCE);
    }

    /** Writes ‖xᵀ M‖² for each of the block's rows x. */
    void squaredLengths(DesignBlock block, double[] lengths) {
        for (int top = 0; top < block.dense().rows(); top += ROWS_AT_ONCE) {
            int count = Math.min(ROWS_AT_ONCE, block.dense().rows() - top);
            Kernels.multiply(1, densePart, block.dense().rows(top, top + count).t(), 0, products.cols(0, count));
            for (int i = 0; i < count; i++) {
                int row = block.first() + top + i;
                for (CodedColumns codes : block.design.coded) {
                    if (codes.columns[row] != CodedColumns.NONE) {
                        for (int k = 0; k < products.rows(); k++) {
                            products.set(
                                    k,
                                    i,
                                    products.get(k, i) + codes.value(row) * transposed.get(k, codes.columns[row]));
                        }
                    }
                }
                double sum = 0;
                for (int k = 0; k < products.rows(); k++) {
                    sum += products.get(k, i) * products.get(k, i);
                }
                lengths[row] = sum;
            }
        }
    }
}
