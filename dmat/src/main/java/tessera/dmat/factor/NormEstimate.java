package tessera.dmat.factor;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * Estimates the 1-norm of an inverse from a few products (Hager,
 * 1984; Higham, 1988). The estimate is a lower bound, nearly always within a factor of 3. The vectors are gathered and
 * judged in plain Java, so all ranks take the same steps.
 */
public final class NormEstimate {
    private static final int MOST_STEPS = 4;

    private NormEstimate() {}

    /** ‖diag(left) A⁻¹‖₁. Collective. */
    public static double scaled(Grid grid, double[] left, Inverse inverse) {
        double[] ones = new double[left.length];
        Arrays.fill(ones, 1);
        return scaled(grid, left, inverse, ones);
    }

    /** ‖diag(left) A⁻¹ diag(right)‖₁, which is infinite if a product overflows. Collective. */
    public static double scaled(Grid grid, double[] left, Inverse inverse, double[] right) {
        View work = View.zeros(grid.byRows(left.length, 1));
        UnaryOperator<double[]> multiply = x -> times(left, through(inverse::apply, work, times(right, x)));
        UnaryOperator<double[]> multiplyTransposed =
                x -> times(right, through(inverse::applyTransposed, work, times(left, x)));
        return grid.world().measure("condition estimate", 0, () -> of(left.length, multiply, multiplyTransposed));
    }

    private static double of(int n, UnaryOperator<double[]> multiply, UnaryOperator<double[]> multiplyTransposed) {
        if (n == 0) {
            return 0;
        }
        // The usual start, a constant vector, is orthogonal to the null vectors of a matrix with two equal rows.
        double[] x = new SplittableRandom(0).doubles(n, 0.5 / n, 1.5 / n).toArray();
        double[] y = multiply.apply(x);
        double estimate = norm(y) / norm(x);
        int column = -1;
        for (int step = 0; step < MOST_STEPS && Double.isFinite(estimate); step++) {
            double[] gradient = multiplyTransposed.apply(
                    Arrays.stream(y).map(v -> Math.copySign(1, v)).toArray());
            int steepest = indexOfLargest(gradient);
            if (column >= 0 && Math.abs(gradient[steepest]) <= gradient[column]) {
                break;
            }
            column = steepest;
            Arrays.fill(x, 0);
            x[column] = 1;
            y = multiply.apply(x);
            estimate = Math.max(estimate, norm(y));
        }
        // Higham's extra vector, of growing entries with alternating signs, catches matrices that mislead the ascent.
        Arrays.setAll(x, i -> (i % 2 == 0 ? 1 : -1) * (1 + i / Math.max(1.0, n - 1)));
        estimate = Math.max(estimate, norm(multiply.apply(x)) / norm(x));
        return Double.isNaN(estimate) ? Double.POSITIVE_INFINITY : estimate;
    }

    private static double[] through(Consumer<View> operator, View work, double[] x) {
        work.local().copyFrom(Tile.column(Replicated.localPart(work.rowAxis(), x)));
        operator.accept(work);
        return Replicated.gather(work.rowAxis(), work.local().array());
    }

    private static double[] times(double[] scales, double[] x) {
        double[] product = new double[x.length];
        Arrays.setAll(product, i -> scales[i] * x[i]);
        return product;
    }

    private static double norm(double[] x) {
        return Tile.column(x).fold(0, (sum, value) -> sum + Math.abs(value));
    }

    private static int indexOfLargest(double[] x) {
        int largest = 0;
        for (int i = 1; i < x.length; i++) {
            largest = Math.abs(x[i]) > Math.abs(x[largest]) ? i : largest;
        }
        return largest;
    }
}
