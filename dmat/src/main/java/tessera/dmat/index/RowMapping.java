package tessera.dmat.index;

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
    private RowMapping() {}

    /**
     * The matrix whose rows are the function's results, which must all be of one length. It has {@code widthIfEmpty}
     * columns if there are no rows to ask. Collective.
     */
    public static View map(View a, UnaryOperator<double[]> f, int widthIfEmpty) {
        Communicator world = a.world();
        View whole = a.colAxis().isWhole() ? a : a.copy(wholeRows(a));
        Tile rows = whole.local();
        double[] first = world.agree(() -> rows.rows() == 0 ? new double[0] : f.apply(row(rows, 0)));
        int width = a.rows() == 0 ? widthIfEmpty : world.allreduce(first.length, Op.MAX);
        View result = View.zeros(
                new Layout(whole.rowAxis(), Axis.balanced(whole.colAxis().team(), width)));
        world.agree(() -> {
            for (int i = 0; i < rows.rows(); i++) {
                double[] values = i == 0 ? first : f.apply(row(rows, i));
                if (values.length != width) {
                    throw new TesseraException("The function must return arrays of one length, but it returned " + width
                            + " values for one index and " + values.length + " for index "
                            + whole.rowAxis().global(i) + ".");
                }
                for (int j = 0; j < width; j++) {
                    result.local().set(i, j, values[j]);
                }
            }
        });
        return result;
    }

    private static Layout wholeRows(View a) {
        Axis cols = a.colAxis().whole();
        return new Layout(Axis.balanced(cols.team().across(), a.rows()), cols);
    }

    private static double[] row(Tile rows, int i) {
        double[] row = new double[rows.cols()];
        for (int j = 0; j < row.length; j++) {
            row[j] = rows.get(i, j);
        }
        return row;
    }
}
