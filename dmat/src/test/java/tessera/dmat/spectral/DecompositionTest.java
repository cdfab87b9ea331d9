package tessera.dmat.spectral;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.spectral.SpectralChecks.assertClose;
import static tessera.dmat.spectral.SpectralChecks.assertValues;
import static tessera.dmat.spectral.SpectralChecks.checkedEigen;
import static tessera.dmat.spectral.SpectralChecks.checkedLeading;
import static tessera.dmat.spectral.SpectralChecks.checkedRange;
import static tessera.dmat.spectral.SpectralChecks.checkedSvd;
import static tessera.dmat.spectral.SpectralChecks.descending;
import static tessera.dmat.spectral.SpectralChecks.matrix;
import static tessera.dmat.spectral.SpectralChecks.sequence;
import static tessera.dmat.spectral.SpectralChecks.symmetric;

import java.util.List;
import java.util.function.ObjIntConsumer;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Op;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.dmat.Residuals;
import tessera.dmat.Svd;
import tessera.dmat.Sweep;
import tessera.dmat.SymmetricEigen;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** The symmetric eigenproblem and the SVD on every layout. */
class DecompositionTest {
    /** Square, reduced directly, reduced after QR, and tall; each also as its transpose. */
    private static final int[][] SHAPES = {{0, 0}, {4, 0}, {1, 1}, {2, 1}, {4, 4}, {17, 13}, {13, 4}, {17, 1}, {45, 4}};

    @Test
    void eigenvaluesAreEjmls() {
        Sweep.grids(grid -> {
            for (int n : Sweep.SIZES) {
                SimpleMatrix a = symmetric(n, 1);
                DdMatrix distributed = distribute(grid, a, n + grid.blockSize());
                double[] values = checkedEigen(a, distributed).eigenvalues();
                checkedRange(
                        a,
                        distributed,
                        values,
                        n / 4,
                        grid.blockSize() == 1 ? n : grid.blockSize() == 2 && n == 4 ? 1 : 3 * n / 5);
                Residuals.assertSameEntries(a, distributed);
                if (n > 0) {
                    var oracle = a.eig();
                    assertValues(descending(sequence(n, j -> oracle.getEigenvalue(j).real)), values);
                }
            }
        });
    }

    @Test
    void singularValuesAreEjmls() {
        Sweep.grids(grid -> {
            int kind = grid.blockSize();
            for (int[] shape : SHAPES) {
                SimpleMatrix upright = Sweep.random(shape[0], shape[1], 2);
                SimpleMatrix a = ++kind % 2 == 0 ? upright : upright.transpose();
                DdMatrix distributed = distribute(grid, a, kind);
                double[] values = checkedSvd(a, distributed).singularValues();
                Residuals.assertSameEntries(a, distributed);
                if (values.length > 0) {
                    assertValues(a.svd(true).getSingularValues(), values);
                    checkedLeading(a, distributed, values, 1 + kind % values.length);
                }
            }
        });
    }

    @Test
    void aMatrixOfOneBlockTakesFewerMessagesThanItHasColumns() {
        int n = 100;
        SimpleMatrix a = symmetric(n, 5);
        Sweep.on(1, 3, 128, grid -> {
            DdMatrix distributed = DdMatrix.of(grid, a);
            long before = grid.world().traffic().messagesSent();
            double[] values = distributed.eigenSymmetric().eigenvalues();
            assertTrue(grid.world().traffic().messagesSent() - before < n);
            assertValues(values, checkedEigen(a, distributed).eigenvalues());
            checkedRange(a, distributed, values, 3, 20);
            checkedSvd(a, distributed);
        });
    }

    @Test
    void severalPanelsGiveTheSameVectorsOnEveryLayout() {
        int n = Sweep.SEVERAL_PANELS;
        // Reversing its rows and columns leaves it as it is, so every vector has its largest magnitude twice.
        SimpleMatrix random = symmetric(n, 3);
        SimpleMatrix a = matrix(n, n, (i, j) -> random.get(i, j) + random.get(n - 1 - i, n - 1 - j));
        SimpleMatrix b = Sweep.random(n - 20, n, 4);
        List<SimpleMatrix> expected = Spmd.local(1, world -> {
                    Svd svd = DdMatrix.of(Grid.of(world), b).svd();
                    DdMatrix vectors =
                            DdMatrix.of(Grid.of(world), a).eigenSymmetric().eigenvectors();
                    return List.of(vectors.toEjml(), svd.u().toEjml(), svd.v().toEjml());
                })
                .getFirst();
        Sweep.someGrids(grid -> {
            int kind = grid.world().size() + grid.rows();
            SymmetricEigen eigen = checkedEigen(a, distribute(grid, a, kind));
            assertClose(expected.get(0), eigen.eigenvectors(), 1e-9);
            SymmetricEigen range = checkedRange(a, distribute(grid, a, kind), eigen.eigenvalues(), 5, 30);
            assertClose(expected.get(0).cols(5, 30), range.eigenvectors(), 1e-9);
            Svd svd = checkedSvd(b, distribute(grid, b, kind));
            assertClose(expected.get(1), svd.u(), 1e-9);
            assertClose(expected.get(2), svd.v(), 1e-9);
            Svd leading = checkedLeading(b, distribute(grid, b, kind), svd.singularValues(), 11);
            assertClose(expected.get(1).cols(0, 11), leading.u(), 1e-9);
            assertClose(expected.get(2).cols(0, 11), leading.v(), 1e-9);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void oneOrTwoRanksReduceALargeMatrixInTwoStages(int ranks) {
        int n = 643;
        SimpleMatrix a = matrix(n, n, (i, j) -> Math.min(i, j) + 1);
        double[] values = sequence(n, j -> 0.25 / Math.pow(Math.sin((2 * j + 1) * Math.PI / (4 * n + 2)), 2));
        Sweep.on(1, ranks, 64, grid -> {
            checkedRange(a, DdMatrix.of(grid, a), values, 2, 6);
            checkedLeading(a, DdMatrix.of(grid, a), values, 3);
        });
    }

    /** On a 2 x 2 grid, a collective is about one message from each rank. All vectors take one stage. */
    @Test
    void twoStagesCutTheCollectivesForEachColumn() {
        int n = 256;
        Sweep.on(2, 2, 16, grid -> {
            View a = View.zeros(grid.layout(n, n)).fill((i, j) -> Math.sin((i + 1.0) * (j + 1.0)));
            var problem = new BulgeChase.Problem(DelayedUpdate.bandwidth(a, 0), true, false);
            double chase = messagesForEachColumn(a, () -> BulgeChase.of(a, problem));
            assertTrue(chase > 1 && chase < 2, "the sweeps pass through the ranks, with " + chase + " messages");
            for (ObjIntConsumer<View> reduce :
                    List.<ObjIntConsumer<View>>of(Tridiagonalization::new, Bidiagonalization::new)) {
                double one = messagesForEachColumn(a, () -> reduce.accept(DelayedUpdate.workingCopy(grid, a, n), n));
                double two = messagesForEachColumn(a, () -> reduce.accept(DelayedUpdate.workingCopy(grid, a, 0), 0));
                assertTrue(
                        one > 4 && two - chase < 1,
                        one + " in one stage, and " + (two - chase) + " in the first of two");
            }
        });
    }

    /** Of the rank that sends most. */
    private static double messagesForEachColumn(View a, Runnable work) {
        long before = a.world().traffic().messagesSent();
        work.run();
        return a.world().allreduce(a.world().traffic().messagesSent() - before, Op.MAX) / (double) a.cols();
    }

    @Test
    void theNullVectorsOfAPathsLaplacianArePositive() {
        int n = 13;
        SimpleMatrix a = matrix(n, n, (i, j) -> Math.abs(i - j) == 1 ? -1 : i != j ? 0 : i == 0 || i == n - 1 ? 1 : 2);
        Sweep.someGrids(grid -> {
            Svd svd = checkedSvd(a, distribute(grid, a, grid.cols()));
            assertValues(sequence(n, j -> 2 + 2 * Math.cos(Math.PI * (j + 1) / n)), svd.singularValues());
            assertEquals(1 / Math.sqrt(n), svd.u().get(3, n - 1), 1e-13);
            assertEquals(1 / Math.sqrt(n), svd.v().get(3, n - 1), 1e-13);
        });
    }

    @Test
    void badInputIsRefusedOnAllRanksAndTheProgramGoesOn() {
        Sweep.on(2, 2, 2, grid -> {
            DdMatrix good = DdMatrix.of(grid, 5, 5, (i, j) -> i == j ? i : 0);
            DdMatrix lopsided = DdMatrix.of(grid, 5, 5, (i, j) -> i == 4 && j == 1 ? 1 : 0);
            assertRefused("symmetric", lopsided::eigenSymmetric, lopsided::eigenvaluesSymmetric);
            assertRefused("eigenLargest", lopsided::eigenSymmetric, () -> lopsided.eigenSymmetric(0, 1));
            assertRefused(
                    "Positions",
                    () -> good.eigenSymmetric(-1, 2),
                    () -> good.eigenSymmetric(3, 2),
                    () -> good.eigenSymmetric(0, 6));
            assertRefused("shorter side", () -> good.svd(0), () -> good.svd(6));
            assertRefused("square", DdMatrix.zeros(grid, 5, 4)::eigenSymmetric);
            for (double bad : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
                DdMatrix a = DdMatrix.of(grid, 5, 5, (i, j) -> i == 3 && j == 3 ? bad : 1);
                assertRefused("finite", a::eigenSymmetric, a::eigenvaluesSymmetric, a::svd, a::singularValues, a::rank);
                assertRefused("finite", a::conditionP2, a::pseudoInverse, () -> a.svd(1), () -> a.randomizedSvd(1, 1));
                assertRefused("finite", () -> a.solveMinimumNorm(good), () -> good.solveMinimumNorm(a));
                assertEquals(bad, a.norm2());
            }
            DdMatrix huge = DdMatrix.of(grid, 5, 5, (_, _) -> 1e308);
            assertRefused(
                    "largest double", huge::eigenSymmetric, huge::svd, huge::rank, () -> huge.randomizedSvd(1, 1));
            assertRefused("tolerance", () -> good.rank(Double.NaN), () -> good.pseudoInverse(-1));
            assertRefused("shorter side", () -> good.randomizedSvd(6, 1), () -> good.randomizedSvd(0, 1));
            assertRefused("0 or more", () -> good.randomizedSvd(1, -1, 0, 1));
            assertRefused("number of rows", () -> good.svd().solve(DdMatrix.zeros(grid, 4, 1)));
            assertArrayEquals(
                    new double[] {4, 3, 2, 1, 0}, good.eigenSymmetric().eigenvalues());
        });
    }

    static void assertRefused(String phrase, Executable... calls) {
        for (Executable call : calls) {
            String message = assertThrows(TesseraException.class, call).getMessage();
            assertTrue(message.contains(phrase), message);
        }
    }
}
