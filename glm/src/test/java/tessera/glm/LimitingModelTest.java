package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;
import tessera.glm.Predictions.Scale;
import tessera.glm.family.Family;
import tessera.glm.family.Link;
import tessera.table.Table;

/** What a separated fit predicts, after it has been saved and loaded. */
class LimitingModelTest {
    private static final double INF = Double.POSITIVE_INFINITY;
    private static final double NA = Double.NaN;

    private static Model saved(GlmFit fit) {
        return (Model) Runs.load(Runs.text(fit.model()::write));
    }

    /** Also checks that it gives the fitted rows their fitted values. */
    private static Model limit(int ranks, Data data, Glm glm) {
        return data.with(ranks, table -> {
            GlmFit fit = glm.fit(table);
            assertEquals(Status.SEPARATED, fit.summary().status());
            Model model = saved(fit);
            assertArrayEquals(fit.fitted(), model.predict(table).values(), 1e-6);
            return model;
        });
    }

    private static Table predict(int ranks, Model model, Data rows, Scale scale) {
        return rows.with(ranks, table -> model.predict(table, scale).table(true).collect());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void rareLevelsGetTheirLimitsAndTheRestOrdinaryValues(int ranks) {
        var random = new Random(1);
        // In the first three rows, a = up and b = high have only events, and b = down has none.
        var data = new Data(400)
                .numbers("x", _ -> random.nextGaussian())
                .text("a", row -> row == 0 ? "up" : "a" + row % 9)
                .text("b", row -> row == 1 ? "high" : row == 2 ? "down" : "b" + row % 2)
                .numbers("y", row -> row < 2 || (row > 2 && random.nextBoolean()) ? 1 : 0)
                .numbers("w", row -> row < 3 ? 0 : 1);
        Glm glm = Glm.of("y ~ x + a + b", Family.binomial());
        Model model = limit(ranks, data, glm);
        var rows = new Data(5)
                .numbers("x", 0.5, -40, 40, 0, 0)
                .text("a", List.of("a3", "up", "a1", "up", "up")::get)
                .text("b", List.of("b1", "b1", "down", "high", "down")::get);
        Model ordinary = data.with(1, table -> glm.withWeights("w").fit(table).model());
        for (Scale scale : Scale.values()) {
            Table expected = predict(1, ordinary, rows, scale);
            Table found = predict(ranks, model, rows, scale);
            double high = scale == Scale.LINK ? INF : 1;
            assertArrayEquals(
                    new double[] {expected.numbers("prediction")[0], high, scale == Scale.LINK ? -INF : 0, high, NA},
                    found.numbers("prediction"),
                    1e-8);
            assertArrayEquals(
                    new double[] {expected.numbers("std_error")[0], NA, NA, NA, NA}, found.numbers("std_error"), 1e-8);
        }
        PredictionCounts counts = rows.with(ranks, table -> model.predict(table).counts());
        assertEquals(List.of(3L, 1L), List.of(counts.atLimit(), counts.count(EmptyRows.Cause.NO_LIMIT)));
    }

    @ParameterizedTest
    @CsvSource({"1,0,1", "2,1.7e9,1", "3,0,1e-20", "7,-2000,1e12"})
    void theGapOfACompletelySeparatedPredictorIsLeftEmpty(int ranks, double origin, double unit) {
        var data = new Data(200).numbers("x", row -> (origin + row) * unit).numbers("y", row -> row < 100 ? 0 : 1);
        Model model = limit(ranks, data, Glm.of("y ~ x", Family.binomial()));
        assertEquals(2, model.limit.rays().size());
        double[] at = {-1e6, 98.5, 99, 99.25, 99.75, 100, 1e6};
        var rows = new Data(at.length).numbers("x", row -> (origin + at[row]) * unit);
        assertArrayEquals(
                new double[] {0, 0, 0, NA, NA, 1, 1},
                predict(ranks, model, rows, Scale.RESPONSE).numbers("prediction"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void aBaselineThatIsClosedLeavesTheOtherDaysTheirForecast(int ranks) {
        var data = new Data(140)
                .text("day", row -> "d" + row % 7)
                .numbers("t", row -> 19_000 + row)
                .numbers("y", row -> row % 7 == 0 ? 0 : 5 + row % 11);
        for (Family family : List.of(Family.poisson(), Family.named("quasipoisson"), Family.negativeBinomial())) {
            Model model = limit(ranks, data, Glm.of("y ~ t + day + I(2 * t)", family));
            var future = new Data(7).text("day", row -> "d" + row).numbers("t", row -> 19_140 + row);
            double[] means = predict(ranks, model, future, Scale.RESPONSE).numbers("prediction");
            assertEquals(0, means[0]);
            assertTrue(Arrays.stream(means).skip(1).allMatch(mean -> mean > 5 && mean < 16));
        }
    }

    @Test
    void aMeanThatGrowsWithoutBoundIsLeftEmpty() {
        var data = new Data(6).numbers("x", 0, 0, 0, 0, 1, 2).numbers("y", 1, 2, 3, 2, 0, 0);
        Model model = limit(2, data, Glm.of("y ~ x", Family.poisson()));
        var rows = new Data(3).numbers("x", -1, 0, 0.001);
        assertArrayEquals(
                new double[] {NA, 2, 0}, predict(2, model, rows, Scale.RESPONSE).numbers("prediction"), 1e-9);
        assertEquals(INF, predict(2, model, rows, Scale.LINK).numbers("prediction")[0]);
    }

    /** Small whole numbers give ties, nested separation and rows on the faces of the cone. */
    @ParameterizedTest
    @CsvSource({"binomial,logit,1", "binomial,probit,2", "binomial,cloglog,3", "poisson,log,1", "binomial,logit,7"})
    void predictionsFollowWhatAllSeparatingDirectionsAgreeOn(String family, String link, int ranks) {
        Glm glm = Glm.of("y ~ a + b", Family.named(family).withLink(Link.named(link)));
        var grid = new Data(49).numbers("a", row -> row % 7 - 1).numbers("b", row -> row / 7 - 1);
        var kinds = Spmd.local(ranks, world -> {
            var seen = new TreeSet<Double>();
            for (int seed = 0; seed < 20 + 200 / (ranks * ranks); seed++) {
                var random = new Random(977L * seed * seed + seed);
                var data = new Data(4 + random.nextInt(10))
                        .numbers("a", _ -> random.nextInt(4))
                        .numbers("b", _ -> random.nextInt(3));
                data.numbers("y", row -> data.get("a", row) - data.get("b", row) + random.nextInt(2) > 1 ? 1 : 0);
                GlmFit fit = glm.fit(data.on(world));
                if (fit.summary().rank() == 3) {
                    Model model = saved(fit);
                    assertArrayEquals(
                            fit.fitted(), model.predict(data.on(world)).values(), 1e-6, "seed " + seed);
                    double[] eta = model.predict(grid.on(world), Scale.LINK)
                            .table(false)
                            .collect()
                            .numbers("prediction");
                    List<double[]> edges = SeparationTest.separatingEdges(data, family.equals("binomial"));
                    for (int row = 0; row < grid.rows; row++) {
                        double expected = limitAlong(edges, grid.get("a", row), grid.get("b", row));
                        double found = Double.isFinite(eta[row]) ? 0 : eta[row];
                        String place = "seed " + seed + ", row " + row;
                        if (model.limit.stages().isEmpty() || expected == 0) {
                            assertEquals(expected, found, place);
                            seen.add(expected);
                        } else {
                            // Stages follow one direction, so they never contradict what all agree on.
                            assertTrue(found != 0 && found != -expected, place);
                        }
                    }
                }
            }
            return seen;
        });
        assertEquals(List.of(-INF, 0.0, INF, NA), List.copyOf(kinds.getFirst()));
    }

    private static double limitAlong(List<double[]> edges, double a, double b) {
        boolean up = edges.stream().anyMatch(edge -> edge[0] + edge[1] * a + edge[2] * b > 0);
        boolean down = edges.stream().anyMatch(edge -> edge[0] + edge[1] * a + edge[2] * b < 0);
        return (up ? INF : 0) - (down ? INF : 0);
    }

    private static Data leaking(int rows, int predictors) {
        var random = new Random(5);
        var data = new Data(rows).numbers("y", row -> row % 2);
        IntStream.range(0, predictors).forEach(j -> data.numbers("x" + j, _ -> random.nextGaussian()));
        return data.numbers("leak", row -> row % 2 + random.nextDouble() / 2);
    }

    @ParameterizedTest
    @CsvSource({"1,5000,2", "2,600,30", "3,2000,5", "7,3000,1", "2,26000,40"})
    void completeSeparationInManyColumnsKeepsItsFittedValuesAndNoRows(int ranks, int rows, int predictors) {
        Model model = limit(ranks, leaking(rows, predictors), Glm.of("y ~ .", Family.binomial()));
        assertEquals(List.of(), model.limit.rays());
        assertTrue(Runs.text(model::write).length() < 1000 * (predictors + 2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void theGapOfSeveralMeasurementsIsLeftEmpty(int ranks) {
        // The classes mirror each other in the line a + b = 0.
        var data = new Data(40)
                .numbers("a", row -> (row % 2 * 2 - 1) * (1.5 + Math.floorDiv(row, 2) % 5))
                .numbers("b", row -> (row % 2 * 2 - 1) * (2.5 + Math.floorDiv(row, 10)))
                .numbers("y", row -> row % 2);
        Model model = limit(ranks, data, Glm.of("y ~ a + b", Family.binomial()));
        var rows = new Data(4).numbers("a", -15, -0.15, 1.4, 15).numbers("b", -25, -0.25, 2.3, 25);
        assertArrayEquals(
                new double[] {0, NA, NA, 1},
                predict(ranks, model, rows, Scale.RESPONSE).numbers("prediction"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7})
    void aMeasurementIsKeptOnlyAsItsBoundsWithinALevel(int ranks) {
        var random = new Random(3);
        var data = new Data(300)
                .text("g", row -> "g" + row % 5)
                .text("h", row -> "h" + row % 7)
                .numbers("x", row -> row % 2 + random.nextDouble() / 2)
                .numbers("y", row -> row % 2);
        Model bounded = limit(ranks, data, Glm.of("y ~ g + x", Family.binomial()));
        assertEquals(10, bounded.limit.rays().size());
        Model crossed = limit(ranks, data, Glm.of("y ~ g + h + x", Family.binomial()));
        assertEquals(List.of(), crossed.limit.rays());
    }

    /** Ties, rare levels and far origins give several stages, and rows on the faces of the cone. */
    @ParameterizedTest
    @CsvSource({"g + a,1", "g * a,2", "g + h + a + b,3", "g * h,2", "'g + poly(a, 2)',1", "g * (a + b),1"})
    void theFittedRowsGetTheirFittedValues(String terms, int ranks) {
        Glm glm = Glm.of("y ~ " + terms, Family.binomial());
        var separated = Spmd.local(ranks, world -> {
            int count = 0;
            for (int seed = 0; seed < 120 / ranks; seed++) {
                var random = new Random(977L * seed * seed + seed);
                double origin = new double[] {0, 2000.1, 1.7e9}[seed % 3];
                var data = new Data(12 + random.nextInt(60))
                        .text("g", row -> "g" + (row < 3 ? row : random.nextInt(1 + random.nextInt(3))))
                        .text("h", row -> "h" + row % 2)
                        .numbers("k", row -> row % 9 - 4)
                        .numbers("b", _ -> random.nextGaussian());
                data.numbers("a", row -> origin + 3.7 * data.get("k", row))
                        .numbers("y", row -> data.get("k", row) + random.nextInt(2) > 0 ? 1 : 0);
                GlmFit fit = glm.fit(data.on(world));
                if (fit.summary().status() == Status.SEPARATED
                        && fit.whyNoModel().isEmpty()) {
                    count++;
                    assertArrayEquals(
                            fit.fitted(), saved(fit).predict(data.on(world)).values(), 1e-5, "seed " + seed);
                }
            }
            return count;
        });
        assertTrue(separated.getFirst() > 10);
    }

    @Test
    void aDamagedLimitIsNamed() {
        var data = new Data(4).numbers("x", 1, 2, 3, 4).numbers("y", 0, 0, 1, 1);
        String json = Runs.text(limit(1, data, Glm.of("y ~ x", Family.binomial()))::write);
        assertTrue(json.contains("\"version\" : 2"));
        assertEquals(json, Runs.text(Runs.load(json)::write));
        for (String edited : List.of(json.replace("\"limit\"", "\"other\""), json.replace("[ 0, 1 ]", "[ 0, 2 ]"))) {
            Runs.assertFails(1, _ -> Runs.load(edited), "damaged", "\"limit\"");
        }
    }
}
