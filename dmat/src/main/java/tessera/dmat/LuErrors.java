package tessera.dmat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import tessera.dmat.entry.Norms;
import tessera.dmat.factor.BlockedLu;
import tessera.dmat.factor.NormEstimate;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Layout;

/**
 * What rounding can have done to the factors of a square matrix. They are exact for a matrix that differs from it by a
 * small multiple of ε |L| |U| (Higham, Accuracy and Stability of Numerical Algorithms, chapter 9). All methods are
 * collective.
 */
final class LuErrors {
    /** Up to this {@link #bestCondition}, rounding errors are far too small to hide a singular matrix. */
    static final double SAFE_CONDITION = 1e12;

    /** Growth is about √n in practice. Up to this multiple of n, the residual of a solution stays of the order n ε. */
    private static final int TOLERATED_GROWTH = 16;

    private static final int POWER_STEPS = 4;

    private final View factors;
    private final Layout vector;
    private final double[] columnSizes;

    /** @param columnSizes the sum of magnitudes in each column of the matrix that was factored */
    LuErrors(DdMatrix factors, double[] columnSizes) {
        this.factors = factors.view();
        this.vector = factors.grid.layout(columnSizes.length, 1);
        this.columnSizes = columnSizes;
    }

    /** Whether U has outgrown the matrix so far that solving with it loses digits. Wilkinson's matrix grows by 2ⁿ⁻¹. */
    boolean hasGrown() {
        boolean modest = true;
        for (int j = 0; j < factors.local().cols(); j++) {
            int col = (int) factors.colAxis().global(j);
            Tile u = factors.local().part(0, factors.rowAxis().local(col + 1L), j, j + 1);
            double limit = columnSizes[col] * columnSizes.length * TOLERATED_GROWTH;
            // The sum is quicker to find than the largest entry, and nearly always settles it.
            modest &= Kernels.absoluteSum(u) <= limit || Math.abs(u.get(Kernels.indexOfLargest(u), 0)) <= limit;
        }
        return !factors.world().all(modest);
    }

    /**
     * The condition number under the best scaling of rows and columns, which is the spectral radius of
     * |(L U)⁻¹| |L| |U| (Bauer, 1963). Any positive vector bounds it from above, and the power method improves the
     * vector until the bound is safe or the steps run out. It is infinite if the vector overflows.
     */
    double bestCondition() {
        var random = new SplittableRandom(0);
        double[] d = Arrays.stream(columnSizes).map(size -> 1 / size).toArray();
        for (int step = 1; ; step++) {
            double[] g = magnitudesTimes(Triangle.UNIT_LOWER, magnitudesTimes(Triangle.UPPER, d));
            double[] reciprocals = Arrays.stream(d).map(x -> 1 / x).toArray();
            double bound = NormEstimate.scaled(
                    g,
                    reciprocals,
                    vector,
                    x -> BlockedLu.solveTransposed(factors, x),
                    x -> BlockedLu.solve(factors, x));
            if (bound <= SAFE_CONDITION || step == POWER_STEPS) {
                return bound;
            }
            // Random signs stand in for the magnitudes of the inverse, which are not at hand.
            Arrays.setAll(g, i -> g[i] * random.nextGaussian());
            View y = View.zeros(vector).fill((i, _) -> g[(int) i]);
            BlockedLu.solve(factors, y);
            Tile.column(d).update(y.gather(), (old, next) -> Math.max(old, Math.abs(next)));
        }
    }

    /** Whether a pivot is what was left when far larger terms cancelled. */
    boolean hasCancelledPivot() {
        View products = factors.t().copy(factors.layout()).keep(Triangle.UNIT_UPPER);
        products.local().update(factors.local(), (l, u) -> l * u);
        double[] terms = Norms.absoluteColumnSums(products);
        double[] pivots = Replicated.diagonal(factors);
        return IntStream.range(0, pivots.length).anyMatch(j -> Math.abs(pivots[j]) < 0x1p-26 * terms[j]);
    }

    /** |L| x or |U| x. */
    private double[] magnitudesTimes(Triangle part, double[] x) {
        Tile local = factors.local();
        double[] sums = new double[local.rows()];
        for (int j = 0; j < local.cols(); j++) {
            int col = (int) factors.colAxis().global(j);
            int belowDiagonal = factors.rowAxis().local(col + 1L);
            int end = part.isLower() ? sums.length : belowDiagonal;
            for (int i = part.isLower() ? belowDiagonal : 0; i < end; i++) {
                sums[i] += Math.abs(local.get(i, j)) * x[col];
            }
        }
        double[] product = Replicated.sumOfRowShares(factors, sums);
        return part.isUnit() ? Tile.column(product).add(Tile.column(x)).array() : product;
    }
}
