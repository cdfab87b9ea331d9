package tessera.glm.design;

import tessera.comm.Op;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.Gram;

/**
 * Accumulates Xᵀ W X for a design. Dense columns go through BLAS. A product with a factor is a sum by level, and that
 * of two factors is a table of counts, so the cost per row does not depend on the number of levels.
 */
public final class WeightedCrossproduct {
    private final Design design;
    private final Gram dense;
    /** C, such that the products that involve coded columns are C + Cᵀ. */
    private final Tile counts;

    public WeightedCrossproduct(Design design) {
        this.design = design;
        this.dense = new Gram(design.denseCols());
        int order = design.denseCols() < design.cols() ? design.cols() : 0;
        this.counts = Tile.zeros(order, order);
    }

    /** Xᵀ diag(weights) X on every rank. Collective. */
    public static Tile of(Design design, double[] weights) {
        var product = new WeightedCrossproduct(design);
        design.sweep(block -> product.add(block, weights));
        return product.sum();
    }

    /** Adds a block's rows, and overwrites the block. */
    public void add(DesignBlock block, double[] weights) {
        for (int c = 0; c < design.coded.size(); c++) {
            addCoded(c, block, weights);
        }
        dense.add(block.dense(), weights, block.first());
    }

    private void addCoded(int index, DesignBlock block, double[] weights) {
        CodedColumns codes = design.coded.get(index);
        double[] sums = counts.array();
        int order = counts.rows();
        int[] places = design.places;
        Tile rows = block.dense();
        double[] values = rows.array();
        int stride = rows.index(0, 1);
        CodedColumns[] earlier = design.coded.subList(0, index).toArray(CodedColumns[]::new);
        for (int row = block.first(), end = block.end(); row < end; row++) {
            int column = codes.columns[row];
            if (column == CodedColumns.NONE) {
                continue;
            }
            int start = column * order;
            double weighted = weights[row] * codes.value(row);
            sums[start + column] += weighted * codes.value(row) / 2;
            for (int k = 0, at = row - block.first(); k < places.length; k++, at += stride) {
                sums[start + places[k]] += weighted * values[at];
            }
            for (CodedColumns other : earlier) {
                if (other.columns[row] != CodedColumns.NONE) {
                    sums[start + other.columns[row]] += weighted * other.value(row);
                }
            }
        }
    }

    /** The total over all ranks, with the same bits on each. Collective, and ends the accumulation. */
    public Tile sum() {
        Tile denseSum = dense.sum(design.world());
        if (counts.isEmpty()) {
            return denseSum;
        }
        design.world().allreduce(counts.slice(), Op.SUM);
        Tile total = counts.t().copy().add(counts);
        for (int j = 0; j < denseSum.cols(); j++) {
            for (int i = 0; i < denseSum.rows(); i++) {
                total.set(design.places[i], design.places[j], denseSum.get(i, j));
            }
        }
        return total;
    }
}
