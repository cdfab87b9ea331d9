package tessera.dmat.factor;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import tessera.dmat.entry.Norms;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;

/**
 * What rounding can have done to the factors of a square matrix. They are exact for a matrix that differs from it by a
 * small multiple of ε |L| |U| (Higham, Accuracy and Stability of Numerical Algorithms, chapter 9). All methods are
 * collective.
 */
public final class LuErrors {
    /** Up to this {@link #bestCondition}, rounding errors are far too small to hide a singular matrix. */
    public static final double SAFE_CONDITION = 1e12;

    /** Growth is about √n in practice. Up to this multiple of n, the residual of a solution stays of the order n ε. */
    private static final int TOLERATED_GROWTH = 16;

    private static final int POWER_STEPS = 4;

    private final Grid grid;
    private final View factors;
    private final Inverse inverse;
    private final double[] columnSizes;

    /** @param columnSizes the sum of magnitudes in each column of the matrix that was factored */
    public LuErrors(Grid grid, LuFactors lu, double[] columnSizes) {
        this.grid = grid;
        this.factors = lu.entries();
        this.inverse = lu.unpermuted();
        this.columnSizes = columnSizes;
    }

    /** Whether U has outgrown the matrix so far that solving with it loses digits. Wilkinson's matrix grows by 2ⁿ⁻¹. */
    public boolean hasGrown() {
        boolean modest = true;
        for (int j = 0; j < factors.local().cols(); j++) {
            int col = (int) factors.colAxis().global(j);
            Tile u = factors.local().part(0, factors.rowAxis().local(col + 1L), j, j + 1);
            double limit = columnSizes[col] * columnSizes.length * TOLERATED_GROWTH;
            // The sum is quicker to find than the largest entry, and nearly always settles it.
            modest &= Kernels.absoluteSum(u) <= limit || Math.abs(u.get(Kernels.indexOfLargest(u), 0)) <= limit;
        }
        return !Replicated.all(factors, modest);
    }

    /**
     * The condition number under the best scaling of rows and columns, which is the spectral radius of
     * |(L U)⁻¹| |L| |U| (Bauer, 1963). Any positive vector bounds it from above, and the power method improves the
     * vector until the bound is safe or the steps run out. It is infinite if the vector overflows.
     */
    public double bestCondition() {
        var random = new SplittableRandom(0);
        double[] d = Arrays.stream(columnSizes).map(size -> 1 / size).toArray();
        for (int step = 1; ; step++) {
            double[] g = magnitudesTimes(Triangle.UNIT_LOWER, magnitudesTimes(Triangle.UPPER, d));
            double[] reciprocals = Arrays.stream(d).map(x -> 1 / x).toArray();
            double bound = NormEstimate.scaled(grid, g, inverse.t(), reciprocals);
            if (bound <= SAFE_CONDITION || step == POWER_STEPS) {
                return bound;
            }
            // |(L U)⁻¹| g cannot be computed from the factors. With random signs in g, (L U)⁻¹ g has entries of like
            // size.
            Arrays.setAll(g, i -> g[i] * random.nextGaussian());
            View y = View.zeros(grid.layout(g.length, 1)).fill((i, _) -> g[(int) i]);
            inverse.apply(y);
            Tile.column(d).update(y.gather(), (old, next) -> Math.max(old, Math.abs(next)));
        }
    }

    /** Whether a pivot is what was left when far larger terms cancelled, or has lost digits to underflow. */
    public boolean hasInaccuratePivot() {
        View products = factors.t().copy(factors.layout()).keep(Triangle.UNIT_UPPER);
        products.local().update(factors.local(), (l, u) -> l * u);
        double[] terms = Norms.absoluteColumnSums(products);
        double[] pivots = Replicated.diagonal(factors);
        return IntStream.range(0, pivots.length)
                .anyMatch(j -> Math.abs(pivots[j]) < Math.max(0x1p-26 * terms[j], Double.MIN_NORMAL));
    }

    /** |L| x or |U| x. */
    private double[] magnitudesTimes(Triangle part, double[] x) {
        Axis rows = factors.rowAxis();
        double[] product = Norms.absoluteProduct(
                factors,
                x,
                col -> part.isLower() ? rows.local(col + 1) : 0,
                col -> part.isLower() ? rows.localLength() : rows.local(col + 1));
        return part.isUnit() ? Tile.column(product).add(Tile.column(x)).array() : product;
    }
}
