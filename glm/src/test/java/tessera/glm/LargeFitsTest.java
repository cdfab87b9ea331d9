package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.ejml.simple.SimpleOperations.ElementOpReal;
import org.junit.jupiter.api.Test;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.comm.Traffic;
import tessera.dmat.DdMatrix;
import tessera.glm.family.Family;
import tessera.grid.Grid;
import tessera.table.Table;

/** The shortcuts that large fits take give the answers of the plain method, and move little. */
class LargeFitsTest {
    private static Data logistic(int rows, int predictors) {
        var random = new Random(5);
        var data = new Data(rows);
        for (int j = 1; j <= predictors; j++) {
            int centre = j % 3 == 0 ? 10 : 0;
            data.numbers("x" + j, _ -> centre + random.nextGaussian());
        }
        return data.numbers(
                "y",
                row -> random.nextDouble() * (1 + Math.exp(data.get("x2", row) - data.get("x1", row) / 2)) < 1 ? 1 : 0);
    }

    @Test
    void aPilotAndReusedInformationEndAtTheMaximumWithItsOwnWeights() {
        int p = 41;
        Data data = logistic(70_000, p - 1);
        Glm glm = Glm.of("y ~ .", Family.binomial());
        Summary summary = data.fit(2, glm);

        var x = new SimpleMatrix(data.rows, p);
        x.fill(1);
        for (int j = 1; j < p; j++) {
            String name = "x" + j;
            x.setColumn(
                    j,
                    0,
                    IntStream.range(0, data.rows)
                            .mapToDouble(row -> data.get(name, row))
                            .toArray());
        }
        SimpleMatrix eta = x.mult(new SimpleMatrix(summary.coefficients().stream()
                .mapToDouble(Coefficient::estimate)
                .toArray()));
        SimpleMatrix mu = eta.elementOp((ElementOpReal) (_, _, value) -> 1 / (1 + Math.exp(-value)));
        SimpleMatrix residuals = mu.elementOp((ElementOpReal) (row, _, value) -> data.get("y", row) - value);
        SimpleMatrix weighted = x.elementOp((ElementOpReal) (row, _, value) -> value * mu.get(row) * (1 - mu.get(row)));
        SimpleMatrix covariance = x.transpose().mult(weighted).invert();
        SimpleMatrix step = covariance.mult(x.transpose().mult(residuals));
        for (int j = 0; j < p; j++) {
            double error = Math.sqrt(covariance.get(j, j));
            assertEquals(error, summary.coefficients().get(j).stdError(), 1e-8 * error);
            assertEquals(0, step.get(j), 1e-9 * error);
        }

        Summary elsewhere = data.fit(7, glm);
        assertEquals(summary.iterations(), elsewhere.iterations());
        Data.assertSameFit(summary, elsewhere, 1e-10);
    }

    /** Rows that are dropped, or that have no weight, must change nothing wherever the sample's runs fall. */
    @Test
    void aPilotPassesOverIncompleteRows() {
        var random = new Random(7);
        var data = new Data(90_000)
                .numbers("f", _ -> random.nextInt(10))
                .numbers("x", _ -> 100 + random.nextGaussian())
                .numbers("y", _ -> random.nextInt(4))
                .numbers("w", row -> row % 11 < 2 ? 0 : 1);
        data.numbers("holed", row -> data.get("w", row) == 0 ? Double.NaN : data.get("x", row));
        Summary weighted =
                data.fit(1, Glm.of("y ~ x + factor(f)", Family.poisson()).withWeights("w"));
        Data.assertSameFit(weighted, data.fit(5, Glm.of("y ~ holed + factor(f)", Family.poisson())), 1e-8);
    }

    @Test
    void manyLevelsStartFromTheNullModelAndEndAtTheirRates() {
        var random = new Random(8);
        int levels = 110;
        var data = new Data(levels * 820)
                .numbers("f", row -> row % levels)
                .numbers("o", _ -> 800 + random.nextDouble())
                .numbers("y", row -> random.nextInt(2 + row % levels % 7));
        var counts = new double[levels];
        var exposures = new double[levels];
        for (int row = 0; row < data.rows; row++) {
            counts[row % levels] += data.get("y", row);
            exposures[row % levels] += Math.exp(data.get("o", row) - 800);
        }
        for (int ranks : new int[] {1, 3}) {
            Summary summary = data.fit(ranks, Glm.of("y ~ factor(f) + offset(o)", Family.poisson()));
            for (int level = 1; level < levels; level++) {
                Coefficient found = summary.coefficients().get(level);
                assertEquals(
                        Math.log(counts[level] / exposures[level] * exposures[0] / counts[0]), found.estimate(), 1e-10);
                assertEquals(Math.sqrt(1 / counts[level] + 1 / counts[0]), found.stdError(), 1e-9);
            }
            double nullDeviance =
                    data.fit(ranks, Glm.of("y ~ offset(o)", Family.poisson())).deviance();
            assertEquals(nullDeviance, summary.nullDeviance(), 1e-10 * nullDeviance);
        }
    }

    @Test
    void factorsKeptAsCodesAgreeWithTheirDummyColumns() {
        var random = new Random(6);
        var data = new Data(3000)
                .numbers("f", _ -> random.nextInt(9))
                .numbers("g", _ -> random.nextInt(12))
                .numbers("x", row -> row % 50 == 0 ? Double.NaN : 5 + random.nextGaussian())
                .numbers("y", _ -> random.nextInt(6));
        String dummies = dummies("f", 9, "") + " + " + dummies("g", 12, "") + " + " + dummies("f", 9, " * x");
        for (Covariance kind : List.of(Covariance.MODEL, Covariance.HC0)) {
            Data.assertSameFit(
                    data.fit(1, Glm.of("y ~ x + " + dummies, Family.poisson()).withCovariance(kind)),
                    data.fit(
                            3,
                            Glm.of("y ~ x + factor(f) + factor(g) + x:factor(f)", Family.poisson())
                                    .withCovariance(kind)),
                    1e-9);
        }
    }

    private static String dummies(String column, int levels, String times) {
        return IntStream.range(1, levels)
                .mapToObj(level -> "I((" + column + " == " + level + ")" + times + " + 0)")
                .collect(Collectors.joining(" + "));
    }

    @Test
    void anIterationMovesPSquaredLogPWhateverNIs() {
        int p = 30;
        Glm glm = Glm.of("y ~ .", Family.binomial());
        for (int ranks : new int[] {4, 32}) {
            double[] perIteration = new double[2];
            for (int size = 0; size < 2; size++) {
                Data data = logistic(size == 0 ? 2000 : 20_000, p - 1);
                perIteration[size] = Spmd.local(ranks, world -> {
                            Table table = data.on(world);
                            Traffic before = world.traffic();
                            // The start is a pass too.
                            int passes = glm.fit(table).summary().iterations() + 1;
                            Traffic moved = world.traffic().minus(before);
                            return (double) (moved.bytesSent() + moved.bytesReceived()) / Double.BYTES / passes;
                        })
                        .stream()
                        .mapToDouble(Double::doubleValue)
                        .max()
                        .orElseThrow();
                // An allreduce sends and receives p² in each of log P rounds, and a broadcast sends it once more.
                double bound = 3.3 * p * p * Math.log(ranks) / Math.log(2);
                assertTrue(perIteration[size] > p * p && perIteration[size] < bound, Arrays.toString(perIteration));
            }
            assertEquals(perIteration[0], perIteration[1], 0.02 * perIteration[0]);
        }
    }

    @Test
    void everyRankHasTheSameBits() {
        Data data = logistic(500, 4);
        List<List<Coefficient>> all = Spmd.local(
                5,
                world -> Glm.of("y ~ . + poly(x1, 3) + I(x3^5)", Family.quasibinomial())
                        .withCovariance(Covariance.HC1)
                        .fit(data.on(world))
                        .summary()
                        .coefficients());
        all.forEach(mine -> assertEquals(all.getFirst(), mine));
    }

    @Test
    void aMatrixInAnyLayoutFitsAsItsTableDoes() {
        Data data = logistic(300, 3).numbers("w", row -> 1 + row % 3).numbers("o", row -> row % 2);
        Summary expected = data.fit(
                1,
                Glm.of("y ~ x1 + x2 + x3", Family.binomial()).withWeights("w").withOffset("o"));
        Summary through0 = data.fit(1, Glm.of("y ~ 0 + x1 + x2 + x3", Family.binomial()));
        Spmd.local(4, world -> {
            Grid grid = Grid.of(world, 2, 2, 2);
            var x = DdMatrix.of(grid, 300, 4, (i, j) -> j == 0 ? 1 : data.get("x" + j, (int) i));
            List<DdMatrix> vectors = List.of("y", "w", "o").stream()
                    .map(name -> DdMatrix.of(grid, 300, 1, (i, _) -> data.get(name, (int) i)))
                    .toList();
            DdMatrix y = vectors.getFirst();
            for (DdMatrix laidOut : List.of(x, x.redistribute(grid.blockCyclic(300, 4, 3)))) {
                Summary found = Glm.fit(laidOut, y, Family.binomial(), vectors.get(1), vectors.get(2))
                        .summary();
                Data.assertSameFit(expected, found, 1e-9);
                assertEquals(expected.nullDeviance(), found.nullDeviance(), 1e-9);
                assertEquals("x2", found.coefficients().get(1).term());
            }
            var named = DdMatrix.of(grid, 300, 3, (i, j) -> data.get("x" + (j + 1), (int) i));
            named.setColnames(List.of("age", "dose", "body mass"));
            Summary found = Glm.fit(named, y, Family.binomial()).summary();
            Data.assertSameFit(through0, found, 1e-9);
            assertEquals("`body mass`", found.coefficients().get(2).term());

            assertThrows(TesseraException.class, () -> Glm.fit(x, x, Family.binomial()));
            var holed = DdMatrix.of(grid, 300, 2, (i, _) -> i == 42 ? Double.NaN : 1);
            var error = assertThrows(TesseraException.class, () -> Glm.fit(holed, y, Family.binomial()));
            assertTrue(error.getMessage().contains("data row 43"), error.getMessage());
            return 0;
        });
    }
}
