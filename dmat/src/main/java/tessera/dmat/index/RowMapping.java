package tessera.dmat.index;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Layout;

/** Runs a function once on each whole row. If rows are split between ranks, they are first distributed whole. */
public final class RowMapping {
    private static final int BAND_ENTRIES = 1 << 16;
    private static final int ROWS_PER_CACHE_LINE = 8;

    private RowMapping() {}

    /**
     * The matrix whose rows are the function's results, which must all be of one length. It has {@code widthIfEmpty}
     * columns if there are no rows to ask. Collective.
     */
    public static View map(View a, UnaryOperator<double[]> f, int widthIfEmpty) {
        Communicator world = a.world();
        View whole = a.colAxis().isWhole() ? a : inWholeRows(a);
        Tile rows = whole.local();
        double[] first = world.agree(
                () -> rows.rows() == 0 ? new double[0] : f.apply(rows.row(0).t().toArray()));
        int width = a.rows() == 0 ? widthIfEmpty : world.allreduce(first.length, Op.MAX);
        var layout = new Layout(whole.rowAxis(), Axis.balanced(whole.colAxis().team(), width));
        View result = a.local().isTransposed() ? View.zeros(layout.t()).t() : View.zeros(layout);
        world.agree(() -> {
            // Rows that do not lie along their array are read or written a band at a time, transposed.
            int fitting = BAND_ENTRIES / Math.max(1, Math.max(rows.cols(), width));
            int band = Math.min(rows.rows(), Math.max(fitting, ROWS_PER_CACHE_LINE));
            Tile inRoom = Tile.zeros(rows.cols(), rows.isTransposed() ? 0 : band);
            Tile outRoom = Tile.zeros(width, result.local().isTransposed() ? 0 : band);
            for (int top = 0, count; top < rows.rows(); top += count) {
                count = Math.min(band, rows.rows() - top);
                Tile source = rows.rows(top, top + count).t();
                Tile target = result.local().rows(top, top + count).t();
                Tile in = source.isTransposed() ? inRoom.cols(0, count).copyFrom(source) : source;
                Tile out = target.isTransposed() ? outRoom.cols(0, count) : target;
                for (int k = 0; k < count; k++) {
                    double[] values = top + k == 0
                            ? first
                            : f.apply(Arrays.copyOfRange(in.array(), in.index(0, k), in.index(in.rows(), k)));
                    if (values.length != width) {
                        throw new TesseraException(
                                "The function must return arrays of one length, but it returned " + width
                                        + " values for one index and " + values.length + " for index "
                                        + whole.rowAxis().global(top + k) + ".");
                    }
                    System.arraycopy(values, 0, out.array(), out.index(0, k), width);
                }
                if (target.isTransposed()) {
                    target.copyFrom(out);
                }
            }
        });
        return result;
    }

    /** A copy in which each row lies along the array. */
    private static View inWholeRows(View a) {
        Axis cols = a.colAxis().whole();
        var layout = new Layout(Axis.balanced(cols.team().across(), a.rows()), cols);
        return a.t().copy(layout.t()).t();
    }
}
