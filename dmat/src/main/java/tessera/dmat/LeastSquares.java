package tessera.dmat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.dmat.entry.Norms;
import tessera.dmat.factor.LimitedPivotingQr;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.product.Summa;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.tall.IndependentColumns;
import tessera.dmat.tall.NormalEquations;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.View;
import tessera.grid.Layout;

/** Solves rectangular systems: by the normal equations or TSQR if they are tall, and otherwise by QR on the grid. */
final class LeastSquares {
    static final String WAYS_OUT = "lmFit drops dependent columns, and solveMinimumNorm gives the shortest solution.";

    /** With this many rows to a column, a sample of them shows whether the normal equations are safe. */
    private static final long VERY_TALL = 64;

    /** The coefficients of the columns that were kept, which are in order. */
    private static final class Solution {
        final View x;
        final int[] kept;

        Solution(View x, int[] kept) {
            this.x = x;
            this.kept = kept;
        }

        List<Integer> aliased(long cols) {
            return IntStream.range(0, (int) cols)
                    .filter(j -> Arrays.binarySearch(kept, j) < 0)
                    .boxed()
                    .toList();
        }
    }

    private LeastSquares() {}

    static DdMatrix overdetermined(DdMatrix a, DdMatrix b) {
        if (!TallRows.suitsSystem(a.grid, a.view(), b.view())) {
            Qr qr = a.qr();
            return qr.hasIndependentColumns() ? qr.solveIndependent(b) : despiteWeights(a, b, "");
        }
        Solution solution = byRows(a, b);
        List<Integer> aliased = solution.aliased(a.getNumCols());
        if (!aliased.isEmpty()) {
            return despiteWeights(
                    a, b, " (column " + aliased.getFirst() + ", from 0, is a combination of earlier ones)");
        }
        return a.solution(solution.x.copy(a.grid.layout(a.getNumCols(), b.getNumCols())))
                .namedAs(b);
    }

    private static DdMatrix despiteWeights(DdMatrix a, DdMatrix b, String detail) {
        return WeightedRows.solve(a, b).orElseThrow(() -> dependent("columns", a.shape(), detail));
    }

    static DdMatrix underdetermined(DdMatrix a, DdMatrix b) {
        a.requireFinite("solve");
        Qr transposed = a.transpose().qrInPlace();
        if (!transposed.hasIndependentColumns()) {
            throw dependent("rows", a.shape(), "");
        }
        return transposed.solveTransposed(b);
    }

    static LinearFit droppingColumns(DdMatrix a, DdMatrix b) {
        Solution solution = TallRows.suitsSystem(a.grid, a.view(), b.view()) ? byRows(a, b) : onGrid(a, b);
        DdMatrix x = a.solution(atKeptRows(solution, a.grid.layout(a.getNumCols(), b.getNumCols())));
        DdMatrix residuals = b.copy();
        Summa.add(-1, a.view(), x.view(), residuals.view());
        List<Integer> aliased = solution.aliased(a.getNumCols());
        aliased.forEach(j -> x.view().rows(j, j + 1).local().fill(Double.NaN));
        return new LinearFit(x.namedAs(b), residuals, aliased);
    }

    static SingularMatrixException dependent(String lines, String shape, String detail) {
        return new SingularMatrixException("The " + lines + " of the " + shape + " matrix are linearly dependent"
                + detail + ", so the system has no unique solution. " + WAYS_OUT);
    }

    private static Solution byRows(DdMatrix a, DdMatrix b) {
        Communicator world = a.grid.world();
        int cols = (int) a.getNumCols();
        TallRows tall = TallRows.of(a.grid, a.view());
        View rows = tall.rows();
        View sides = tall.beside(b.view());
        if (a.getNumRows() >= VERY_TALL * cols) {
            Optional<Tile> x = NormalEquations.solve(world, rows.local(), sides.local());
            if (x.isPresent()) {
                return new Solution(
                        View.replicated(x.get(), rows), IntStream.range(0, cols).toArray());
            }
        }
        View r = tall.triangleBeside(sides);
        if (!Norms.isFinite(r)) {
            a.requireFinite("Least squares");
        }
        // Every rank computes a solution, and takes rank 0's in case their BLAS kernels round differently.
        var columns = IndependentColumns.of(r.local(), cols);
        int[] kept = world.decideOnRoot(columns::kept);
        Tile x = world.rank() == 0 ? columns.coefficients() : Tile.zeros(kept.length, (int) b.getNumCols());
        world.broadcast(x.slice(), 0);
        return new Solution(View.replicated(x, rows), kept);
    }

    private static Solution onGrid(DdMatrix a, DdMatrix b) {
        a.requireFinite("Least squares");
        View both = a.cbind(b).view();
        int[] kept = LimitedPivotingQr.factor(a.grid, both, Norms.ofColumns(a.view()));
        View x = both.rows(0, kept.length).colsFrom(a.getNumCols());
        TriangularSolve.solve(Triangle.UPPER, both.part(0, kept.length, 0, kept.length), x);
        return new Solution(x, kept);
    }

    /** The coefficients with a row of zeros for each aliased column, moved a run of kept columns at a time. */
    private static View atKeptRows(Solution solution, Layout layout) {
        View x = View.zeros(layout);
        int[] kept = solution.kept;
        for (int from = 0, to = 1; from < kept.length; to++) {
            if (to == kept.length || kept[to] != kept[to - 1] + 1) {
                x.rows(kept[from], kept[to - 1] + 1L).copyFrom(solution.x.rows(from, to));
                from = to;
            }
        }
        return x;
    }
}
