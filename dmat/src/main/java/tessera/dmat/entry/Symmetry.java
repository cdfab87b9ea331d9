package tessera.dmat.entry;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import tessera.dmat.kernel.TwoWayProduct;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;

/** Compares a square matrix with its transpose. */
public final class Symmetry {
    /**
     * The default bound on the difference between aᵢⱼ and aⱼᵢ. It passes the rounding errors of products and of well
     * conditioned inverses.
     */
    public static final double TOLERANCE = 1e-10;

    private static final int WIDEST_PANEL = 128;

    /** So many columns stay in cache from one product to the next. */
    private static final int CACHED_STRIP = 8;

    private Symmetry() {}

    /**
     * Whether each |aᵢⱼ − aⱼᵢ| is at most the tolerance times the largest of |aᵢⱼ|, √|aᵢᵢ aⱼⱼ| and 10⁻⁴ of the
     * geometric mean of the sums of magnitudes in columns i and j. False if an entry is NaN. Collective.
     */
    public static boolean holds(View a, double tolerance) {
        double[] diagonal = Replicated.diagonal(a);
        if (tolerance >= TOLERANCE && passesProbe(a, diagonal, tolerance)) {
            return true;
        }
        double[] sums = Norms.absoluteColumnSums(a);
        double[] scales = new double[diagonal.length];
        Arrays.setAll(scales, j -> Math.max(Math.abs(diagonal[j]), 1e-4 * Math.min(sums[j], Double.MAX_VALUE)));
        return compare(a, scales, tolerance);
    }

    /** Like {@link #holds}, but a NaN or an infinity passes if its mirror image is the same. Collective. */
    public static boolean holdsWithNonFinite(View a, double tolerance) {
        if (Norms.isFinite(a)) {
            return holds(a, tolerance);
        }
        if (!Elementwise.noneDiffer(
                a, a.t(), (x, y) -> Double.compare(x, y) == 0 || (Double.isFinite(x) && Double.isFinite(y)) ? 0 : 1)) {
            return false;
        }
        View finite = a.copy();
        finite.local().update(x -> Double.isFinite(x) ? x : 0);
        return holds(finite, tolerance);
    }

    /**
     * Like {@link #holds} at the default tolerance but without the sums, so that no large column hides a difference
     * between small entries. Cholesky resolves each entry to the scale of its diagonal, and would solve another system.
     * False unless all entries are finite. Collective.
     */
    public static boolean holdsBesideDiagonal(View a) {
        double[] diagonal = Replicated.diagonal(a);
        return passesProbe(a, diagonal, TOLERANCE) || (Norms.isFinite(a) && compare(a, diagonal, TOLERANCE));
    }

    /**
     * Freivalds's test, which moves only vectors: with A scaled to a unit diagonal, is A x = Aᵀ x to the tolerance for
     * a random x? A difference d escapes it with a chance of about tolerance / d, and a NaN or an infinity never.
     */
    private static boolean passesProbe(View a, double[] diagonal, double tolerance) {
        var random = new SplittableRandom(diagonal.length);
        double[] x = new double[diagonal.length];
        Arrays.setAll(x, j -> random.nextDouble(1, 2) / Math.sqrt(Math.abs(diagonal[j])));
        View stored = a.local().isTransposed() ? a.t() : a;
        Tile local = stored.local();
        Tile byColumns = Tile.column(Replicated.localPart(stored.colAxis(), x));
        Tile byRows = Tile.column(Replicated.localPart(stored.rowAxis(), x));
        Tile product = Tile.zeros(local.rows(), 1);
        Tile mirrored = Tile.zeros(local.cols(), 1);
        for (int left = 0; left < local.cols(); left += CACHED_STRIP) {
            int right = Math.min(local.cols(), left + CACHED_STRIP);
            TwoWayProduct.TWO_PASSES.add(
                    local.cols(left, right), byColumns.rows(left, right), product, byRows, mirrored.rows(left, right));
        }
        double[] y = Replicated.sumOfRowShares(stored, product.array());
        double[] z = Replicated.sumOfRowShares(stored.t(), mirrored.array());
        return IntStream.range(0, x.length).allMatch(i -> Math.abs(y[i] - z[i]) * x[i] <= tolerance);
    }

    private static boolean compare(View a, double[] sizes, double tolerance) {
        double[] scales =
                Arrays.stream(sizes).map(size -> Math.sqrt(Math.abs(size))).toArray();
        double[] rowScales = Replicated.localPart(a.rowAxis(), scales);
        double[] colScales = Replicated.localPart(a.colAxis(), scales);
        var move = new Mover();
        boolean symmetric = true;
        for (PanelRange step : PanelRange.over(a.cols(), PanelRange.width(a, a.cols(), WIDEST_PANEL))) {
            move.recycle();
            View lower = step.colsOf(a).rowsFrom(step.from());
            Tile image = move.fetch(step.rowsOf(a).colsFrom(step.from()).t(), lower.rowAxis(), lower.colAxis())
                    .local();
            int top = a.rowAxis().local(step.from());
            int left = a.colAxis().local(step.from());
            for (int i = 0; i < image.rows(); i++) {
                for (int j = 0; j < image.cols(); j++) {
                    double x = lower.local().get(i, j);
                    double y = image.get(i, j);
                    symmetric &= x == y
                            || Math.abs(x - y)
                                    <= tolerance * Math.max(Math.abs(x), rowScales[top + i] * colScales[left + j]);
                }
            }
        }
        return a.world().all(symmetric);
    }
}
