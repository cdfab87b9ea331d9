package tessera.dmat.spectral;

import java.util.Arrays;
import tessera.dmat.entry.Norms;
import tessera.dmat.entry.RandomMatrices;
import tessera.dmat.factor.BlockedQr;
import tessera.dmat.factor.Reflectors;
import tessera.dmat.product.Summa;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** The leading singular triplets by randomized subspace iteration (Halko, Martinsson and Tropp, 2011). */
public final class RandomizedSvd {
    private RandomizedSvd() {}

    /**
     * Finds {@code samples} orthonormal columns Q that nearly span the leading left singular vectors, and takes the
     * first {@code count} triplets of Q Qᵀ A. It reads A 2 {@code iterations} + 2 times, and never copies it.
     * Collective.
     */
    public static SingularTriplets of(Grid grid, View a, int count, int samples, int iterations, long seed) {
        View probes = RandomMatrices.uniform(View.zeros(layout(grid, a.t(), samples)), seed, "randomized SVD");
        probes.local().update(x -> x - 0.5);
        View q = orthonormal(grid, times(grid, a, orthonormal(grid, probes)));
        for (int i = 0; i < iterations; i++) {
            q = orthonormal(grid, times(grid, a, orthonormal(grid, times(grid, a.t(), q))));
        }
        SingularTriplets projected =
                SingularTriplets.of(grid, times(grid, a.t(), q)).t();
        View u = Summa.product(q, projected.u().cols(0, count), layout(grid, a, count));
        View v = projected.v().cols(0, count).copy(layout(grid, a.t(), count));
        return new SingularTriplets(u, Arrays.copyOf(projected.values(), count), v).withSigns();
    }

    private static View times(Grid grid, View a, View thin) {
        return Norms.requireNoOverflow(Summa.product(a, thin, layout(grid, a, thin.cols())));
    }

    /** An orthonormal basis of the columns, even if they are dependent. It may overwrite them. */
    private static View orthonormal(Grid grid, View columns) {
        Reflectors reflectors = BlockedQr.factor(grid, columns.in(SingularTriplets.qrLayout(grid, columns)));
        View q = View.zeros(columns.layout());
        reflectors.form(q);
        return q;
    }

    /** For a few columns as long as A's; they lie beside A's rows if it is distributed by whole rows. */
    private static Layout layout(Grid grid, View a, long cols) {
        Layout usual = grid.layout(a.rows(), cols);
        return a.colAxis().isWhole() && usual.cols().isWhole() ? new Layout(a.rowAxis(), usual.cols()) : usual;
    }
}
