package tessera.dmat.spectral;

import tessera.comm.Op;
import tessera.dmat.factor.Reflectors;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;

/**
 * A = Q B Pᵀ for an A with at least as many rows as columns, with B upper bidiagonal, by blocked Householder
 * reflections: 4mn² − 4n³/3 operations, half of them in products with vectors. Each column costs three collectives
 * within grid rows and three within grid columns.
 */
final class Bidiagonalization {
    private final View a;
    private final double[] columnTau;
    private final double[] rowTau;
    private final Mover move = new Mover();

    /** Overwrites a {@link DelayedUpdate#workingCopy}. Collective. */
    static Bidiagonalization of(View a) {
        double flops = 4.0 * a.cols() * a.cols() * (a.rows() - a.cols() / 3.0);
        return a.world().measure("bidiagonalize", flops, () -> new Bidiagonalization(a));
    }

    private Bidiagonalization(View a) {
        this.a = a;
        int n = (int) a.cols();
        columnTau = new double[n];
        rowTau = new double[Math.max(0, n - 1)];
        DelayedUpdate whole = DelayedUpdate.of(a);
        for (PanelRange step : PanelRange.over(n, DelayedUpdate.width(a))) {
            for (int k = 0; k < step.width(); k++) {
                int j = (int) step.from() + k;
                columnTau[j] = reduceColumn(whole.from(j, j), 2 * k);
                if (j < rowTau.length) {
                    rowTau[j] = reduceColumn(whole.from(j, j + 1L).t(), 2 * k + 1);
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
    }

    /** B. Collective. */
    Band band() {
        return Band.lower(a.t());
    }

    /** Turns the vectors of B, with U padded to A's rows, into those of A in place. Collective. */
    SingularTriplets transformBack(SingularTriplets triplets) {
        return a.world().measure("back-transform", 4.0 * a.rows() * a.cols() * a.cols(), () -> {
            new Reflectors(a, columnTau).apply(triplets.u());
            if (rowTau.length > 0) {
                new Reflectors(a.t().rowsFrom(1), rowTau).apply(triplets.v().rowsFrom(1));
            }
            return triplets;
        });
    }

    /** Reflecting from the left takes A to A − v yᵀ, where y = τ Aᵀ v. To reduce a row, pass the transpose. */
    private double reduceColumn(DelayedUpdate corner, int terms) {
        move.recycle();
        corner.updateFirstColumn(terms);
        double tau = corner.reflectFirstColumn(terms, move);

        DelayedUpdate rest = corner.from(0, 1);
        Tile v = rest.leftTerm(terms);
        Tile y = rest.rightTerm(terms);
        Kernels.multiply(1, rest.a().local().t(), v, 0, y);
        rest.subtractTerms(terms, v, y, move);
        rest.a().down().allreduce(y.scale(tau).slice(), Op.SUM);
        return tau;
    }
}
