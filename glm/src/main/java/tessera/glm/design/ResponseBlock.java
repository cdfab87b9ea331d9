package tessera.glm.design;

import java.util.function.Consumer;

/** Some consecutive rows of a {@link Response}, in arrays that each {@link #load} overwrites. */
public final class ResponseBlock {
    private static final int TALLEST = 2000;

    public final double[] y;
    public final double[] weight;
    public final double[] offset;

    private final RowValues allY;
    private final RowValues allWeights;
    private final RowValues allOffsets;
    private int first;
    private int rows;

    ResponseBlock(RowValues allY, RowValues allWeights, RowValues allOffsets, int height) {
        this.allY = allY;
        this.allWeights = allWeights;
        this.allOffsets = allOffsets;
        y = new double[Math.min(height, TALLEST)];
        weight = new double[y.length];
        offset = new double[y.length];
    }

    /** The index of its first row among the rank's rows. */
    public int first() {
        return first;
    }

    public int rows() {
        return rows;
    }

    public void load(int firstRow, int count) {
        first = firstRow;
        rows = count;
        allY.fill(first, rows, y, 0);
        allWeights.fill(first, rows, weight, 0);
        allOffsets.fill(first, rows, offset, 0);
    }

    void sweep(int total, Consumer<ResponseBlock> action) {
        for (int next = 0; next < total; next += rows) {
            load(next, Math.min(y.length, total - next));
            action.accept(this);
        }
    }
}
