package tessera.dmat.product;

import java.util.function.Supplier;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * Matrix multiplication by SUMMA (van de Geijn and Watts, 1997). One of the three matrices stays where it is while
 * panels of the other two move, and the choice falls on whichever moves least. For a square product of order n on a
 * square grid, a rank receives 2n²(√P − 1)/P entries.
 */
public final class Summa {
    private static final int WIDEST_PANEL = 512;

    /** An operand with so few entries travels in one piece. */
    private static final int SMALL = 1 << 14;

    private Summa() {}

    /** A B, in a new matrix. Collective. */
    public static View product(View a, View b, Layout layout) {
        View c = View.zeros(layout);
        add(1, a, b, c);
        return c;
    }

    /** A B, in a new matrix that is aligned with A where it can be. It shows in a profile. Collective. */
    public static View multiply(Grid grid, View a, View b) {
        return addProfiled(1, a, b, View.zeros(Layouts.alignedWith(grid, a, a.rows(), b.cols())));
    }

    /** C ← C + α A B, as an operation of its own in a profile. Returns C. Collective. */
    public static View addProfiled(double alpha, View a, View b, View c) {
        return c.world().measure("multiply", 2.0 * a.rows() * a.cols() * b.cols(), () -> {
            add(alpha, a, b, c);
            return c;
        });
    }

    /** C ← C + α A B, for any layouts without copies; pass transposed views for the other cases. Collective. */
    public static void add(double alpha, View a, View b, View c) {
        add(alpha, a, b, c, new Mover());
    }

    /** The same with a mover's memory, which it recycles. */
    public static void add(double alpha, View a, View b, View c, Mover move) {
        if (c.isEmpty() || a.isEmpty()) {
            return;
        }
        if (c.hasSoleOwnerOf(a) && c.hasSoleOwnerOf(b)) {
            if (!c.local().isEmpty()) {
                Kernels.multiply(alpha, a.local(), b.local(), 1, c.local());
            }
            return;
        }
        double keepingC = traffic(a, c.rowAxis()) + traffic(b.t(), c.colAxis());
        double keepingA = trafficKeepingA(a, b, c);
        double keepingB = trafficKeepingA(b.t(), a.t(), c.t());
        if (keepingC <= Math.min(keepingA, keepingB)) {
            keepC(alpha, a, b, c, move);
        } else if (keepingA <= keepingB) {
            keepA(alpha, a, b, c, move);
        } else {
            keepA(alpha, b.t(), a.t(), c.t(), move);
        }
    }

    /**
     * C is a sum of outer products of a column panel of A and a row panel of B. Each pair travels during the product of
     * the pair before, so that a rank with more work never waits.
     */
    private static void keepC(double alpha, View a, View b, View c, Mover move) {
        Runnable product = () -> {};
        boolean littleMoves = a.colAxis().isWhole() && a.rowAxis().matches(c.rowAxis()) && b.rows() * b.cols() <= SMALL;
        int width = littleMoves ? (int) a.cols() : panelWidth(c, a.cols(), Math.max(c.rows(), c.cols()));
        for (PanelRange step : PanelRange.over(a.cols(), width)) {
            move.recycleOlder();
            Supplier<View> a1 = move.startFetch(step.colsOf(a), c.rowAxis());
            Supplier<View> b1 = move.startFetch(step.rowsOf(b).t(), c.colAxis());
            product.run();
            product = () ->
                    Kernels.multiply(alpha, a1.get().local(), b1.get().local().t(), 1, c.local());
        }
        product.run();
    }

    /**
     * Each column panel of C is the sum of the ranks' shares of A times a column panel of B. If A is the transpose of a
     * tall matrix, this is a split along the inner dimension, and only the small result moves.
     */
    private static void keepA(double alpha, View a, View b, View c, Mover move) {
        for (PanelRange step : PanelRange.over(c.cols(), panelWidth(a, c.cols(), Math.max(a.rows(), a.cols())))) {
            move.recycle();
            View c1 = step.colsOf(c);
            View b1 = move.fetch(step.colsOf(b), a.colAxis(), c1.colAxis().whole());
            View partial = move.scratch(a.local().type(), a.rowAxis(), b1.colAxis());
            Kernels.multiply(alpha, a.local(), b1.local(), 0, partial.local());
            move.addSum(partial, c1);
        }
    }

    /** A lone rank moves nothing, and needs no panels. */
    private static int panelWidth(View kept, long length, long side) {
        return kept.world().size() == 1 ? (int) length : PanelRange.width(kept, Math.max(length, side), WIDEST_PANEL);
    }

    private static double trafficKeepingA(View a, View b, View c) {
        double partials = (double) a.rowAxis().longestPart() * c.cols();
        boolean summed = !a.colAxis().isWhole();
        boolean inPlace =
                !summed && a.rowAxis().matches(c.rowAxis()) && c.colAxis().isWhole();
        return traffic(b, a.colAxis())
                + (summed ? partials : 0)
                + (inPlace ? 0 : c.layout().largestPart());
    }

    /** About how many entries a rank receives when all columns of A are spread along {@code rows}. */
    private static double traffic(View a, Axis rows) {
        double needed = (double) rows.longestPart() * a.cols();
        return rows.matches(a.rowAxis()) ? needed - a.layout().largestPart() : needed;
    }
}
