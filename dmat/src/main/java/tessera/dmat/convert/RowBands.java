package tessera.dmat.convert;

import java.util.function.IntFunction;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/** Fills a matrix, whose columns lie along its array, from rows that lie along theirs. It turns a few rows at a time, in cache. */
public final class RowBands {
    private static final int HEIGHT = 64;
    private static final int WIDTH = 256;

    private RowBands() {}

    /** Row i starts at {@code start + i * stride} in the array {@code rows(i)}. Each rank reads only its own entries. Not collective. */
    public static View fill(View target, IntFunction<double[]> rows, int start, int stride) {
        Tile local = target.local();
        Axis cols = target.colAxis();
        long[] indices = target.rowAxis().globals();
        Tile room = Tile.zeros(Math.min(WIDTH, local.cols()), Math.min(HEIGHT, local.rows()));
        for (int left = 0, width; left < local.cols(); left += width) {
            long first = cols.global(left);
            width = (int) Math.min(WIDTH, cols.blockEnd(first) - first);
            for (int top = 0, height; top < local.rows(); top += height) {
                height = Math.min(HEIGHT, local.rows() - top);
                for (int k = 0; k < height; k++) {
                    int i = (int) indices[top + k];
                    System.arraycopy(
                            rows.apply(i), start + i * stride + (int) first, room.array(), room.index(0, k), width);
                }
                local.part(top, top + height, left, left + width)
                        .copyFrom(room.part(0, width, 0, height).t());
            }
        }
        return target;
    }
}
