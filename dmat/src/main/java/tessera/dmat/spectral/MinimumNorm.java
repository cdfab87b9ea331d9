package tessera.dmat.spectral;

import java.util.Arrays;
import tessera.dmat.entry.Norms;
import tessera.dmat.product.Summa;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** Least squares solutions of least norm, from an SVD whose values at or below a tolerance count as 0. */
public final class MinimumNorm {
    private MinimumNorm() {}

    /** The number of descending singular values above a share of the first. */
    public static int rank(double[] values, double tolerance) {
        return (int)
                Arrays.stream(values).filter(x -> x > tolerance * values[0]).count();
    }

    /** Of the X that minimize ‖A X − B‖, the one of least norm. A tall system is first reduced by TSQR. Collective. */
    public static View solve(Grid grid, View a, View b, double tolerance) {
        if (!TallRows.suitsSystem(grid, a, b)) {
            return solve(grid, SingularTriplets.of(grid, a), b, tolerance);
        }
        long n = a.cols();
        View r = Norms.requireNoOverflow(TallRows.of(grid, a).triangleBeside(b)).rows(0, n);
        View rotated = r.colsFrom(n).copy(grid.layout(n, b.cols()));
        return solve(grid, SingularTriplets.of(grid, r.cols(0, n).copy(grid.layout(n, n))), rotated, tolerance);
    }

    /** V diag(1/σ) Uᵀ B. Collective. */
    public static View solve(Grid grid, SingularTriplets svd, View b, double tolerance) {
        int rank = rank(svd.values(), tolerance);
        View weights = Summa.product(svd.u().cols(0, rank).t(), b, grid.layout(rank, b.cols()));
        divideColumns(weights.t(), svd.values());
        return Summa.product(svd.v().cols(0, rank), weights, grid.layout(svd.v().rows(), b.cols()));
    }

    /** V diag(1/σ) Uᵀ. Collective. */
    public static View pseudoInverse(Grid grid, SingularTriplets svd, double tolerance) {
        int rank = rank(svd.values(), tolerance);
        View scaled = svd.v().cols(0, rank).copy();
        divideColumns(scaled, svd.values());
        return Summa.product(
                scaled,
                svd.u().cols(0, rank).t(),
                grid.layout(scaled.rows(), svd.u().rows()));
    }

    private static void divideColumns(View a, double[] divisors) {
        double[] mine = Replicated.localPart(a.colAxis(), divisors);
        for (int j = 0; j < mine.length; j++) {
            double divisor = mine[j];
            a.local().col(j).update(x -> x / divisor);
        }
    }
}
