package tessera.dmat.spectral;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Residuals.EPSILON;
import static tessera.dmat.Residuals.assertBelow;
import static tessera.dmat.Residuals.norm;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.spectral.DecompositionTest.assertRefused;
import static tessera.dmat.spectral.SpectralChecks.descending;
import static tessera.dmat.spectral.SpectralChecks.matrix;
import static tessera.dmat.spectral.SpectralChecks.scaled;
import static tessera.dmat.spectral.SpectralChecks.sequence;

import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.dmat.DdMatrix;
import tessera.dmat.LargestEigen;
import tessera.dmat.Sweep;
import tessera.dmat.spectral.SpectralChecks.Entries;

class LargestEigenTest {
    /** Orders for the QR algorithm, for a short trial of Arnoldi's method, and for that in full. */
    private static final int SMALL = 30;

    private static final int MEDIUM = 140;
    private static final int LARGE = 520;

    @Test
    void moduliAreEjmlsOnEveryLayout() {
        Sweep.grids(grid -> {
            int n = Sweep.SIZES.get(1 + (grid.blockSize() + grid.cols()) % 4);
            SimpleMatrix a = Sweep.random(n, n, 1);
            var oracle = a.eig();
            double[] moduli =
                    descending(sequence(n, j -> oracle.getEigenvalue(j).getMagnitude()));
            int count = Math.min(n, 3 * grid.rows());
            assertArrayEquals(
                    Arrays.copyOf(moduli, count),
                    checked(a, distribute(grid, a, n), count).moduli(),
                    1e-12);
        });
    }

    @Test
    void arnoldiGivesTheSameComplexVectorsOnEveryLayout() {
        SimpleMatrix a = hidden(LARGE, new double[][] {{3, -4, 1}, {4, 3, 1}, {0, 0, -6}});
        SimpleMatrix[] first = new SimpleMatrix[1];
        Sweep.someGrids(grid -> {
            LargestEigen eigen = checked(a, distribute(grid, a, grid.rows() + grid.cols()), 2);
            assertArrayEquals(new double[] {-6, 3}, eigen.realParts(), 1e-12);
            assertArrayEquals(new double[] {0, 4}, eigen.imaginaryParts(), 1e-12);
            DdMatrix parts = eigen.realVectors().cbind(eigen.imaginaryVectors());
            if (grid.world().size() == 1) {
                first[0] = parts.toEjml();
            }
            SpectralChecks.assertClose(first[0], parts, 1e-11);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {SMALL, MEDIUM, LARGE})
    void repeatedDefectiveAndEqualModuli(int n) {
        SimpleMatrix repeated = hidden(n, new double[][] {{4, 0, 0, 1}, {0, 4, 0, 1}, {0, 0, 4, 1}, {0, 0, 0, 3}});
        SimpleMatrix defective = hidden(n, new double[][] {{4, 1, 0}, {0, 4, 1}, {0, 0, 4}});
        SimpleMatrix periodic = hidden(n, new double[][] {{0, 4, 0, 0}, {0, 0, 4, 0}, {0, 0, 0, 4}, {4, 0, 0, 0}});
        Sweep.on(1, 2, 64, grid -> {
            LargestEigen triple = checked(repeated, DdMatrix.of(grid, repeated), 4);
            assertArrayEquals(new double[] {4, 4, 4, 3}, triple.realParts(), 1e-12);
            assertEquals(
                    4, triple.realVectors().cbind(triple.imaginaryVectors()).rank(1e-6));

            for (int count : new int[] {1, 3}) {
                LargestEigen jordan = checked(defective, DdMatrix.of(grid, defective), count);
                double error = Math.hypot(jordan.realParts()[0] - 4, jordan.imaginaryParts()[0]);
                assertTrue(error < 1e-4 && error < 10 * jordan.errorEstimates()[0], () -> "error " + error);
            }

            assertArrayEquals(
                    new double[] {4},
                    checked(periodic, DdMatrix.of(grid, periodic), 1).realParts(),
                    1e-12);
            LargestEigen circle = checked(periodic, DdMatrix.of(grid, periodic), 4);
            assertArrayEquals(new double[] {4, 0, 0, -4}, circle.realParts(), 1e-12);
            assertArrayEquals(new double[] {0, 4, -4, 0}, circle.imaginaryParts(), 1e-12);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {SMALL, MEDIUM, LARGE})
    void krylovSpacesThatEndEarlyAndExtremeScales(int n) {
        Sweep.on(2, 1, 64, grid -> {
            for (double unit : new double[] {0, 1, 1e-300, 1e300}) {
                SimpleMatrix identity = SimpleMatrix.identity(n).scale(unit);
                assertArrayEquals(
                        new double[] {unit, unit},
                        checked(identity, DdMatrix.of(grid, identity), 2).realParts(),
                        1e-13 * unit);
            }
            SimpleMatrix rankOne = matrix(n, n, (_, j) -> j % 2);
            assertArrayEquals(
                    new double[] {n / 2.0, 0, 0},
                    checked(rankOne, DdMatrix.of(grid, rankOne), 3).moduli(),
                    1e-11);
        });
    }

    @Test
    void aCyclicPermutationIsSolvedAlsoWhereArnoldiCannot() {
        Sweep.on(1, 2, 64, grid -> {
            SimpleMatrix cycle = matrix(SMALL, SMALL, (i, j) -> j == (i + 1) % SMALL ? 1 : 0);
            double sine = Math.sin(2 * Math.PI / SMALL);
            assertArrayEquals(
                    new double[] {0, sine, -sine},
                    checked(cycle, DdMatrix.of(grid, cycle), 3).imaginaryParts(),
                    1e-14);
            assertEquals(
                    1,
                    DdMatrix.of(grid, LARGE, LARGE, (i, j) -> j == (i + 1) % LARGE ? 1 : 0)
                            .eigenLargest(1)
                            .realParts()[0],
                    1e-12);
        });
    }

    @Test
    void unitsOfTheVariablesDoNotMatter() {
        SimpleMatrix plain = hidden(LARGE, new double[][] {{3, -4, 1}, {4, 3, 1}, {0, 0, -6}});
        SimpleMatrix a = matrix(LARGE, LARGE, (i, j) -> plain.get(i, j) * Math.pow(10, i % 13 - j % 13));
        Sweep.on(2, 2, 16, grid -> {
            LargestEigen eigen = checked(a, DdMatrix.of(grid, a), 2);
            assertArrayEquals(new double[] {-6, 3}, eigen.realParts(), 1e-12);
            assertArrayEquals(new double[] {0, 4}, eigen.imaginaryParts(), 1e-12);
        });
    }

    /** Rounding moves the eigenvalue of a Jordan block of order 30 by 0.3, to the other side of 1. */
    @Test
    void valuesThatRoundingDecidesAreRefusedUnlessTheMatrixIsTriangular() {
        SimpleMatrix jordan = matrix(SMALL, SMALL, (i, j) -> i == j ? 0.9 : j == i + 1 ? 1 : 0);
        Sweep.on(1, 2, 64, grid -> {
            assertArrayEquals(
                    new double[] {0.9, 0.9},
                    checked(jordan, DdMatrix.of(grid, jordan), 2).moduli());
            assertRefused(
                    "sensitive to rounding",
                    () -> DdMatrix.of(grid, hidden(SMALL, jordan.toArray2())).eigenLargest(1),
                    () -> DdMatrix.of(grid, hidden(LARGE, jordan.scale(8).toArray2()))
                            .eigenLargest(1));
        });
    }

    @Test
    void aStableMatrixCanHaveALargeSingularValue() {
        Sweep.on(1, 2, 1, grid -> {
            DdMatrix a = DdMatrix.of(grid, new SimpleMatrix(new double[][] {{0.5, 10}, {0.001, 0.5}}));
            assertEquals(0.6, a.eigenLargest(1).moduli()[0], 1e-15);
            assertRefused("shorter side", () -> a.eigenLargest(0), () -> a.eigenLargest(3));
            assertRefused("square", () -> DdMatrix.zeros(grid, 2, 3).eigenLargest(1));
            assertRefused("finite", () -> a.plus(Double.NaN).eigenLargest(1));
        });
        Sweep.on(
                1,
                1,
                64,
                grid -> assertRefused(
                        "at most 236", () -> DdMatrix.zeros(grid, 2049, 2049).eigenLargest(237)));
    }

    /** A dense matrix with the eigenvalues of a leading block, and others of modulus up to 1. */
    private static SimpleMatrix hidden(int n, double[][] leading) {
        int k = leading.length;
        Entries entries = (i, j) -> i < k && j < k ? leading[i][j] : i == j ? Math.sin(i) : 0;
        SimpleMatrix t = matrix(n, n, entries);
        SimpleMatrix u = SpectralChecks.orthonormal(n, 1, 1);
        SimpleMatrix half = t.minus(u.scale(2).mult(u.transpose().mult(t)));
        return half.minus(half.mult(u).scale(2).mult(u.transpose()));
    }

    /** Checks the residuals, the lengths and the phases of the vectors. */
    private static LargestEigen checked(SimpleMatrix a, DdMatrix distributed, int count) {
        LargestEigen eigen = distributed.eigenLargest(count);
        double[] real = eigen.realParts();
        double[] imaginary = eigen.imaginaryParts();
        SimpleMatrix x = eigen.realVectors().toEjml();
        SimpleMatrix y = eigen.imaginaryVectors().toEjml();
        if (SpectralChecks.agreeOn(distributed.grid().world(), real, imaginary, eigen.errorEstimates())) {
            double residual = norm(a.mult(x).minus(scaled(x, real)).plus(scaled(y, imaginary)))
                    + norm(a.mult(y).minus(scaled(y, real)).minus(scaled(x, imaginary)));
            assertBelow(6, residual, a.getNumRows() * 2 * EPSILON * norm(a), "residual");
            for (int j = 0; j < count; j++) {
                assertEquals(
                        1, Math.hypot(x.getColumn(j).normF(), y.getColumn(j).normF()), 1e-13);
                int column = j;
                double[] moduli = sequence(a.getNumRows(), i -> Math.hypot(x.get(i, column), y.get(i, column)));
                double largest = Arrays.stream(moduli).max().orElseThrow();
                int leader = 0;
                while (moduli[leader] < (1 - 0x1p-20) * largest) {
                    leader++;
                }
                assertEquals(moduli[leader], x.get(leader, j));
            }
        }
        return eigen;
    }
}
