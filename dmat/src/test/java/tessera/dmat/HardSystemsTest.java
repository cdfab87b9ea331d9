package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Cases.at;
import static tessera.dmat.Cases.matrix;
import static tessera.dmat.Residuals.assertFactors;
import static tessera.dmat.Residuals.assertSolves;
import static tessera.dmat.Residuals.times;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.Sweep.random;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import tessera.comm.TesseraException;
import tessera.grid.Grid;

/** Systems on which plain elimination gives a wrong answer or a wrong verdict. */
class HardSystemsTest {
    private static final int N = 23;

    /** From 10^-digits to 10^digits, in steps that a stride of 1 keeps in order and any other shuffles. */
    private static double[] graded(int digits, int stride) {
        return IntStream.range(0, N)
                .mapToDouble(i -> Math.pow(10, digits * (2.0 * (i * stride % N) / (N - 1) - 1)))
                .toArray();
    }

    /** Solves R B C x = R B y, and expects each entry of C x to be that of y. */
    private static void checkScaled(Grid grid, SimpleMatrix core, double[] rows, double[] cols) {
        SimpleMatrix a = matrix(N, N, (i, j) -> rows[(int) i] * at(core, i, j) * cols[(int) j]);
        SimpleMatrix y = random(N, 1, 1);
        SimpleMatrix side = core.mult(y);
        DdMatrix distributed = distribute(grid, a, grid.blockSize());
        Lu lu = distributed.lu();
        double[] x =
                lu.solve(matrix(N, 1, (i, _) -> rows[(int) i] * at(side, i, 0))).toArray();
        for (int i = 0; i < N; i++) {
            assertEquals(y.get(i), cols[i] * x[i], 1e-10);
        }
        assertEquals(1, lu.determinant() / core.determinant(), 1e-10);
        assertEquals(Math.log(Math.abs(core.determinant())), lu.logAbsDeterminant(), 1e-10);
    }

    @Test
    void theUnitsOfEquationsAndUnknownsDoNotMatter() {
        SimpleMatrix tridiagonal = matrix(N, N, (i, j) -> i == j ? 4 : Math.abs(i - j) == 1 ? -1 : 0);
        Sweep.someGrids(grid -> {
            for (SimpleMatrix core : new SimpleMatrix[] {random(N, N, 2), tridiagonal}) {
                for (int stride : new int[] {1, 7}) {
                    checkScaled(grid, core, graded(10, stride), graded(0, 1));
                    checkScaled(grid, core, graded(290, stride), graded(0, 1));
                    checkScaled(grid, core, graded(0, 1), graded(150, stride));
                    checkScaled(grid, core, graded(75, stride), graded(75, stride));
                }
            }
        });
    }

    @Test
    void norDoTheyInASparseSystem() {
        var random = new Random(1);
        for (int trial = 0; trial < 300; trial++) {
            boolean banded = trial % 2 == 0;
            SimpleMatrix core = matrix(N, N, (i, j) -> {
                boolean present = banded ? Math.abs(i - j) == 1 : random.nextInt(N) < 3;
                return i == j ? 4 : present ? random.nextDouble(-1, 1) : 0;
            });
            double[] rows = graded(100, 1 + random.nextInt(N - 1));
            double[] cols = graded(100, 1 + random.nextInt(N - 1));
            Sweep.on(1 + trial % 3 / 2, 1 + trial % 5 / 4, 3, grid -> checkScaled(grid, core, rows, cols));
        }
    }

    @Test
    void theDeterminantOfATriangleIsTheProductOfItsDiagonal() {
        int n = 200;
        SimpleMatrix full = random(n, n, 7);
        SimpleMatrix lower = matrix(n, n, (i, j) -> i >= j ? at(full, i, j) : 0);
        double product = IntStream.range(0, n).mapToDouble(j -> full.get(j, j)).reduce(1, (x, y) -> x * y);
        Sweep.someGrids(grid -> {
            for (SimpleMatrix triangle : new SimpleMatrix[] {lower, lower.transpose()}) {
                Lu lu = DdMatrix.of(grid, triangle).lu();
                assertEquals(1, lu.determinant() / product, 1e-12);
                assertTrue(lu.isSingular());
            }
        });
    }

    @Test
    void soItIsWhereTheTriangleIsOnlyIllConditioned() {
        for (int n = 10; n < 60; n += 7) {
            SimpleMatrix full = random(n, n, n);
            SimpleMatrix lower = matrix(n, n, (i, j) -> i >= j ? at(full, i, j) : 0);
            double product =
                    IntStream.range(0, n).mapToDouble(j -> full.get(j, j)).reduce(1, (x, y) -> x * y);
            Sweep.someGrids(grid -> {
                DdMatrix a = DdMatrix.of(grid, lower);
                assertEquals(1, a.lu().determinant() / product, 1e-14);
                assertEquals(1, a.copy().luInPlace().determinant() / product, 1e-14);
                a.set(3, 3, 0);
                assertEquals(0, a.lu().determinant());
            });
        }
    }

    @Test
    void aLargeRowDoesNotWinThePivot() {
        Sweep.someGrids(grid -> {
            var a = new SimpleMatrix(new double[][] {{2, 2e20}, {1, 1}});
            DdMatrix distributed = DdMatrix.of(grid, a);
            assertArrayEquals(
                    new double[] {1, 1},
                    distributed.solve(DdMatrix.of(grid, new double[] {2e20, 2})).toArray(),
                    1e-15);
            Lu lu = distributed.lu();
            assertFactors(
                    lu.permute(distributed).toEjml(),
                    lu.lower().toEjml(),
                    lu.upper().toEjml());
            assertEquals(1, lu.rcond() * 2e20, 1e-10);
        });
    }

    @Test
    void rowsThatDifferOnlyThroughOneLargeColumn() {
        // Beside the first two rows once they are scaled down, the third row's 1e-20 would pass for a pivot.
        double[][] rows = {{1e30, 1, 1, 2}, {1e30, 2, 3, 1}, {0, 1e-20, 1, 1}, {1e30, 3, 1, 5}};
        Sweep.someGrids(grid -> {
            DdMatrix a = DdMatrix.of(grid, rows);
            double[] x = a.solve(a.mult(DdMatrix.of(grid, new double[] {1e-30, 1, 1, 1})))
                    .toArray();
            assertArrayEquals(new double[] {1, 1, 1, 1}, new double[] {1e30 * x[0], x[1], x[2], x[3]}, 1e-13);
        });
    }

    @Test
    void entriesAtTheEndsOfTheRange() {
        Sweep.someGrids(grid -> {
            for (double size : new double[] {1e308, 1e-310}) {
                DdMatrix a = DdMatrix.of(grid, 2, 2, (i, j) -> i + j == 2 ? -size : size);
                assertArrayEquals(new double[] {1, 0}, a.solve(a.getColumn(0)).toArray(), 1e-15);
                assertEquals(Math.log(2) + 2 * Math.log(size), a.lu().logAbsDeterminant(), 1e-10);
            }
        });
    }

    @Test
    void scalingDoesNotHideASingularMatrix() {
        SimpleMatrix core = times(random(N, N - 1, 3), random(N - 1, N, 4));
        double[] scales = graded(60, 7);
        Sweep.someGrids(grid -> {
            Lu lu = DdMatrix.of(grid, N, N, (i, j) -> scales[(int) i] * at(core, i, j) * scales[(int) j])
                    .lu();
            assertEquals(0, lu.determinantSign());
            assertThrows(SingularMatrixException.class, lu::invert);
        });
    }

    @Test
    void aPivotMadeOfRoundingErrorIsNoDeterminant() {
        Sweep.someGrids(grid -> {
            // The first and last rows are parallel. They cancel beside the diagonal, and the residue makes the pivot.
            for (double k : new double[] {3, 10, 49}) {
                assertEquals(
                        0,
                        DdMatrix.of(grid, new double[][] {{k, k, 0}, {0, 1, 1}, {1, 1, 0}})
                                .determinant());
            }
        });
    }

    /** The listed seeds mislead a condition estimate, make the inverse overflow, or make a pivot underflow. */
    @Test
    void noExactlySingularMatrixHasADeterminantOrASolution() {
        int[] hard = {4553, 13221, 53238, 53302, 89891, 94071, 108445};
        Sweep.someGrids(grid -> {
            int others = grid.world().size() == 1 ? 1000 : 10;
            IntStream.concat(IntStream.of(hard), IntStream.range(0, others)).forEach(seed -> {
                Lu lu = DdMatrix.of(grid, SingularMatrices.draw(seed)).lu();
                assertEquals(0, lu.determinantSign(), "seed " + seed);
                assertTrue(lu.isSingular(), "seed " + seed);
            });
        });
    }

    /** Consecutive Fibonacci numbers have a determinant of ±1, and a condition number of up to 10¹⁵ here. */
    @Test
    void aNearlySingularMatrixKeepsItsDeterminant() {
        Sweep.on(2, 1, 1, grid -> {
            double sign = 1;
            for (double[] f = {1, 1, 2}; f[1] < 1.5e7; f = new double[] {f[1], f[2], f[1] + f[2]}, sign = -sign) {
                DdMatrix a = DdMatrix.of(grid, new double[][] {{f[0], f[1]}, {f[1], f[2]}});
                assertEquals(sign, a.determinant(), 0x1p-51 * f[2] * f[2]);
                assertArrayEquals(
                        new double[] {sign * f[2], -sign * f[1]},
                        a.solve(DdMatrix.of(grid, new double[] {1, 0})).toArray(),
                        1e-12 * f[2]);
            }
        });
    }

    @Test
    void aTriangleHasADeterminantEvenIfItsInverseOverflows() {
        Sweep.on(
                2,
                2,
                16,
                grid -> assertEquals(
                        1,
                        DdMatrix.of(grid, 120, 120, (i, j) -> i == j ? 1 : j == i + 1 ? -1024 : 0)
                                .determinant()));
    }

    @Test
    void wilkinsonsMatrixIsSolvedDespiteItsGrowth() {
        Sweep.someGrids(grid -> {
            for (int n : new int[] {11, 30, 71}) {
                SimpleMatrix a = matrix(n, n, (i, j) -> i == j || j == n - 1 ? 1 : i > j ? -1 : 0);
                SimpleMatrix b = random(n, 2, 5);
                Lu lu = distribute(grid, a, n).lu();
                assertSolves(a, lu.solve(b), b);
                assertEquals(1, lu.determinant() / Math.scalb(1.0, n - 1), 1e-12);
                assertEquals(1, lu.rcond() * n, 0.5);
                if (n > 11) {
                    Lu inPlace = DdMatrix.of(grid, a).luInPlace();
                    String message = assertThrows(TesseraException.class, () -> inPlace.solve(b))
                            .getMessage();
                    assertTrue(message.contains("unstable"), message);
                }
            }
        });
    }

    @Test
    void hilbertMatricesAreSolvedWhileADigitIsLeft() {
        Sweep.someGrids(grid -> {
            DdMatrix a = DdMatrix.hilbert(grid, 11);
            SimpleMatrix b = random(11, 1, 6);
            assertSolves(a.toEjml(), a.solve(b), b);
            assertSolves(a.toEjml(), a.cholesky().solve(b), b);
            assertThrows(SingularMatrixException.class, DdMatrix.hilbert(grid, 14)::invert);
            assertThrows(NotPositiveDefiniteException.class, DdMatrix.hilbert(grid, 14)::cholesky);
        });
    }

    @Test
    void aSemidefiniteMatrixIsRefusedWhateverTheSignOfItsRoundingError() {
        Sweep.someGrids(grid -> {
            for (int seed = 0; seed < 30; seed++) {
                SimpleMatrix root = random(13, 12, seed);
                assertThrows(
                        NotPositiveDefiniteException.class, DdMatrix.of(grid, times(root, root.transpose()))::cholesky);
            }
        });
    }

    @Test
    void choleskyAndLuFindANonFiniteEntryAnywhere() {
        Sweep.someGrids(grid -> {
            for (double bad : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
                for (int[] at : new int[][] {{0, 0, 0, 0}, {2, 9, 2, 9}, {9, 2, 9, 2}, {2, 9, 9, 2}}) {
                    DdMatrix a = DdMatrix.identity(grid, 11);
                    a.set(at[0], at[1], bad);
                    a.set(at[2], at[3], bad);
                    for (Executable call : List.<Executable>of(a::cholesky, a::lu)) {
                        String message =
                                assertThrows(TesseraException.class, call).getMessage();
                        assertTrue(message.contains("needs finite numbers"), message);
                    }
                }
            }
        });
    }

    @Test
    void aLargeColumnDoesNotHideAsymmetryFromCholesky() {
        Sweep.someGrids(grid -> {
            DdMatrix a = DdMatrix.of(grid, new double[][] {{1e40, 1e19, 1e19}, {1e19, 1, 0.5}, {1e19, -0.5, 1}});
            assertThrows(NotPositiveDefiniteException.class, a::cholesky);
        });
    }
}
