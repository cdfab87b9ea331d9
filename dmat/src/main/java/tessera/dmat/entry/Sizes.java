package tessera.dmat.entry;

import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;

/**
 * How large the rows and columns of a matrix are, from one pass over it.
 *
 * @param localRows the largest magnitude in each row of which this rank holds a part
 * @param columns the sum of magnitudes in every column, which is finite only if its entries are
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record Sizes(double[] localRows, double[] columns) {
    /** Collective. */
    public static Sizes of(View a) {
        Tile local = a.local();
        double[] largest = new double[local.rows()];
        double[] sums = new double[local.cols()];
        double[] column = new double[local.rows()];
        for (int j = 0; j < sums.length; j++) {
            sums[j] = Kernels.absoluteSum(Tile.column(column).copyFrom(local.col(j)));
            raise(largest, column);
        }
        Replicated.reduce(a.colAxis(), Slice.of(largest), Op.MAX);
        return new Sizes(largest, Replicated.sumOfRowShares(a.t(), sums));
    }

    /** On whole arrays, the compiler vectorizes this loop. */
    private static void raise(double[] largest, double[] column) {
        for (int i = 0; i < largest.length; i++) {
            largest[i] = Math.max(largest[i], Math.abs(column[i]));
        }
    }
}
