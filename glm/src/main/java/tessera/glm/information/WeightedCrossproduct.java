package tessera.glm.information;

import tessera.dmat.local.Tile;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;
import tessera.glm.design.DesignBlock;

/**
 * Accumulates Xᵀ W X over a sweep of a design, which must be {@link Design#sweepInStep in step}. Dense columns go through
 * BLAS. A product with a factor is a sum by level, and that of two factors is a table of counts, so the cost for each row does
 * not depend on the number of levels.
 */
public abstract sealed class WeightedCrossproduct permits ReplicatedCrossproduct, DistributedCrossproduct {
    public static WeightedCrossproduct of(Design design) {
        return design.grid().isPresent()
                ? new DistributedCrossproduct(design.grid().get(), design)
                : new ReplicatedCrossproduct(design);
    }

    /** After a whole sweep. Collective. */
    public static WeightedCrossproduct of(Design design, BlockFunction weights) {
        WeightedCrossproduct product = of(design);
        design.sweepInStep(block -> product.add(block, weights.of(block)));
        return product;
    }

    /** Adds a block's rows, whose weights may have any sign, and overwrites the block. */
    public final void add(DesignBlock block, double[] weights) {
        for (int term = 0; term < block.columns().length; term++) {
            addCoded(term, block, weights);
        }
        addDense(block.dense(), weights);
    }

    private void addCoded(int term, DesignBlock block, double[] weights) {
        int[] columns = block.columns()[term];
        double[] entries = block.entries()[term];
        int[] places = block.places();
        double[] dense = block.dense().array();
        int stride = block.dense().stride();
        for (int row = 0, rows = block.rows(); row < rows; row++) {
            int column = columns[row];
            if (column == DesignBlock.NONE) {
                continue;
            }
            double weighted = weights[row] * entries[row];
            for (int k = 0, at = row; k < places.length; k++, at += stride) {
                addEntry(places[k], column, weighted * dense[at]);
            }
            for (int other = 0; other <= term; other++) {
                if (block.columns()[other][row] != DesignBlock.NONE) {
                    addEntry(block.columns()[other][row], column, weighted * block.entries()[other][row]);
                }
            }
        }
    }

    /** Adds to the entry (i, j), which is also the entry (j, i). */
    abstract void addEntry(int i, int j, double value);

    abstract void addDense(Tile rows, double[] weights);

    /** The total over all ranks. Collective, and ends the accumulation. */
    abstract Square sum();
}
