package tessera.dmat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.dmat.Solution.Method;
import tessera.dmat.entry.Norms;
import tessera.dmat.factor.LimitedPivotingQr;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.product.Summa;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.solve.OriginalMatrix;
import tessera.dmat.solve.UpperFactor;
import tessera.dmat.tall.IndependentColumns;
import tessera.dmat.tall.NormalEquations;
import tessera.dmat.tall.TallFit;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.View;
import tessera.grid.Layout;

/** Solves rectangular systems: by the normal equations or TSQR if they are tall, and otherwise by QR on the grid. */
final class LeastSquares {
    /** With this many rows to a column, a sample of them shows whether the normal equations are safe. */
    private static final long VERY_TALL = 64;

    /** A condition estimate up to this would have to be 10⁴ times too low to hide a dependent column. */
    private static final double BEYOND_DOUBT = 1e-4 / IndependentColumns.TOLERANCE;

    /** The coefficients, in working precision, of the columns that were kept, which are in order. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    private record Coefficients(Method method, View x, int[] kept, UpperFactor r) {
        List<Integer> aliased(long cols) {
            return IntStream.range(0, (int) cols)
                    .filter(j -> Arrays.binarySearch(kept, j) < 0)
                    .boxed()
                    .toList();
        }

        SelectiveRefinement refined(DdMatrix a, DdMatrix b) {
            OriginalMatrix columns = kept.length == a.getNumCols()
                    ? OriginalMatrix.unchanging(a.view())
                    : () -> Optional.of(
                            a.selectCols(Arrays.stream(kept).asLongStream().toArray())
                                    .view());
            DdMatrix solution = a.solution(x.copy(a.grid.layout(x.rows(), x.cols())));
            return new SelectiveRefinement(method, r.leastSquares(), columns, b, solution);
        }
    }

    private LeastSquares() {}

    static SelectiveRefinement overdetermined(DdMatrix a, DdMatrix b) {
        if (!TallRows.suitsSystem(a.grid, a.view(), b.view())) {
            a.requireFinite("Least squares");
            Qr qr = Qr.ofUnchanging(a);
            return qr.hasIndependentColumns() ? qr.solveIndependent(b) : despiteWeights(a, b, "");
        }
        Coefficients coefficients = byRows(a, b);
        List<Integer> aliased = coefficients.aliased(a.getNumCols());
        return aliased.isEmpty()
                ? coefficients.refined(a, b)
                : despiteWeights(
                        a, b, " (column " + aliased.getFirst() + ", from 0, is a combination of earlier ones)");
    }

    private static SelectiveRefinement despiteWeights(DdMatrix a, DdMatrix b, String detail) {
        return WeightedRows.solve(a, b).orElseThrow(() -> dependent("columns", a.shape(), detail));
    }

    static SelectiveRefinement underdetermined(DdMatrix a, DdMatrix b) {
        a.requireFinite("solve");
        Qr transposed = a.transpose().qrInPlace();
        if (!transposed.hasIndependentColumns()) {
            throw dependent("rows", a.shape(), "");
        }
        return transposed.solveTransposed(a, b);
    }

    static LinearFit droppingColumns(DdMatrix a, DdMatrix b) {
        boolean tall = TallRows.suitsSystem(a.grid, a.view(), b.view());
        // Plain QR is three times as fast as judging each column, and mostly shows that none is in doubt.
        if (!tall && a.getNumRows() >= a.getNumCols()) {
            a.requireFinite("Least squares");
            Qr qr = Qr.ofUnchanging(a);
            if (qr.hasIndependentColumns() && qr.upper().condition() < BEYOND_DOUBT) {
                return withResiduals(a, b, qr.solveIndependent(b).x().view(), List.of());
            }
        }
        Coefficients fit = tall ? byRows(a, b) : onGrid(a, b);
        View x = atKeptRows(fit.refined(a, b).x().view(), fit.kept(), a.grid.layout(a.getNumCols(), b.getNumCols()));
        return withResiduals(a, b, x, fit.aliased(a.getNumCols()));
    }

    private static LinearFit withResiduals(DdMatrix a, DdMatrix b, View x, List<Integer> aliased) {
        DdMatrix residuals = b.copy();
        Summa.add(-1, a.view(), x, residuals.view());
        aliased.forEach(j -> x.rows(j, j + 1).local().fill(Double.NaN));
        return new LinearFit(b.named(x), residuals, aliased);
    }

    static SingularMatrixException dependent(String lines, String shape, String detail) {
        return SingularMatrixException.notUnique(
                "The " + lines + " of the " + shape + " matrix are linearly dependent" + detail);
    }

    private static Coefficients byRows(DdMatrix a, DdMatrix b) {
        Communicator world = a.grid.world();
        int cols = (int) a.getNumCols();
        TallRows tall = TallRows.of(a.grid, a.view());
        View sides = tall.beside(b.view());
        if (a.getNumRows() >= VERY_TALL * cols) {
            Optional<TallFit> fit = NormalEquations.solve(world, tall.rows().local(), sides.local());
            if (fit.isPresent()) {
                return distribute(a, Method.NORMAL_EQUATIONS, fit.get());
            }
        }
        View r = tall.triangleBeside(sides);
        if (!Norms.isFinite(r)) {
            a.requireFinite("Least squares");
        }
        return distribute(a, Method.QR, TallFit.of(world, r.local(), cols));
    }

    private static Coefficients distribute(DdMatrix a, Method method, TallFit fit) {
        int n = fit.kept().length;
        // R is small and seldom needed, so it stays on rank 0, as a matrix of one block.
        View r = View.zeros(a.grid.blockCyclic(n, n, Math.max(1, n)));
        if (a.grid.world().rank() == 0) {
            r.local().copyFrom(fit.r());
        }
        return new Coefficients(
                method,
                View.replicated(fit.coefficients(), a.view()),
                fit.kept(),
                new UpperFactor(a.grid, r, fit.norms(), fit.condition()));
    }

    private static Coefficients onGrid(DdMatrix a, DdMatrix b) {
        a.requireFinite("Least squares");
        View both = a.cbind(b).view();
        double[] norms = Norms.ofColumns(a.view());
        int[] kept = LimitedPivotingQr.factor(a.grid, both, norms);
        View r = both.part(0, kept.length, 0, kept.length);
        View x = both.rows(0, kept.length).colsFrom(a.getNumCols());
        TriangularSolve.solve(Triangle.UPPER, r, x);
        double[] keptNorms = Arrays.stream(kept).mapToDouble(j -> norms[j]).toArray();
        return new Coefficients(Method.QR, x, kept, UpperFactor.of(a.grid, r, keptNorms));
    }

    /** The coefficients with a row of zeros for each aliased column, moved a run of kept columns at a time. */
    private static View atKeptRows(View coefficients, int[] kept, Layout layout) {
        View x = View.zeros(layout);
        for (int from = 0, to = 1; from < kept.length; to++) {
            if (to == kept.length || kept[to] != kept[to - 1] + 1) {
                x.rows(kept[from], kept[to - 1] + 1L).copyFrom(coefficients.rows(from, to));
                from = to;
            }
        }
        return x;
    }
}
