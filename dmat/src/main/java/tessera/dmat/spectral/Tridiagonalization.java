package tessera.dmat.spectral;

import tessera.comm.Op;
import tessera.dmat.factor.Reflectors;
import tessera.dmat.local.Kernels;
import tessera.dmat.local.SpectralKernels;
import tessera.dmat.local.Tile;
import tessera.dmat.local.TwoWayProduct;
import tessera.dmat.product.LowerUpdate;
import tessera.dmat.view.Mover;
import tessera.dmat.view.Step;
import tessera.dmat.view.View;

/**
 * A = Q T Qᵀ for a symmetric A, with T tridiagonal, by blocked Householder reflections: 4n³/3 operations, half of them in
 * products with vectors. Each column costs a few collectives of n/√P entries within grid rows and columns.
 */
final class Tridiagonalization {
    private final View a;
    private final double[] tau;
    private final TwoWayProduct product;
    private final Mover move = new Mover();

    /** Overwrites the lower triangle of a {@link Deferred#workingCopy}, on which alone the result depends. Collective. */
    static Tridiagonalization of(View a) {
        return a.world()
                .measure("tridiagonalize", 4 * Math.pow((double) a.cols(), 3) / 3, () -> new Tridiagonalization(a));
    }

    private Tridiagonalization(View a) {
        this.a = a;
        product = TwoWayProduct.fastest(a.world().resources().threads());
        tau = new double[(int) Math.max(0, a.cols() - 1)];
        Deferred whole = Deferred.of(a);
        for (Step step : Step.over(tau.length, Deferred.width(a))) {
            for (int k = 0; k < step.width(); k++) {
                int j = (int) step.from() + k;
                tau[j] = reduceColumn(whole.from(j, j), 2 * k);
            }
            Deferred rest = whole.from(step.to(), step.to());
            int terms = 2 * step.width();
            LowerUpdate.add(
                    -1, rest.left().cols(0, terms), rest.right().cols(0, terms).t(), rest.a());
        }
    }

    /** T. Collective. */
    Band band() {
        return Band.lower(a);
    }

    /** Turns the vectors of T into those of A in place. Collective. */
    Eigenpairs transformBack(Eigenpairs pairs) {
        return a.world().measure("back-transform", 2 * Math.pow((double) a.cols(), 3), () -> {
            if (tau.length > 0) {
                new Reflectors(a.rowsFrom(1), tau).apply(pairs.vectors().rowsFrom(1));
            }
            return pairs;
        });
    }

    /** Reflecting from both sides takes A to A − v wᵀ − w vᵀ, where y = τ A v and w = y − (τ yᵀv / 2) v. */
    private double reduceColumn(Deferred corner, int terms) {
        move.recycle();
        corner.settleFirstColumn(terms);
        double scalar = corner.from(1, 0).reflectFirstColumn(terms, move);

        Deferred rest = corner.from(1, 1);
        Tile v = rest.leftTerm(terms);
        Tile w = rest.leftTerm(terms + 1);
        Tile vByColumns = rest.rightTerm(terms + 1);
        transpose(rest.a(), v, vByColumns);
        multiply(rest, terms, v, vByColumns, w);
        double shift = scalar / 2 * a.down().allreduce(Kernels.dot(w, v), Op.SUM);
        w.update(v, (y, x) -> scalar * (y - shift * x));
        transpose(rest.a(), w, rest.rightTerm(terms));
        return scalar;
    }

    /** y ← (A − L Rᵀ) v. Each strip of A's lower triangle also serves as its mirror image. */
    private void multiply(Deferred rest, int terms, Tile v, Tile vByColumns, Tile y) {
        Tile local = rest.a().local();
        Tile mirrored = move.scratch(local.cols(), 1).fill(0);
        y.fill(0);
        forEachStrip(rest.a(), (top, below, left, right) -> {
            Tile x = vByColumns.rows(left, right);
            if (top < below) {
                SpectralKernels.addSymmetricProduct(local.part(top, below, left, right), x, y.rows(top, below));
            }
            Tile strip = local.part(below, local.rows(), left, right);
            product.add(strip, x, y.rows(below, local.rows()), v.rows(below, local.rows()), mirrored.rows(left, right));
        });
        rest.subtractTerms(terms, v, mirrored, move);
        a.down().allreduce(mirrored.slice(), Op.SUM);
        forEachStrip(
                rest.a(), (top, below, left, _) -> y.rows(top, below).add(mirrored.rows(left, left + below - top)));
        a.across().allreduce(y.slice(), Op.SUM);
    }

    /** Deals out by A's columns a vector that is dealt by its rows. The owner of each diagonal block has that stretch. */
    private static void transpose(View square, Tile byRows, Tile byColumns) {
        byColumns.fill(0);
        forEachStrip(
                square,
                (top, below, left, _) ->
                        byColumns.rows(left, left + below - top).copyFrom(byRows.rows(top, below)));
        square.down().allreduce(byColumns.slice(), Op.SUM);
    }

    private interface StripAction {
        /** The local rows of a strip's diagonal block, which are none if another rank holds it, and its local columns. */
        void accept(int top, int below, int left, int right);
    }

    /** Visits this rank's blocks of columns. */
    private static void forEachStrip(View square, StripAction action) {
        for (int left = 0; left < square.local().cols(); ) {
            long from = square.colAxis().global(left);
            long to = square.colAxis().blockEnd(from);
            int right = left + (int) (to - from);
            action.accept(square.rowAxis().local(from), square.rowAxis().local(to), left, right);
            left = right;
        }
    }
}
