package tessera.dmat.spectral;

import java.util.Arrays;
import tessera.dmat.factor.BlockedQr;
import tessera.dmat.factor.Reflectors;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * The thin A = U diag(σ) Vᵀ of a finite A. The values descend, and have the same bits on every rank. There may be
 * vectors for only the first of them.
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record SingularTriplets(View u, double[] values, View v) {
    /** From this ratio of rows to columns on, it is faster to reduce the R of A = Q R than A itself (Chan, 1982). */
    private static final double QR_FIRST = 1.6;

    /** A singular value below this share of the largest is rounding error, and does not tie the sign of u to that of v. */
    private static final double NOISE = 0x1p-50;

    /** Collective. */
    public static SingularTriplets of(Grid grid, View a) {
        return of(grid, a, (int) Math.min(a.rows(), a.cols()));
    }

    /** All the values, and the first {@code count} vectors. Collective. */
    public static SingularTriplets of(Grid grid, View a, int count) {
        SingularTriplets triplets =
                a.rows() < a.cols() ? upright(grid, a.t(), count).t() : upright(grid, a, count);
        return triplets.withSigns();
    }

    /**
     * The singular values alone. A tall or wide matrix that is distributed by whole rows or columns is not copied.
     * Collective.
     */
    public static double[] valuesOf(Grid grid, View a) {
        if (a.rows() < a.cols()) {
            return valuesOf(grid, a.t());
        }
        SafeScaling scaling = SafeScaling.of(a);
        View compact;
        if (grid.isTall(a.rows(), a.cols())) {
            compact = TallRows.of(grid, a).triangle(scaling::apply);
        } else if (a.rows() >= QR_FIRST * a.cols()) {
            View factors = scaling.apply(a.copy(BlockedQr.layoutFor(grid, a)));
            BlockedQr.factor(grid, factors);
            compact = factors.rows(0, a.cols()).keep(Triangle.UPPER);
        } else {
            return scaling.undo(valuesOfCopy(grid, scaling.apply(DelayedUpdate.workingCopy(grid, a, 0))));
        }
        return scaling.undo(valuesOfCopy(grid, DelayedUpdate.workingCopy(grid, compact, 0)));
    }

    private static double[] valuesOfCopy(Grid grid, View copy) {
        return Bisection.singularValues(grid, new Bidiagonalization(copy, 0).band());
    }

    /** For at least as many rows as columns. */
    private static SingularTriplets upright(Grid grid, View a, int count) {
        SafeScaling scaling = SafeScaling.of(a);
        SingularTriplets scaled = a.rows() < QR_FIRST * a.cols()
                ? ofCopy(grid, scaling.apply(DelayedUpdate.workingCopy(grid, a, count)), count)
                : throughQr(grid, scaling.apply(a.copy(qrLayout(grid, a))), count);
        return new SingularTriplets(scaled.u, scaling.undo(scaled.values), scaled.v);
    }

    /** Overwrites A. */
    private static SingularTriplets throughQr(Grid grid, View a, int count) {
        Reflectors q = BlockedQr.factor(grid, a);
        SingularTriplets ofR = ofCopy(
                grid,
                DelayedUpdate.workingCopy(grid, a.rows(0, a.cols()), count).keep(Triangle.UPPER),
                count);
        View u = padded(ofR.u, Layouts.alignedWith(grid, a, a.rows(), count));
        q.apply(u);
        return new SingularTriplets(u, ofR.values, ofR.v);
    }

    /** Reduces a working copy to bidiagonal form, solves that, and transforms the vectors back. */
    private static SingularTriplets ofCopy(Grid grid, View a, int count) {
        var reduced = new Bidiagonalization(a, count);
        SingularTriplets triplets = BidiagonalSvd.of(grid, reduced.band(), count);
        // One side at a time, so that its first copy is freed before the other's second is made.
        triplets = triplets.withU(padded(triplets.u, grid.layout(a.rows(), count)));
        triplets = triplets.t()
                .withU(triplets.v.copy(grid.layout(a.cols(), count)))
                .t();
        return reduced.transformBack(triplets);
    }

    /** The layout in which to factor A by QR: by whole rows if it is tall, on one rank if they fit in a block. */
    static Layout qrLayout(Grid grid, View a) {
        if (!grid.isTall(a.rows(), a.cols())) {
            return BlockedQr.layoutFor(grid, a);
        }
        return !a.isEmpty() && a.rows() * a.cols() <= Math.pow(Math.min(grid.blockSize(), OneBlockSpectra.LARGEST), 2)
                ? Layouts.wholeRows(Axis.blockCyclic(grid.everyone(), a.rows(), (int) a.rows()), a.cols())
                : TallRows.layout(grid, a);
    }

    /** A copy with rows of zeros below it. */
    private static View padded(View top, Layout layout) {
        View whole = View.zeros(layout);
        whole.rows(0, top.rows()).copyFrom(top);
        return whole;
    }

    /** Those of Aᵀ. */
    SingularTriplets t() {
        return new SingularTriplets(/* u= */ v, values, /* v= */ u);
    }

    /** Without the values that have no vectors. */
    public SingularTriplets truncated() {
        return new SingularTriplets(u, Arrays.copyOf(values, (int) v.cols()), v);
    }

    SingularTriplets withU(View other) {
        return new SingularTriplets(other, values, v);
    }

    /** Gives each v the sign of the rule, in place, and each u the sign that follows from it. Collective. */
    SingularTriplets withSigns() {
        double[] signs = Signs.of(v);
        Signs.apply(signs, v);
        int tied = (int) Arrays.stream(values, 0, signs.length)
                .filter(x -> x > NOISE * values[0])
                .count();
        System.arraycopy(Signs.of(u.colsFrom(tied)), 0, signs, tied, signs.length - tied);
        Signs.apply(signs, u);
        return this;
    }
}
