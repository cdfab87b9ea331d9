package tessera.dmat.spectral;

import tessera.comm.Op;
import tessera.dmat.factor.Reflectors;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.SpectralKernels;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;

/**
 * A = Q B Pᵀ for an A with at least as many rows as columns, with B upper bidiagonal, at 4mn² − 4n³/3 operations.
 * Householder reflections reduce A to an upper band, with a few collectives for each step of its width, and a {@link
 * BulgeChase} reduces that.
 */
final class Bidiagonalization {
    private final View a;
    private final int b;
    private final double[] columnTau;
    private final double[] rowTau;
    private final BulgeChase chase;

    /** Overwrites a {@link DelayedUpdate#workingCopy} for so many vectors. Collective. */
    Bidiagonalization(View a, int vectors) {
        this.a = a;
        int n = (int) a.cols();
        b = OneBlockSpectra.suits(a) ? 1 : DelayedUpdate.bandwidth(a, vectors);
        columnTau = new double[n];
        rowTau = new double[Math.max(0, n - b)];
        View band = a.world().measure("bidiagonalize", 4.0 * n * n * (a.rows() - n / 3.0), this::reduceToBand);
        chase = BulgeChase.of(band.t(), new BulgeChase.Problem(b, /* symmetric= */ false, vectors > 0));
    }

    /** B. */
    Band band() {
        return chase.band();
    }

    /** Turns vectors of B, with U padded to A's rows, into those of A in place. Collective. */
    SingularTriplets transformBack(SingularTriplets triplets) {
        return a.world()
                .measure(
                        "back-transform",
                        4.0 * a.rows() * a.cols() * triplets.v().cols(),
                        () -> {
                            chase.right().apply(triplets.u().rows(0, a.cols()));
                            chase.left().apply(triplets.v());
                            new Reflectors(a, columnTau).apply(triplets.u());
                            if (rowTau.length > 0) {
                                new Reflectors(a.t().rowsFrom(b), rowTau)
                                        .apply(triplets.v().rowsFrom(b));
                            }
                            return triplets;
                        });
    }

    private View reduceToBand() {
        if (OneBlockSpectra.suits(a)) {
            double[] tau = a.world().decideOnRoot(() -> SpectralKernels.bidiagonalize(a.local()));
            System.arraycopy(tau, 0, columnTau, 0, columnTau.length);
            System.arraycopy(tau, columnTau.length, rowTau, 0, rowTau.length);
            return a.rows(0, a.cols());
        }
        var move = new Mover();
        DelayedUpdate whole = DelayedUpdate.of(a, b);
        for (PanelRange step : PanelRange.over(a.cols(), DelayedUpdate.width(a, b))) {
            for (int k = 0; k < step.width(); k += b) {
                int j = (int) step.from() + k;
                int count = Math.min(b, step.width() - k);
                DelayedUpdate.keepScalars(reduceColumns(whole.from(j, j), count, 2 * k, move), columnTau, j);
                if (j < rowTau.length) {
                    DelayedUpdate.keepScalars(reduceColumns(whole.from(j, j + b).t(), b, 2 * k + b, move), rowTau, j);
                }
            }
            DelayedUpdate rest = whole.from(step.to(), step.to());
            Kernels.multiply(
                    -1,
                    rest.left().local(),
                    rest.right().local().t(),
                    1,
                    rest.a().local());
        }
        return a.rows(0, a.cols());
    }

    /** Reflecting from the left takes A to A − V Yᵀ, where Y = Aᵀ V T. Returns T. To reduce rows, pass the transpose. */
    private static Tile reduceColumns(DelayedUpdate corner, int count, int terms, Mover move) {
        move.recycle();
        corner.updateFirstColumns(count, terms);
        Tile t = corner.reflectFirstColumns(count, terms, move);

        DelayedUpdate rest = corner.from(0, count);
        Tile v = rest.leftTerms(terms, count);
        Tile product = move.scratch(rest.a().local().cols(), count);
        Kernels.multiply(1, rest.a().local().t(), v, 0, product);
        rest.subtractTerms(terms, v, product, move);
        rest.a().down().allreduce(product.slice(), Op.SUM);
        SpectralKernels.addTimesSquare(
                1, product, t, rest.rightTerms(terms, count).fill(0));
        return t;
    }
}
