package tessera.dmat.spectral;

import java.util.ArrayList;
import java.util.List;
import tessera.comm.Op;
import tessera.dmat.factor.Reflectors;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.SpectralKernels;
import tessera.dmat.kernel.TwoWayProduct;
import tessera.dmat.local.Tile;
import tessera.dmat.product.LowerUpdate;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;

/**
 * A = Q T Qᵀ for a symmetric A, with T tridiagonal, by blocked Householder reflections: 4n³/3 operations, half of them
 * in products with vectors. Each column costs a few collectives of n/√P entries within grid rows and columns.
 */
final class Tridiagonalization {
    private final View a;
    private final double[] tau;
    private final TwoWayProduct product;
    private final Mover move = new Mover();

    /**
     * Overwrites the lower triangle of a {@link DelayedUpdate#workingCopy}, on which alone the result depends.
     * Collective.
     */
    static Tridiagonalization of(View a) {
        return a.world()
                .measure("tridiagonalize", 4 * Math.pow((double) a.cols(), 3) / 3, () -> new Tridiagonalization(a));
    }

    private Tridiagonalization(View a) {
        this.a = a;
        product = TwoWayProduct.fastest(a.world().resources().threads());
        tau = new double[(int) Math.max(0, a.cols() - 1)];
        DelayedUpdate whole = DelayedUpdate.of(a);
        for (PanelRange step : PanelRange.over(tau.length, DelayedUpdate.width(a))) {
            for (int k = 0; k < step.width(); k++) {
                int j = (int) step.from() + k;
                tau[j] = reduceColumn(whole.from(j, j), 2 * k);
            }
            DelayedUpdate rest = whole.from(step.to(), step.to());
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
    private double reduceColumn(DelayedUpdate corner, int terms) {
        move.recycle();
        corner.updateFirstColumn(terms);
        double scalar = corner.from(1, 0).reflectFirstColumn(terms, move);

        DelayedUpdate rest = corner.from(1, 1);
        Tile v = rest.leftTerm(terms);
        Tile w = rest.leftTerm(terms + 1);
        Tile vByColumns = rest.rightTerm(terms + 1);
        List<Strip> strips = Strip.of(rest.a());
        transpose(strips, v, vByColumns);
        multiply(rest, strips, terms, v, vByColumns, w);
        double shift = scalar / 2 * a.down().allreduce(Kernels.dot(w, v), Op.SUM);
        transpose(strips, w.add(-shift, v).scale(scalar), rest.rightTerm(terms));
        return scalar;
    }

    /** y ← (A − L Rᵀ) v. Each strip of A's lower triangle also serves as its mirror image. */
    private void multiply(DelayedUpdate rest, List<Strip> strips, int terms, Tile v, Tile vByColumns, Tile y) {
        Tile local = rest.a().local();
        Tile mirrored = move.scratch(local.cols(), 1).fill(0);
        y.fill(0);
        for (Strip strip : strips) {
            Tile entries = local.cols(strip.left, strip.right);
            Tile x = strip.columns(vByColumns);
            SpectralKernels.addSymmetricProduct(strip.diagonalRows(entries), x, strip.diagonalRows(y));
            product.add(strip.lowerRows(entries), x, strip.lowerRows(y), strip.lowerRows(v), strip.columns(mirrored));
        }
        rest.subtractTerms(terms, v, mirrored, move);
        a.down().allreduce(mirrored.slice(), Op.SUM);
        for (Strip strip : strips) {
            strip.diagonalRows(y).add(strip.diagonalColumns(mirrored));
        }
        a.across().allreduce(y.slice(), Op.SUM);
    }

    /**
     * Distributes by A's columns a vector that is distributed by its rows. The owner of each diagonal block has that
     * range.
     */
    private void transpose(List<Strip> strips, Tile byRows, Tile byColumns) {
        byColumns.fill(0);
        for (Strip strip : strips) {
            strip.diagonalColumns(byColumns).copyFrom(strip.diagonalRows(byRows));
        }
        a.down().allreduce(byColumns.slice(), Op.SUM);
    }

    /**
     * One of this rank's blocks of columns, in local indices. Its diagonal block has the rows from {@code top} to
     * {@code below}, which are none if another rank holds it. The methods pick the matching entries of a vector.
     */
    private record Strip(int top, int below, int left, int right) {
        static List<Strip> of(View square) {
            List<Strip> strips = new ArrayList<>();
            for (int left = 0; left < square.local().cols(); left = strips.getLast().right) {
                long from = square.colAxis().global(left);
                long to = square.colAxis().blockEnd(from);
                strips.add(new Strip(
                        square.rowAxis().local(from), square.rowAxis().local(to), left, left + (int) (to - from)));
            }
            return strips;
        }

        Tile diagonalRows(Tile byRows) {
            return byRows.rows(top, below);
        }

        Tile lowerRows(Tile byRows) {
            return byRows.rows(below, byRows.rows());
        }

        Tile columns(Tile byColumns) {
            return byColumns.rows(left, right);
        }

        Tile diagonalColumns(Tile byColumns) {
            return byColumns.rows(left, left + below - top);
        }
    }
}
