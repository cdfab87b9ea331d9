package tessera.dmat.spectral;

import java.util.Arrays;
import tessera.dmat.kernel.SpectralKernels;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * A small matrix that rank 0 holds whole is left to LAPACK, since the distributed reductions would spend most of their time on
 * several collectives for each column. Its singular vectors are not: LAPACK's can have larger residuals than ours.
 */
final class OneBlockSpectra {
    static final int LARGEST = 128;

    private OneBlockSpectra() {}

    /** Whether a matrix of this shape is small, and would be one block of the grid. */
    static boolean fitsBlock(Grid grid, View a) {
        return isSmall(a) && a.rows() <= grid.blockSize();
    }

    static boolean suits(View a) {
        return isSmall(a) && a.soleOwner() == 0;
    }

    /** For at least as many rows as columns. netlib refuses a single column, which has no second diagonal. */
    private static boolean isSmall(View a) {
        return a.rows() <= LARGEST && a.cols() > 1;
    }

    /** The eigenpairs at some positions of the descending order. It overwrites A. Collective. */
    static Eigenpairs eigenpairs(Grid grid, View a, int from, int to) {
        double[] ascending = a.world().decideOnRoot(() -> SpectralKernels.symmetricEigenpairs(a.local()));
        int last = ascending.length - 1;
        double[] values = new double[to - from];
        Arrays.setAll(values, k -> ascending[last - from - k]);
        View vectors = View.zeros(a.cols(from, to).layout());
        for (int k = 0; k < values.length && a.world().rank() == 0; k++) {
            vectors.local().col(k).copyFrom(a.local().col(last - from - k));
        }
        return new Eigenpairs(values, vectors.in(grid.layout(a.rows(), values.length)));
    }
}
