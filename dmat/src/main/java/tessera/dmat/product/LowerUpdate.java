package tessera.dmat.product;

import tessera.dmat.local.Kernels;
import tessera.dmat.view.View;

/** A product of spread panels that is wanted only on and below the diagonal, at half the arithmetic. */
public final class LowerUpdate {
    /** A strip this narrow is updated whole. */
    private static final int STRIP = 32;

    private LowerUpdate() {}

    /**
     * C ← C + α L R on and below the diagonal; entries just above it change too. L has C's rows and R has C's columns,
     * so nothing moves.
     */
    public static void add(double alpha, View left, View right, View c) {
        if (c.local().isEmpty()) {
            return;
        }
        if (c.cols() <= STRIP) {
            Kernels.multiply(alpha, left.local(), right.local(), 1, c.local());
            return;
        }
        // Halving keeps most of the work in a few large rectangles, where BLAS is fastest.
        long half = Math.ceilDiv(c.cols(), 2 * STRIP) * STRIP;
        View below = c.part(half, c.rows(), 0, half);
        add(alpha, left.rows(0, half), right.cols(0, half), c.part(0, half, 0, half));
        Kernels.multiply(alpha, left.rowsFrom(half).local(), right.cols(0, half).local(), 1, below.local());
        add(alpha, left.rowsFrom(half), right.colsFrom(half), c.rowsFrom(half).colsFrom(half));
    }
}
