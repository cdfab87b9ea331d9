package tessera.glm.information;

import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;
import tessera.glm.design.DesignBlock;

/** Computes xᵀ M Mᵀ x for each row x of a design, at a cost that grows with the dense columns but not with the levels. */
final class QuadraticForms implements BlockFunction {
    private static final int ROWS_AT_ONCE = 128;

    private final Tile transposed;
    private final Tile densePart;
    private final Tile products;

    QuadraticForms(Design design, Tile m) {
        transposed = m.t().copy();
        int[] places = design.denseColumns();
        densePart = Tile.zeros(m.cols(), places.length);
        for (int k = 0; k < places.length; k++) {
            densePart.col(k).copyFrom(transposed.col(places[k]));
        }
        products = Tile.zeros(m.cols(), Math.min(ROWS_AT_ONCE, design.blockHeight()));
    }

    @Override
    public double[] of(DesignBlock block) {
        var forms = new double[block.rows()];
        for (int top = 0; top < block.rows(); top += ROWS_AT_ONCE) {
            int count = Math.min(ROWS_AT_ONCE, block.rows() - top);
            Kernels.multiply(1, densePart, block.dense().rows(top, top + count).t(), 0, products.cols(0, count));
            for (int row = top; row < top + count; row++) {
                Tile product = products.col(row - top);
                for (int term = 0; term < block.columns().length; term++) {
                    if (block.columns()[term][row] != DesignBlock.NONE) {
                        product.add(block.entries()[term][row], transposed.col(block.columns()[term][row]));
                    }
                }
                for (int k = 0; k < product.rows(); k++) {
                    forms[row] += product.get(k, 0) * product.get(k, 0);
                }
            }
        }
        return forms;
    }
}
