package tessera.dmat.spectral;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Residuals.times;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.spectral.DecompositionTest.assertRefused;
import static tessera.dmat.spectral.SpectralChecks.assertClose;
import static tessera.dmat.spectral.SpectralChecks.matrix;
import static tessera.dmat.spectral.SpectralChecks.sequence;

import java.util.Arrays;
import java.util.List;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.dmat.DdMatrix;
import tessera.dmat.Pca;
import tessera.dmat.Sweep;

class PcaTest {
    private static final int[][] SHAPES = {{2, 1}, {13, 13}, {17, 6}, {90, 4}, {4, 90}};

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tallSquareAndWideDataAgreeWithEjmlsSvd(boolean scale) {
        Sweep.someGrids(grid -> {
            int kind = grid.cols();
            for (int[] shape : SHAPES) {
                int n = shape[0];
                int p = shape[1];
                SimpleMatrix noise = Sweep.random(n, p, 1);
                SimpleMatrix x = matrix(n, p, (i, j) -> j + (1 + j % 3) * noise.get(i, j));
                double[] means = sequence(p, j -> x.getColumn(j).elementSum() / n);
                double[] units =
                        sequence(p, j -> scale ? x.getColumn(j).minus(means[j]).normF() / Math.sqrt(n - 1) : 1);
                SimpleMatrix z = matrix(n, p, (i, j) -> (x.get(i, j) - means[j]) / units[j]);
                double[] values = z.svd(true).getSingularValues();

                Pca pca = distribute(grid, x, kind++).pca(scale);
                double[] shares = sequence(values.length, j -> Math.pow(values[j] / z.normF(), 2));
                SpectralChecks.agreeOn(grid.world(), pca.center(), pca.scale(), pca.standardDeviations());
                assertArrayEquals(means, pca.center(), 1e-13);
                assertArrayEquals(units, pca.scale(), 1e-13);
                assertArrayEquals(
                        sequence(values.length, j -> values[j] / Math.sqrt(n - 1)), pca.standardDeviations(), 1e-12);
                assertArrayEquals(shares, pca.varianceShares(), 1e-13);
                SimpleMatrix loadings = pca.loadings().toEjml();
                assertClose(z.mult(loadings), pca.scores(), 1e-12);
                assertClose(SimpleMatrix.identity(values.length), pca.loadings().crossprod(), 1e-13);
                assertClose(
                        SimpleMatrix.diag(sequence(values.length, j -> values[j] * values[j])),
                        pca.scores().crossprod(),
                        1e-12);

                for (int count : new int[] {0, 1, 40}) {
                    SimpleMatrix fresh = Sweep.random(count, p, 2);
                    SimpleMatrix shifted = matrix(count, p, (i, j) -> means[j] + units[j] * fresh.get(i, j));
                    DdMatrix projected = pca.project(distribute(grid, shifted, kind + count));
                    assertClose(times(fresh, loadings), projected, 1e-12);
                }
            }
        });
    }

    /** Whole numbers stay exact when 2⁵² is added, though their mean does not. */
    @ParameterizedTest
    @ValueSource(ints = {7, 200})
    void aHugeMeanCostsNoDigits(int rows) {
        SimpleMatrix small = Sweep.random(rows, 5, 3).elementOp((int _, int _, double x) -> Math.rint(50 + 4 * x));
        Sweep.on(2, 2, 2, grid -> {
            for (boolean scale : new boolean[] {false, true}) {
                Pca expected = DdMatrix.of(grid, small).pca(scale);
                Pca shifted = DdMatrix.of(grid, small.plus(0x1p52)).pca(scale);
                assertArrayEquals(expected.standardDeviations(), shifted.standardDeviations(), 1e-13);
                assertClose(expected.scores().toEjml(), shifted.scores(), 1e-12);
                assertClose(expected.scores().toEjml(), shifted.project(small.plus(0x1p52)), 1e-12);
            }
        });
    }

    /** Through the covariance matrix, a component of 10⁻¹⁰ would be lost in rounding. */
    @Test
    void aTinyComponentKeepsItsDigits() {
        double tiny = 0x1p-33;
        Sweep.on(3, 1, 2, grid -> {
            DdMatrix x =
                    DdMatrix.of(grid, 64, 2, (i, j) -> (i % 2 * 2 - 1) + tiny * (i % 4 < 2 ? 1 : -1) * (2 * j - 1));
            assertEquals(1, x.pca().standardDeviations()[1] / (tiny * Math.sqrt(2 * 64 / 63.0)), 1e-5);
        });
    }

    @Test
    void newRowsAreMatchedByName() {
        SimpleMatrix x = Sweep.random(20, 3, 4);
        Sweep.on(1, 2, 2, grid -> {
            DdMatrix data = DdMatrix.of(grid, x);
            data.setColnames(List.of("a", "b", "c"));
            Pca pca = data.pca(true, 2);
            assertEquals(List.of("PC1", "PC2"), pca.scores().colnames());
            assertEquals(3, pca.standardDeviations().length);

            DdMatrix shuffled = DdMatrix.of(grid, 20, 4, (i, j) -> j == 3 ? Double.NaN : x.get((int) i, 2 - (int) j));
            shuffled.setColnames(List.of("c", "b", "a", "other"));
            assertClose(pca.scores().toEjml(), pca.project(shuffled), 1e-14);
            shuffled.setColnames(List.of("c", "b", "a", "b"));
            assertRefused("one column named 'b'", () -> pca.project(shuffled));

            SimpleMatrix gappy = pca.project(new SimpleMatrix(new double[][] {{1, Double.NaN, 1}, {1, 1, 1}}))
                    .toEjml();
            assertTrue(Arrays.stream(gappy.toArray2()[0]).allMatch(Double::isNaN));
            assertTrue(Arrays.stream(gappy.toArray2()[1]).allMatch(Double::isFinite));
        });
    }

    @Test
    void badDataIsRefused() {
        Sweep.on(2, 2, 2, grid -> {
            DdMatrix constant = DdMatrix.of(grid, 9, 3, (i, j) -> j == 1 ? 0.1 : i);
            assertRefused("Column 1 (from 0) is constant", () -> constant.pca(true));
            assertRefused("shorter side", () -> constant.pca(false, 4));
            assertRefused("two rows", DdMatrix.zeros(grid, 1, 3)::pca, DdMatrix.zeros(grid, 3, 0)::pca);
            assertRefused("finite", DdMatrix.of(grid, 9, 3, (i, _) -> i == 8 ? Double.NaN : i)::pca);
            assertRefused("the 3 columns", () -> constant.pca().project(DdMatrix.zeros(grid, 2, 2)));
            assertEquals(1, constant.pca().varianceShares()[0], 1e-15);
        });
    }
}
