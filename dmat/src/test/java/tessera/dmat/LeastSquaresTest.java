package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Cases.at;
import static tessera.dmat.Cases.matrix;
import static tessera.dmat.Residuals.EPSILON;
import static tessera.dmat.Residuals.assertBelow;
import static tessera.dmat.Residuals.assertLeastSquares;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.Sweep.random;

import java.util.List;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.NormalEquations;
import tessera.grid.Grid;

/** The ways to a least squares solution other than plain QR, and the limits of each. */
class LeastSquaresTest {
    private static final int TALL = 3001;
    private static final int P = 5;

    /** Whole numbers, so that products are exact, with columns that differ by about one part in {@code condition}. */
    private static SimpleMatrix collinear(double condition) {
        SimpleMatrix noise = random(TALL, P + 1, 1);
        return matrix(TALL, P, (i, j) -> Math.rint(10 * condition * at(noise, i, P)) + Math.rint(10 * at(noise, i, j)));
    }

    private static boolean suitsNormalEquations(Grid grid, SimpleMatrix a) {
        Tile rows = DdMatrix.of(grid, a).view().local();
        return NormalEquations.solve(grid.world(), rows, rows.col(0)).isPresent();
    }

    @Test
    void theErrorGrowsWithTheConditionNumberAndNotItsSquare() {
        SimpleMatrix x = matrix(P, 2, (i, j) -> 1 + i - 3 * j);
        Sweep.someGrids(grid -> {
            for (double condition : new double[] {1, 1e2, 3e3, 1e5, 1e8}) {
                SimpleMatrix a = collinear(condition);
                SimpleMatrix found =
                        distribute(grid, a, grid.blockSize()).solve(a.mult(x)).toEjml();
                assertBelow(30, found.minus(x).normF(), a.conditionP2() * x.normF() * EPSILON, "error");
                assertEquals(condition < 1e4, suitsNormalEquations(grid, a), "at " + condition);
            }
        });
    }

    @Test
    void largeResidualsAndExtremeUnits() {
        SimpleMatrix core = random(TALL, P, 2);
        SimpleMatrix side = random(TALL, 1, 3);
        double[] expected = core.solve(side).getDDRM().data;
        Sweep.someGrids(grid -> {
            assertLeastSquares(core, DdMatrix.of(grid, core).solve(side), side);
            for (int[] powers : new int[][] {{200, -200}, {-520, 0}, {520, 0}, {-250, -900}, {0, 1000}}) {
                DdMatrix a = DdMatrix.of(grid, core).scale(Math.scalb(1.0, powers[0]));
                DdMatrix x = a.solve(side.scale(Math.scalb(1.0, powers[1])));
                assertArrayEquals(
                        expected,
                        x.scale(Math.scalb(1.0, powers[0] - powers[1])).toArray(),
                        1e-15);
            }
        });
    }

    @Test
    void aFaultInTheLastRowsIsNotMissed() {
        SimpleMatrix core = random(TALL, P, 4);
        Sweep.someGrids(grid -> {
            DdMatrix b = DdMatrix.normal(grid, TALL, 1, 1);
            DdMatrix a = DdMatrix.of(grid, core);
            a.set(TALL - 1, 2, Double.NaN);
            assertTrue(assertThrows(TesseraException.class, () -> a.solve(b))
                    .getMessage()
                    .contains("finite"));
            // Beside one huge row, the columns are parallel for lmFit's purposes.
            DdMatrix swamped = DdMatrix.of(grid, TALL, P, (i, j) -> i == TALL - 1 ? 1e20 : at(core, i, j));
            assertEquals(List.of(1, 2, 3, 4), swamped.lmFit(b).aliased());
        });
    }

    /** A row that is heavy enough acts as a constraint, so the solution is that of the Lagrange system. */
    @Test
    void heavyRowsDoNotMakeColumnsDependent() {
        for (int m : new int[] {9, 400}) {
            SimpleMatrix core = random(m, P + 1, 5);
            SimpleMatrix light = core.rows(1, m - 1);
            SimpleMatrix heavy = core.rows(0, 1).concatRows(core.rows(m - 1, m));
            SimpleMatrix system = light.cols(0, P).transpose().mult(light).concatRows(heavy);
            SimpleMatrix multipliers = heavy.cols(0, P).transpose().concatRows(new SimpleMatrix(2, 2));
            double[] expected = system.cols(0, P)
                    .concatColumns(multipliers)
                    .solve(system.cols(P, P + 1))
                    .rows(0, P)
                    .getDDRM()
                    .data;
            Sweep.someGrids(grid -> {
                for (double weight : new double[] {1e15, 1e60}) {
                    DdMatrix both = DdMatrix.of(
                            grid,
                            m,
                            P + 1,
                            (i, j) -> at(core, i, j) * (i == 0 ? weight : i == m - 1 ? weight * weight : 1));
                    assertArrayEquals(
                            expected, both.cols(0, P).solve(both.getColumn(P)).toArray(), 1e-12);
                }
            });
        }
    }

    /** With as many heavy rows as columns, no other row shows the cancellation among them. */
    @Test
    void heavyRowsAloneDoNotDetermineDependentColumns() {
        SimpleMatrix core = random(40, P, 7);
        Sweep.someGrids(grid -> {
            DdMatrix a = DdMatrix.of(grid, 40, P, (i, j) -> {
                double entry = j == 3 ? at(core, i, 0) + 1e-13 * at(core, i, j) : at(core, i, j);
                return i < P ? 1e7 * entry : entry;
            });
            assertThrows(SingularMatrixException.class, () -> a.solve(DdMatrix.normal(grid, 40, 1, 1)));
        });
    }

    @Test
    void weightsDoNotHideDependence() {
        SimpleMatrix core = random(40, P, 6);
        Sweep.someGrids(grid -> {
            DdMatrix b = DdMatrix.normal(grid, 40, 1, 1);
            DdMatrix columns = DdMatrix.of(
                    grid,
                    40,
                    P,
                    (i, j) -> (i < 2 ? 1e20 : 1) * (j == 3 ? at(core, i, 0) / 3 + at(core, i, 1) : at(core, i, j)));
            assertThrows(SingularMatrixException.class, () -> columns.solve(b));
            // The rounding errors of two parallel heavy rows outweigh all the light ones.
            DdMatrix rows =
                    DdMatrix.of(grid, 40, P, (i, j) -> i < 2 ? (1 + 2 * i) * 1e20 * at(core, 0, j) : at(core, i, j));
            assertThrows(SingularMatrixException.class, () -> rows.solve(b));
        });
    }
}
