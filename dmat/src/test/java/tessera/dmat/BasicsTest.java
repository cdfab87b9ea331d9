package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Residuals.assertSameEntries;
import static tessera.dmat.Residuals.norm;
import static tessera.dmat.Sweep.SIZES;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.Sweep.random;

import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import tessera.comm.Spmd;
import tessera.grid.Grid;

class BasicsTest {
    @Test
    void theBundledLibraryRuns() {
        assertTrue(Blas.isNative(), Blas.description());
        assertEquals(
                System.getProperty("os.name").equals("Linux"),
                Blas.description().endsWith("bundled"));
    }

    @Test
    void entriesSumsAndNormsAgreeWithEjml() {
        Sweep.grids(grid -> {
            int kind = 0;
            for (int m : SIZES) {
                for (int n : SIZES) {
                    SimpleMatrix a = random(m, n, 1);
                    SimpleMatrix b = random(m, n, 2);
                    DdMatrix x = distribute(grid, a, kind++ + m);
                    DdMatrix y = distribute(grid, b, kind / 2);
                    assertSameEntries(a.transpose(), x.transpose());
                    assertSameEntries(
                            a.minus(b).elementMult(b).plus(a),
                            x.minus(y).elementMult(y).plus(x));
                    assertSameEntries(
                            a.plus(2).scale(3).elementDiv(b), x.plus(2).scale(3).elementDiv(y));
                    assertSameEntries(a.minus(2).divide(3), x.minus(2).divide(3));
                    assertEquals(a.elementSum(), x.elementSum(), 1e-12);
                    assertEquals(a.normF(), x.normF(), 1e-13);
                    assertEquals(norm(a), x.norm1(), 1e-13);
                    assertEquals(norm(a.transpose()), x.normInf(), 1e-13);
                    assertEquals(a.elementMaxAbs(), x.elementMaxAbs());
                    if (m > 1 && n > 1) {
                        assertSameEntries(a.concatColumns(b, a), x.cbind(y, x));
                        assertSameEntries(a.diag(), x.diag());
                        assertSameEntries(
                                a.diag().diag(), DdMatrix.diag(x.diag()).toDense());
                        assertEquals(a.get(m - 1, 2), x.get(m - 1, 2));
                    }
                }
            }
        });
    }

    @Test
    void normsKeepExtremeScalesAndNan() {
        Sweep.someGrids(grid -> {
            for (double scale : new double[] {1e300, 1e-300}) {
                assertEquals(12, DdMatrix.of(grid, 16, 9, (i, j) -> scale).normF() / scale, 1e-14);
            }
            var a = DdMatrix.of(
                    grid, 9, 9, (i, j) -> i + j == 16 ? Double.NaN : i + j == 0 ? Double.POSITIVE_INFINITY : 1);
            for (double norm : new double[] {a.normF(), a.norm1(), a.normInf(), a.elementMaxAbs()}) {
                assertEquals(Double.NaN, norm);
            }
        });
    }

    @Test
    void aSeedFixesTheMatrixOnAnyLayout() {
        SimpleMatrix normal = Spmd.local(
                        1, world -> DdMatrix.normal(Grid.of(world), 301, 100, 7).toEjml())
                .getFirst();
        Sweep.grids(grid -> {
            assertSameEntries(normal.extractMatrix(0, 301, 0, 3), DdMatrix.normal(grid, 301, 3, 7));
            assertSameEntries(normal.extractMatrix(0, 17, 0, 13), DdMatrix.normal(grid, 17, 13, 7));
        });
        double[] draws = normal.getDDRM().getData();
        assertEquals(draws.length, Arrays.stream(draws).distinct().count());
        assertEquals(0, Arrays.stream(draws).average().orElseThrow(), 0.025);
        assertEquals(1, Arrays.stream(draws).map(x -> x * x).average().orElseThrow(), 0.035);
        assertEquals(3, Arrays.stream(draws).map(x -> x * x * x * x).average().orElseThrow(), 0.25);
    }

    @Test
    void otherSeedsAndOtherDistributionsAreIndependent() {
        Sweep.on(1, 2, 64, grid -> {
            int n = 40_000;
            var x = DdMatrix.normal(grid, n, 1, 1);
            assertEquals(0, x.crossprod(DdMatrix.normal(grid, n, 1, 2)).get(0, 0) / n, 0.02);
            assertEquals(0, x.crossprod(DdMatrix.uniform(grid, n, 1, 1)).get(0, 0) / n, 0.012);
        });
    }

    @Test
    void mismatchedShapesThrow() {
        Sweep.someGrids(grid -> {
            var a = DdMatrix.zeros(grid, 3, 4);
            assertThrows(ShapeException.class, () -> a.plus(DdMatrix.zeros(grid, 4, 3)));
            assertThrows(ShapeException.class, () -> a.cbind(DdMatrix.zeros(grid, 4, 4)));
            assertThrows(ShapeException.class, () -> a.solve(DdMatrix.zeros(grid, 4, 1)));
            assertThrows(ShapeException.class, () -> a.redistribute(grid.layout(4, 3)));
        });
    }
}
