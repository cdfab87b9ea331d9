package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Residuals.EPSILON;
import static tessera.dmat.Residuals.assertBelow;
import static tessera.dmat.Residuals.assertFactors;
import static tessera.dmat.Residuals.assertLeastSquares;
import static tessera.dmat.Residuals.assertOrthonormal;
import static tessera.dmat.Residuals.assertSolves;
import static tessera.dmat.Residuals.norm;
import static tessera.dmat.Residuals.times;
import static tessera.dmat.Sweep.SIZES;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.Sweep.random;

import java.util.List;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import tessera.comm.TesseraException;
import tessera.grid.Grid;

/** What is built on the factorizations: LQ, chol2inv, fits that drop columns, and the exponential. */
class AlgebraTest {
    @Test
    void lqAndChol2inv() {
        Sweep.grids(grid -> {
            for (int n : SIZES) {
                SimpleMatrix a = random(n, n + 5, 1);
                Lq lq = distribute(grid, a, n).lq();
                assertOrthonormal(lq.q().toEjml().transpose());
                assertFactors(a, lq.l().toEjml(), lq.q().toEjml());
                assertSolves(times(a, a.transpose()), lq.l().transpose().chol2inv(), SimpleMatrix.identity(n));
            }
        });
    }

    @Test
    void dependentColumnsAreDroppedInOrder() {
        Sweep.grids(grid -> {
            checkFit(grid, 0, 4);
            checkFit(grid, 4, 0);
            checkFit(grid, 4, 13);
            checkFit(grid, 17, 17);
            checkFit(grid, 150, 13);
        });
        Sweep.someGrids(grid -> {
            checkFit(grid, 90, 70);
            checkFit(grid, 30, 70);
        });
    }

    /** Every third column is a combination of the two before it, or zero, and the rows run out for the rest. */
    private static void checkFit(Grid grid, int m, int n) {
        SimpleMatrix z = random(m, n, 2);
        SimpleMatrix a = z.elementOp((int i, int j, double x) ->
                j == 0 ? 0 : j % 3 == 0 ? z.get(i, j - 1) - 2 * z.get(i, j - 2) : x);
        SimpleMatrix b = random(m, 2, 3);
        LinearFit fit = distribute(grid, a, m + n).lmFit(distribute(grid, b, m));
        List<Integer> aliased = IntStream.range(0, n)
                .filter(j -> j % 3 == 0 || j - j / 3 > m)
                .boxed()
                .toList();
        assertEquals(aliased, fit.aliased());
        assertEquals(n - aliased.size(), fit.rank());
        SimpleMatrix coefficients = fit.coefficients().toEjml();
        for (int j = 0; j < n; j++) {
            assertEquals(aliased.contains(j), Double.isNaN(coefficients.get(j, 1)));
        }
        DdMatrix x = fit.coefficients().map(c -> Double.isNaN(c) ? 0 : c);
        if (fit.rank() == m) {
            assertSolves(a, x, b);
        } else {
            assertLeastSquares(a, x, b);
        }
        assertTrue(norm(b.minus(times(a, x.toEjml())).minus(fit.residuals().toEjml())) < 1e-11);
    }

    @Test
    void aDependenceOnColumnsOfEarlierPanelsIsSeenThroughCancellation() {
        SimpleMatrix z = random(30, 20, 4);
        // Start and end in Unix time come first, and their difference last.
        SimpleMatrix a = z.elementOp((int i, int j, double x) -> {
            double start = Math.rint(1.7e9 + 1e6 * z.get(i, 0));
            double duration = Math.rint(100 + 10 * z.get(i, 1));
            return j == 0 ? start : j == 1 ? start + duration : j == 19 ? duration : x;
        });
        Sweep.someGrids(grid -> assertEquals(
                List.of(19),
                DdMatrix.of(grid, a).lmFit(DdMatrix.normal(grid, 30, 1, 5)).aliased()));
    }

    @Test
    void theExponentialOfASymmetricMatrixFollowsItsEigenvalues() {
        Sweep.someGrids(grid -> {
            for (int n : SIZES) {
                for (double scale : new double[] {1e-3, 1, 20}) {
                    SimpleMatrix u = random(n, 1, 6);
                    SimpleMatrix q = SimpleMatrix.identity(n)
                            .minus(times(u, u.transpose()).scale(2 / Math.pow(u.normF(), 2)));
                    SimpleMatrix a = times(q.elementOp((int _, int j, double x) -> x * scale * Math.sin(j)), q);
                    SimpleMatrix expected =
                            times(q.elementOp((int _, int j, double x) -> x * Math.exp(scale * Math.sin(j))), q);
                    double error = norm(distribute(grid, a, n).expm().toEjml().minus(expected));
                    assertBelow(30, error, n * Math.max(1, norm(a)) * norm(expected) * EPSILON, "expm");
                }
            }
        });
    }

    @Test
    void theExponentialMatchesClosedForms() {
        Sweep.someGrids(grid -> {
            var rotation = DdMatrix.of(grid, 2, 2, (i, j) -> 100.0 * (i - j)).expm();
            assertEquals(Math.sin(100), rotation.get(1, 0), 1e-13);
            // A large corner must not cause needless squarings.
            var sheared = DdMatrix.of(grid, 2, 2, (i, j) -> i < j ? 1e17 : i > j ? 0 : 1 - 2 * i)
                    .expm();
            assertEquals(Math.E, sheared.get(0, 0), 30 * EPSILON * Math.E);
            assertEquals(Math.sinh(1), sheared.get(0, 1) / 1e17, 30 * EPSILON);
            var pascal = DdMatrix.of(grid, 13, 13, (i, j) -> i == j + 1 ? i : 0).expm();
            assertEquals(924, pascal.get(12, 6), 1e-11);
            assertEquals(1, DdMatrix.zeros(grid, 3, 3).expm().get(2, 2));
            assertEquals(0, DdMatrix.of(grid, 1, 1, (i, j) -> -1e150).expm().get(0, 0));
            assertThrows(TesseraException.class, DdMatrix.of(grid, 2, 2, (i, j) -> 1e3)::expm);
        });
    }
}
