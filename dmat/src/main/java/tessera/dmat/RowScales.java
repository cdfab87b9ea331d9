package tessera.dmat;

import java.util.Arrays;
import java.util.IntSummaryStatistics;
import tessera.dmat.entry.Norms;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Margins;
import tessera.dmat.view.Mover;
import tessera.dmat.view.RowSwaps;
import tessera.dmat.view.View;

/**
 * Powers of two that bring the rows of a square matrix to one size, at no rounding error. Without them, an equation
 * would win the pivot by its unit alone, and swamp the others.
 */
final class RowScales {
    /** Rows that differ by up to this power of two stay as they are, and get the pivots that LAPACK would choose. */
    private static final int TOLERATED_SPREAD = 20;

    /** Beyond this power of two, or its inverse, sums and quotients of entries are near the ends of the range. */
    private static final int EXTREME = 600;

    static final RowScales NONE = new RowScales(new double[0]);

    private final double[] factors;

    private RowScales(double[] factors) {
        this.factors = factors;
    }

    /** None, unless the matrix is square and needs them. Collective. */
    static RowScales of(View a) {
        if (a.rows() != a.cols()) {
            return NONE;
        }
        double[] sizes = Norms.largestInRows(a);
        IntSummaryStatistics powers = Arrays.stream(sizes)
                .filter(size -> size > 0)
                .mapToInt(Math::getExponent)
                .summaryStatistics();
        int least = powers.getMin();
        int most = powers.getMax();
        if (powers.getCount() == 0 || (most - least <= TOLERATED_SPREAD && least >= -EXTREME && most <= EXTREME)) {
            return NONE;
        }
        // Meeting in the middle leaves the most room for columns that differ in size too.
        int target = Math.clamp((least + most) / 2, -EXTREME, EXTREME);
        return new RowScales(Arrays.stream(sizes)
                .map(size -> Math.scalb(1.0, Math.clamp(target - Math.getExponent(size), -1022, 1022)))
                .toArray());
    }

    boolean isNone() {
        return factors.length == 0;
    }

    /** Scales the rows of a matrix in place, and returns it. */
    View apply(View a) {
        if (!isNone()) {
            a.local().scaleRows(Margins.localPart(a.rowAxis(), factors), 0);
        }
        return a;
    }

    /** The power of two by which a row is multiplied. */
    int power(long row) {
        return isNone() ? 0 : Math.getExponent(factors[(int) row]);
    }

    /** The power of two by which the determinant is multiplied. */
    long totalPower() {
        return Arrays.stream(factors).mapToLong(Math::getExponent).sum();
    }

    /** The scales of the rows once they are swapped. */
    RowScales after(RowSwaps swaps, View like) {
        if (isNone()) {
            return NONE;
        }
        double[] swapped = factors.clone();
        swaps.apply(View.replicated(Tile.column(swapped), like), new Mover());
        return new RowScales(swapped);
    }
}
