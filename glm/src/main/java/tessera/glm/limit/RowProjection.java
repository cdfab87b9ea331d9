package tessera.glm.limit;

import java.util.BitSet;
import java.util.List;
import tessera.glm.design.DesignBlock;
import tessera.glm.information.SparseVector;

/**
 * Multiplies one row of a design at a time by some sparse vectors. A row costs only the entries that it meets, and gives
 * the same bits wherever it lies. For one thread.
 */
public final class RowProjection {
    /** A sum that cancels to this share of its terms is 0 but for rounding. */
    private static final double CANCELLED = 1e-12;

    /** For each design column, the vectors' entries in it. */
    private final SparseVector[] byColumn;

    private final double[] rounding;
    private final double cancelled;
    private final double[] sums;
    private final double[] magnitudes;
    private final BitSet met = new BitSet();

    /** Gives the products as they are, rounding errors included. */
    public RowProjection(List<SparseVector> vectors, int cols) {
        this(vectors, cols, new double[vectors.size()], 0);
    }

    /** @param rounding for each vector, the largest product that counts as 0 */
    RowProjection(List<SparseVector> vectors, int cols, double[] rounding) {
        this(vectors, cols, rounding, CANCELLED);
    }

    private RowProjection(List<SparseVector> vectors, int cols, double[] rounding, double cancelled) {
        this.rounding = rounding;
        this.cancelled = cancelled;
        sums = new double[vectors.size()];
        magnitudes = new double[vectors.size()];
        var counts = new int[cols];
        for (SparseVector vector : vectors) {
            for (int column : vector.indices()) {
                counts[column]++;
            }
        }
        byColumn = new SparseVector[cols];
        for (int column = 0; column < cols; column++) {
            byColumn[column] = new SparseVector(new int[counts[column]], new double[counts[column]]);
        }
        for (int v = vectors.size() - 1; v >= 0; v--) {
            SparseVector vector = vectors.get(v);
            for (int k = 0; k < vector.count(); k++) {
                int column = vector.indices()[k];
                int at = --counts[column];
                byColumn[column].indices()[at] = v;
                byColumn[column].values()[at] = vector.values()[k];
            }
        }
    }

    /** The row's product with each vector. */
    public SparseVector of(DesignBlock block, int row) {
        for (int k = 0; k < block.places().length; k++) {
            if (byColumn[block.places()[k]].count() > 0) {
                add(block.places()[k], block.dense().get(row, k));
            }
        }
        for (int term = 0; term < block.columns().length; term++) {
            if (block.columns()[term][row] != DesignBlock.NONE) {
                add(block.columns()[term][row], block.entries()[term][row]);
            }
        }
        for (int v = met.nextSetBit(0); v >= 0; v = met.nextSetBit(v + 1)) {
            if (Math.abs(sums[v]) <= rounding[v] + cancelled * magnitudes[v]) {
                take(v);
            }
        }
        var products = new SparseVector(new int[met.cardinality()], new double[met.cardinality()]);
        for (int k = 0, v = met.nextSetBit(0); v >= 0; k++, v = met.nextSetBit(v + 1)) {
            products.indices()[k] = v;
            products.values()[k] = take(v);
        }
        return products;
    }

    private void add(int column, double entry) {
        SparseVector vectors = byColumn[column];
        for (int k = 0; entry != 0 && k < vectors.count(); k++) {
            int v = vectors.indices()[k];
            sums[v] += entry * vectors.values()[k];
            magnitudes[v] += Math.abs(entry * vectors.values()[k]);
            met.set(v);
        }
    }

    /** Returns a sum, and clears it for the next row. */
    private double take(int v) {
        double sum = sums[v];
        sums[v] = 0;
        magnitudes[v] = 0;
        met.clear(v);
        return sum;
    }
}
