package tessera.dmat.entry;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tessera.comm.Located;
import tessera.comm.Op;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.TwoWayProduct;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;

/** Compares a square matrix with its transpose. */
public final class Symmetry {
    /** Up to this relative difference between aᵢⱼ and aⱼᵢ, half the digits, rounding is taken for the cause. */
    public static final double TOLERANCE = 0x1p-26;

    /** Up to this one it is too, if the entries show that larger terms cancelled in them. */
    private static final double AFTER_CANCELLATION = 1e-4;

    /** The rounding errors of those terms are up to so many units in their last place, and on average. */
    private static final double MOST_ULPS = 1024;

    private static final double MEAN_ULPS = 64;

    /** By chance, one of two rounded entries ends in ten more zero bits than the other about once in 1000 times. */
    private static final double UNLIKE_GRAINS = 0x1p10;

    /** Multiples of this, such as whole numbers, are exact data and not what cancellation left. */
    private static final double EXACT_GRAIN = 0x1p-8;

    /** At a smaller tolerance, the probe's own rounding errors would decide. */
    private static final double FINEST_PROBE = 1e-10;

    private static final int WIDEST_PANEL = 128;

    /** So many columns stay in cache from one product to the next. */
    private static final int CACHED_STRIP = 8;

    private Symmetry() {}

    /**
     * Empty if rounding explains how a finite A differs from its transpose, and otherwise a clause that says where it
     * differs most, and by how much. A difference counts relative to the largest of the two entries, √|aᵢᵢ aⱼⱼ| and 10⁻⁴
     * of the geometric mean of the sums of magnitudes in columns i and j. Collective.
     */
    public static Optional<String> fault(View a) {
        return passesProbe(a) ? Optional.empty() : new Differences(a, sizesWithSums(a), TOLERANCE).fault();
    }

    /**
     * Like {@link #fault} but without the sums, so that no large column hides a difference between small entries. Cholesky
     * resolves each entry to the scale of its diagonal, and would solve another system. Collective.
     */
    public static Optional<String> faultBesideDiagonal(View a) {
        return new Differences(a, Replicated.diagonal(a), TOLERANCE).fault();
    }

    /** Whether no relative difference, in the sense of {@link #fault}, is above a tolerance. Collective. */
    public static boolean holds(View a, double tolerance) {
        return (tolerance >= FINEST_PROBE && passesProbe(a, tolerance))
                || new Differences(a, sizesWithSums(a), tolerance).worst.value() <= tolerance;
    }

    /** Applies a test for finite matrices to any: a NaN or an infinity passes if its mirror image is the same. Collective. */
    public static boolean holdsWithNonFinite(View a, Predicate<View> test) {
        if (Norms.isFinite(a)) {
            return test.test(a);
        }
        if (!Elementwise.noneDiffer(
                a, a.t(), (x, y) -> Double.compare(x, y) == 0 || (Double.isFinite(x) && Double.isFinite(y)) ? 0 : 1)) {
            return false;
        }
        View finite = a.copy();
        finite.local().update(x -> Double.isFinite(x) ? x : 0);
        return test.test(finite);
    }

    /** Whether A equals its transpose. It stops at the first panel that does not. Collective. */
    public static boolean isExact(View a) {
        var move = new Mover();
        return steps(a).stream().allMatch(step -> {
            Tile lower = step.colsOf(a).rowsFrom(step.from()).local();
            Tile differences = mirrorImage(a, step, move).add(-1, lower).t();
            return a.world()
                    .all(IntStream.range(0, differences.cols())
                            .allMatch(i -> Kernels.absoluteSum(differences.col(i)) == 0));
        });
    }

    /** (A + Aᵀ)/2, exactly symmetric and free of overflow. Entries that equal their mirror images stay. Collective. */
    public static View average(View a) {
        View mean = a.t().copy(a.layout());
        mean.local().update(a.local(), (x, y) -> x == y ? y : x / 2 + y / 2);
        return mean;
    }

    /**
     * Freivalds's test, which moves only vectors: with A scaled to a unit diagonal, is A x = Aᵀ x to the tolerance for
     * a random x? A difference d escapes it with a chance of about tolerance / d, and a NaN or an infinity never.
     * Collective.
     */
    public static boolean passesProbe(View a) {
        return passesProbe(a, TOLERANCE);
    }

    private static boolean passesProbe(View a, double tolerance) {
        double[] diagonal = Replicated.diagonal(a);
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

    private static double[] sizesWithSums(View a) {
        double[] sizes = Replicated.diagonal(a);
        double[] sums = Norms.absoluteColumnSums(a);
        Arrays.setAll(sizes, j -> Math.max(Math.abs(sizes[j]), 1e-4 * Math.min(sums[j], Double.MAX_VALUE)));
        return sizes;
    }

    private static List<PanelRange> steps(View a) {
        return PanelRange.over(a.cols(), PanelRange.widthInPlace(a, a.cols(), WIDEST_PANEL));
    }

    /** A copy of the entries that mirror this rank's part of a panel of columns, from the diagonal down. */
    private static Tile mirrorImage(View a, PanelRange step, Mover move) {
        move.recycle();
        View lower = step.colsOf(a).rowsFrom(step.from());
        return move.copy(step.rowsOf(a).colsFrom(step.from()).t(), lower.rowAxis(), lower.colAxis())
                .local();
    }

    /**
     * The differences that are above a tolerance. Rounding errors are relative to the terms that made an entry, which may
     * be far larger than it is, as in a posterior covariance. Such an entry betrays them: it is a multiple of their last
     * place, its <em>grain</em>. So is its mirror image, whereas a round number beside a changed one has a grain of its own.
     */
    private static final class Differences {
        private final View a;

        /** The largest relative difference, and the index of its entry, row by row. */
        private Located worst = new Located(0, 0);

        private double largest;
        private double coarsestGrain;

        /** The sum of the differences, less what their grains explain. */
        private double excess;

        Differences(View a, double[] sizes, double tolerance) {
            this.a = a;
            double[] scales =
                    Arrays.stream(sizes).map(size -> Math.sqrt(Math.abs(size))).toArray();
            double[] rowScales = Replicated.localPart(a.rowAxis(), scales);
            double[] colScales = Replicated.localPart(a.colAxis(), scales);
            var move = new Mover();
            for (PanelRange step : steps(a)) {
                Tile image = mirrorImage(a, step, move);
                int top = a.rowAxis().local(step.from());
                int left = a.colAxis().local(step.from());
                for (int i = top; i < top + image.rows(); i++) {
                    for (int j = left; j < left + image.cols(); j++) {
                        double x = a.local().get(i, j);
                        double y = image.get(i - top, j - left);
                        double scale = Math.max(Math.max(Math.abs(x), Math.abs(y)), rowScales[i] * colScales[j]);
                        if (Math.abs(x - y) > tolerance * scale) {
                            add(i, j, x, y, Math.abs(x - y) / scale);
                        }
                    }
                }
            }
            worst = a.world().maxLocation(worst.value(), worst.index());
            largest = a.world().allreduce(largest, Op.MAX);
            coarsestGrain = a.world().allreduce(coarsestGrain, Op.MAX);
            excess = a.world().allreduce(excess, Op.SUM);
        }

        private void add(int i, int j, double x, double y, double relative) {
            if (relative > worst.value()) {
                worst = new Located(
                        relative, a.rowAxis().global(i) * a.cols() + a.colAxis().global(j));
            }
            largest = Math.max(largest, Math.abs(x - y));
            double finer = Math.min(grain(x), grain(y));
            boolean rounded = finer < EXACT_GRAIN && Math.max(grain(x), grain(y)) < UNLIKE_GRAINS * finer;
            double grain = rounded ? finer : 0;
            coarsestGrain = Math.max(coarsestGrain, grain);
            excess += Math.abs(x - y) - MEAN_ULPS * grain;
        }

        /** The value of the lowest bit that is set. */
        private static double grain(double x) {
            return x == 0
                    ? Double.MAX_VALUE
                    : Math.ulp(x) * Long.lowestOneBit(Double.doubleToRawLongBits(x) | 1L << 52);
        }

        Optional<String> fault() {
            if (worst.value() <= AFTER_CANCELLATION && largest <= MOST_ULPS * coarsestGrain && excess <= 0) {
                return Optional.empty();
            }
            long i = Math.min(worst.index() / a.cols(), worst.index() % a.cols());
            long j = Math.max(worst.index() / a.cols(), worst.index() % a.cols());
            return Optional.of(String.format(
                    Locale.ROOT,
                    "its entries (%d, %d) and (%2$d, %1$d), from 0, differ by %.1e, a relative difference of %.1e",
                    i,
                    j,
                    Math.abs(a.get(i, j) - a.get(j, i)),
                    worst.value()));
        }
    }
}
