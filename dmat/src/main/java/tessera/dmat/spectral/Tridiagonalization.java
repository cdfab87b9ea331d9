package tessera.dmat.spectral;

import static tessera.dmat.kernel.SpectralKernels.addTimesSquare;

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
 * A = Q T Qᵀ for a symmetric A, with T tridiagonal, at 4n³/3 operations. Householder reflections reduce A to a band,
 * with a few collectives for each step of its width, and a {@link BulgeChase} reduces that.
 */
final class Tridiagonalization {
    private final View a;
    private final int b;
    private final double[] tau;
    private final TwoWayProduct product;
    private final BulgeChase chase;

    /**
     * Overwrites a {@link DelayedUpdate#workingCopy} for so many vectors. The result depends on its lower triangle
     * alone. Collective.
     */
    Tridiagonalization(View a, int vectors) {
        this.a = a;
        b = OneBlockSpectra.suits(a) ? 1 : DelayedUpdate.bandwidth(a, vectors);
        product = b == 1 ? TwoWayProduct.fastest(a.world().resources().threads()) : TwoWayProduct.TWO_PASSES;
        tau = new double[(int) Math.max(0, a.cols() - b)];
        View band = a.world().measure("tridiagonalize", 4 * Math.pow((double) a.cols(), 3) / 3, this::reduceToBand);
        chase = BulgeChase.of(band, new BulgeChase.Problem(b, /* symmetric= */ true, vectors > 0));
    }

    /** T. */
    Band band() {
        return chase.band();
    }

    /** Turns vectors of T into those of A in place. Collective. */
    Eigenpairs transformBack(Eigenpairs pairs) {
        return a.world().measure("back-transform", 2.0 * a.cols() * a.cols() * pairs.values().length, () -> {
            chase.left().apply(pairs.vectors());
            if (tau.length > 0) {
                new Reflectors(a.rowsFrom(b), tau).apply(pairs.vectors().rowsFrom(b));
            }
            return pairs;
        });
    }

    private View reduceToBand() {
        if (OneBlockSpectra.suits(a)) {
            System.arraycopy(
                    a.world().decideOnRoot(() -> SpectralKernels.tridiagonalize(a.local())), 0, tau, 0, tau.length);
            return a;
        }
        var move = new Mover();
        DelayedUpdate whole = DelayedUpdate.of(a, b);
        for (PanelRange step : PanelRange.over(tau.length, DelayedUpdate.width(a, b))) {
            int done = 0;
            for (; done < step.width(); done += b) {
                int j = (int) step.from() + done;
                DelayedUpdate.keepScalars(reduceColumns(whole.from(j, j), 2 * done, move), tau, j);
            }
            DelayedUpdate rest = whole.from(step.from() + done, step.from() + done);
            LowerUpdate.add(
                    -1,
                    rest.left().cols(0, 2L * done),
                    rest.right().cols(0, 2L * done).t(),
                    rest.a());
        }
        return a;
    }

    /** Reflecting from both sides takes A to A − V Wᵀ − W Vᵀ, where Y = A V T and W = Y − V Tᵀ Vᵀ Y / 2. Returns T. */
    private Tile reduceColumns(DelayedUpdate corner, int terms, Mover move) {
        move.recycle();
        corner.updateFirstColumns(b, terms);
        Tile t = corner.from(b, 0).reflectFirstColumns(b, terms, move);

        DelayedUpdate rest = corner.from(b, b);
        Tile v = rest.leftTerms(terms, b);
        Tile w = rest.leftTerms(terms + b, b);
        Tile vByColumns = rest.rightTerms(terms + b, b);
        List<Strip> strips = Strip.of(rest.a());
        transpose(strips, v, vByColumns, move);
        addTimesSquare(1, multiply(rest, strips, terms, move), t, w.fill(0));
        Tile inner = move.scratch(b, b);
        Kernels.multiply(1, v.t(), w, 0, inner);
        a.down().allreduce(inner.slice(), Op.SUM);
        addTimesSquare(-0.5, v, addTimesSquare(1, t.t(), inner, Tile.zeros(b, b)), w);
        transpose(strips, w, rest.rightTerms(terms, b), move);
        return t;
    }

    /** (A − L Rᵀ) V for the newest V. Each strip of A's lower triangle also serves as its mirror image. */
    private Tile multiply(DelayedUpdate rest, List<Strip> strips, int terms, Mover move) {
        Tile local = rest.a().local();
        Tile y = move.scratch(local.rows(), b).fill(0);
        Tile mirrored = move.scratch(local.cols(), b).fill(0);
        new Product(local, rest.leftTerms(terms, b), rest.rightTerms(terms + b, b), y, mirrored)
                .add(product, strips, local.rows());
        rest.subtractTerms(terms, rest.leftTerms(terms, b), mirrored, move);
        a.down().allreduce(mirrored.slice(), Op.SUM);
        for (Strip strip : strips) {
            strip.diagonalRows(y).add(strip.diagonalColumns(mirrored));
        }
        a.across().allreduce(y.slice(), Op.SUM);
        return y;
    }

    /** Distributes by A's columns what is distributed by its rows. The owner of each diagonal block has that range. */
    private void transpose(List<Strip> strips, Tile byRows, Tile byColumns, Mover move) {
        Tile sum = move.scratch(byColumns.rows(), b).fill(0);
        for (Strip strip : strips) {
            strip.diagonalColumns(sum).copyFrom(strip.diagonalRows(byRows));
        }
        a.down().allreduce(sum.slice(), Op.SUM);
        byColumns.copyFrom(sum);
    }

    /** A rank's share of a lower triangle times V, in {@code y}, and of its mirror image times V, in {@code mirrored}. */
    private record Product(Tile lower, Tile v, Tile vByColumns, Tile y, Tile mirrored) {
        /** Adds some strips, down to a row. For a block V, halving keeps most of the work in a few large rectangles. */
        void add(TwoWayProduct kernel, List<Strip> strips, int bottom) {
            if (v.cols() > 1 && strips.size() > 1) {
                int half = strips.size() / 2;
                Strip middle = strips.get(half);
                add(kernel, strips.subList(0, half), middle.top);
                addRectangle(kernel, middle.top, bottom, strips.getFirst().left, middle.left);
                add(kernel, strips.subList(half, strips.size()), bottom);
                return;
            }
            for (Strip strip : strips) {
                SpectralKernels.addSymmetricProduct(
                        lower.part(strip.top, strip.below, strip.left, strip.right),
                        vByColumns.rows(strip.left, strip.right),
                        strip.diagonalRows(y));
                addRectangle(kernel, strip.below, bottom, strip.left, strip.right);
            }
        }

        private void addRectangle(TwoWayProduct kernel, int top, int bottom, int left, int right) {
            kernel.add(
                    lower.part(top, bottom, left, right),
                    vByColumns.rows(left, right),
                    y.rows(top, bottom),
                    v.rows(top, bottom),
                    mirrored.rows(left, right));
        }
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

        Tile diagonalColumns(Tile byColumns) {
            return byColumns.rows(left, left + below - top);
        }
    }
}
