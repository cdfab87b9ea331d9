package tessera.dmat.product;

import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;

/**
 * C ← C + α L R on and below the diagonal alone, at half the arithmetic. L has the rows of C and R has its columns, so
 * nothing moves. C has at least as many rows as columns.
 */
public final class LowerUpdate {
    /** In a general product, a square on the diagonal that is this small is updated whole. */
    private static final int SMALL_SQUARE = 32;

    private final double alpha;
    private final Tile left;
    private final Tile right;
    private final View c;
    private final int square;
    private final boolean symmetric;

    private LowerUpdate(double alpha, View left, View right, View c, int square, boolean symmetric) {
        this.alpha = alpha;
        this.left = left.local();
        this.right = right.local();
        this.c = c;
        this.square = square;
        this.symmetric = symmetric;
    }

    /** For any L and R. Entries just above the diagonal change too. */
    public static void add(double alpha, View left, View right, View c) {
        new LowerUpdate(alpha, left, right, c, SMALL_SQUARE, false).addAll();
    }

    /** For an R that is the transpose of the top of L, and a C whose diagonal runs through square blocks of this order. */
    public static void addSymmetric(double alpha, View left, View right, View c, int block) {
        new LowerUpdate(alpha, left, right, c, block, true).addAll();
    }

    private void addAll() {
        addTriangle(0, c.cols());
        addRectangle(c.cols(), c.rows(), 0, c.cols());
    }

    /** Halving keeps most of the work in a few large rectangles, where BLAS is fastest. */
    private void addTriangle(long from, long to) {
        if (to - from <= square) {
            addRectangle(from, to, from, to);
            return;
        }
        long middle = from + Math.ceilDiv(to - from, 2L * square) * square;
        addTriangle(from, middle);
        addRectangle(middle, to, from, middle);
        addTriangle(middle, to);
    }

    private void addRectangle(long rowFrom, long rowTo, long colFrom, long colTo) {
        int top = c.rowAxis().local(rowFrom);
        int bottom = c.rowAxis().local(rowTo);
        int first = c.colAxis().local(colFrom);
        int end = c.colAxis().local(colTo);
        if (top == bottom || first == end) {
            return;
        }
        Tile target = c.local().part(top, bottom, first, end);
        if (symmetric && rowFrom == colFrom) {
            Kernels.multiplySymmetric(alpha, left.rows(top, bottom), 1, target);
        } else {
            Kernels.multiply(alpha, left.rows(top, bottom), right.cols(first, end), 1, target);
        }
    }
}
