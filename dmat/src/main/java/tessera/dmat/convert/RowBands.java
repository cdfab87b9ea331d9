package tessera.dmat.convert;

import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/** Fills a matrix, whose columns lie along its array, from rows that lie along theirs. It turns a few rows at a time, in cache. */
public final class RowBands {
    private static final int HEIGHT = 128;
    private static final int WIDTH = 128;

    private RowBands() {}

    /** Each rank reads only its own entries. Not collective. */
    public static View fill(View target, double[][] rows) {
        Tile local = target.local();
        Axis cols = target.colAxis();
        long[] indices = target.rowAxis().globals();
        Tile room = Tile.zeros(Math.min(WIDTH, local.cols()), Math.min(HEIGHT, local.rows()));
        for (int left = 0, width; left < local.cols(); left += width) {
            long first = cols.global(left);
            width = (int) Math.min(WIDTH, cols.blockEnd(first) - first);
            for (int top = 0, height; top < local.rows(); top += height) {
                height = Math.min(HEIGHT, local.rows() - top);
                read(rows, indices, top, (int) first, room.part(0, width, 0, height));
                local.part(top, top + height, left, left + width)
                        .copyFrom(room.part(0, width, 0, height).t());
            }
        }
        return target;
    }

    private static void read(double[][] rows, long[] indices, int top, int left, Tile band) {
        double[] entries = band.array();
        for (int k = 0, count = band.cols(), width = band.rows(), stride = band.stride(); k < count; k++) {
            System.arraycopy(rows[(int) indices[top + k]], left, entries, k * stride, width);
        }
    }
}
