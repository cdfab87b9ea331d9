package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.glm.MarginalEffects.Row;
import tessera.glm.family.Family;
import tessera.grid.Grid;

/** Deletions, marginal effects and term effects in the cases that R cannot check. */
class TermJudgingTest {
    private final Random random = new Random(2);
    private final Data data = new Data(240)
            .numbers("x", _ -> random.nextGaussian())
            .numbers("k", i -> i % 4)
            .text("g", i -> "g" + i % 3)
            .text("many", i -> "m" + (i < 120 ? i % 60 : 59))
            .numbers("y", i -> i % 3 == 2 ? 0 : random.nextInt(2))
            .numbers("v", _ -> random.nextGaussian());

    private List<Row> margins(Glm glm) {
        return data.with(3, table -> glm.fit(table).margins(0.95).rows());
    }

    @Test
    void whatTheDataCannotDetermineHasNoEffect() {
        data.numbers("twice", i -> 2 * data.get("x", i));
        assertEquals(
                List.of(true, true, false),
                margins(Glm.of("y ~ x + twice + k", Family.binomial())).stream()
                        .map(row -> Double.isNaN(row.estimate()))
                        .toList());
        Glm plain = Glm.of("y ~ x", Family.binomial());
        assertEquals(
                margins(plain).getFirst().stdError(),
                margins(Glm.of("y ~ x + I(2 * x)", Family.binomial()))
                        .getFirst()
                        .stdError(),
                1e-9);
        assertEquals(
                List.of(false, true),
                margins(Glm.of("v ~ x + k | factor(k)", Family.gaussian())).stream()
                        .map(row -> Double.isNaN(row.estimate()))
                        .toList());
    }

    @Test
    void scenariosThatShareAPassDoNotDisturbEachOther() {
        var wide = new Data(4500)
                .text("few", i -> i % 97 == 0 ? null : "f" + i % 3)
                .text("many", i -> "m" + i % 11)
                .numbers("v", _ -> random.nextGaussian());
        IntStream.range(0, 12).forEach(j -> wide.numbers("x" + j, i -> i == j ? Double.NaN : random.nextGaussian()));
        Glm glm = Glm.of("v ~ .", Family.gaussian());
        // In a linear model without interactions, the effects are the coefficients.
        List<Coefficient> expected = wide.fit(1, glm).coefficients();
        List<Row> found = wide.with(2, table -> glm.fit(table).margins(0.95).rows());
        assertEquals(expected.size() - 1, found.size());
        for (int j = 0; j < found.size(); j++) {
            assertEquals(expected.get(j + 1).estimate(), found.get(j).estimate(), 1e-10);
            assertEquals(expected.get(j + 1).stdError(), found.get(j).stdError(), 1e-10);
        }
    }

    /** Compares the first slope of a linear model with its first coefficient times the mean derivative of that column. */
    private void assertSlope(String formula, String column, DoubleUnaryOperator derivative) {
        double mean = IntStream.range(0, data.rows)
                .mapToDouble(i -> derivative.applyAsDouble(data.get(column, i)))
                .average()
                .orElseThrow();
        Spmd.local(2, world -> {
            GlmFit fit = Glm.of(formula, Family.gaussian()).fit(data.on(world));
            Coefficient first = fit.summary().coefficients().get(1);
            Row slope = fit.margins(0.95).rows().getFirst();
            assertEquals(1, slope.estimate() / (mean * first.estimate()), 1e-8, formula);
            assertEquals(1, slope.stdError() / Math.abs(mean * first.stdError()), 1e-8, formula);
            return fit;
        });
    }

    @Test
    void slopesKeepTheirDigitsNearASingularityInALongTailAndFarFromZero() {
        data.numbers("z", i -> Math.exp(8 * data.get("x", i)));
        assertSlope("v ~ log(z)", "z", z -> 1 / z);
        assertSlope("v ~ I(z / 1000)", "z", _ -> 1e-3);
        assertSlope("I(v + 1e9) ~ I(x^2)", "x", x -> 2 * x);
        data.numbers("p", i -> 1 / (1 + data.get("z", i) + 1e-12));
        assertSlope("v ~ log(1 - p)", "p", p -> -1 / (1 - p));
        for (String formula : List.of("v ~ sqrt(k)", "v ~ ifelse(y > 0, k, \"none\")")) {
            List<Row> rows = margins(Glm.of(formula, Family.gaussian()));
            assertEquals("k NaN", rows.getLast().label() + " " + rows.getLast().estimate());
        }

        data.numbers("odd", i -> i == 0 ? 1e8 : data.get("x", i))
                .numbers("hit", i -> data.get("odd", i) > data.get("v", i) ? 1 : 0);
        Glm logit = Glm.of("hit ~ odd", Family.binomial());
        GlmFit fit = data.with(1, logit::fit);
        double variance = data.with(
                        1,
                        table -> Arrays.stream(logit.fit(table).fitted())
                                .map(p -> p * (1 - p))
                                .sum())
                / data.rows;
        assertEquals(
                variance * fit.summary().coefficient("odd").estimate(),
                margins(logit).getFirst().estimate(),
                1e-7);
    }

    @Test
    void everyFunctionHasItsDerivative() {
        data.numbers("u", i -> 2 + Math.tanh(data.get("x", i)));
        for (String terms : List.of(
                "log(u, 3) + log(5, u + 1) + I(-u * u / (1 + u) * 2^u) + scale(u)",
                "I(log2(u) + 2 * log10(u) - log1p(u) + exp(u) + sqrt(u) + abs(u - 2) + sin(u) * cos(2 * u))",
                "pmin(u, 4 - u) + pmax(u^2, 5) + ifelse(k > 1, u, as.numeric(1 / u)) + I(u - mean(u))",
                "poly(log(u), 3) + poly(u, 2, raw = TRUE):g + offset(u^2)",
                "bs(u, 5) + ns(u, 1):g")) {
            data.with(1, table -> {
                GlmFit fit = Glm.of("v ~ " + terms, Family.gaussian()).fit(table);
                DoubleUnaryOperator mean = step -> {
                    Data moved = new Data(data.rows)
                            .numbers("u", i -> data.get("u", i) + step)
                            .numbers("k", i -> i % 4)
                            .text("g", i -> "g" + i % 3);
                    return Arrays.stream(fit.model()
                                            .predict(moved.on(table.communicator()))
                                            .values())
                                    .sum()
                            / data.rows;
                };
                double expected = (mean.applyAsDouble(1e-5) - mean.applyAsDouble(-1e-5)) / 2e-5;
                assertEquals(expected, fit.margins(0.95).rows().getFirst().estimate(), 1e-7, terms);
                return fit;
            });
        }
    }

    @Test
    void aSeparatedLevelHasItsLimitAndNoError() {
        List<Row> rows = margins(Glm.of("y ~ g", Family.binomial()));
        double share = 0;
        for (int i = 0; i < data.rows; i += 3) {
            share += data.get("y", i) / 80;
        }
        assertEquals(-share, rows.getLast().estimate(), 1e-9);
        assertTrue(Double.isNaN(rows.getLast().stdError()) && rows.getFirst().stdError() > 0);
    }

    @Test
    void aColumnThatIsAFactorSomewhereIsComparedByItsValues() {
        List<Row> rows = margins(Glm.of("v ~ factor(k) + k:x + interaction(g, y > 0, drop = TRUE)", Family.gaussian()));
        assertEquals(
                List.of("k: 1 - 0", "k: 2 - 0", "k: 3 - 0", "x"),
                rows.stream().limit(4).map(Row::label).toList());
        assertEquals(
                "g: g0 - g1",
                margins(Glm.of("v ~ relevel(g, \"g1\")", Family.gaussian()))
                        .getFirst()
                        .label());
    }

    @Test
    void firthsTestsAreWaldsAndAPenaltyHasEffectsButNoTests() {
        GlmFit firth = data.with(1, Glm.of("y ~ x + g", Family.binomial()).withFirth()::fit);
        double p = data.with(
                2,
                table -> Glm.of("y ~ x + g", Family.binomial())
                        .withFirth()
                        .fit(table)
                        .drop1()
                        .rows()
                        .getFirst()
                        .pValue());
        assertEquals(firth.summary().coefficient("x").pValue(), p, 1e-9);
        Glm ridge = Glm.of("v ~ x + g", Family.gaussian())
                .withPenalty(Penalty.ridge().withLambdas(0.5));
        Row slope = margins(ridge).getFirst();
        assertEquals(data.fit(1, ridge).coefficient("x").estimate(), slope.estimate(), 1e-9);
        assertTrue(Double.isNaN(slope.stdError()));
        assertThrows(UnsuitableOptionException.class, () -> ridge.check(InferenceOptions.DEFAULTS.withDrop1()));
    }

    @Test
    void moreCoefficientsThanClustersHaveNoWaldTest() {
        List<TermDeletions.Row> rows = data.with(
                2,
                table -> Glm.of("v ~ x + factor(k)", Family.gaussian())
                        .withClusters("g")
                        .fit(table)
                        .drop1()
                        .rows());
        assertTrue(rows.getFirst().pValue() > 0 && Double.isNaN(rows.getLast().pValue()));
    }

    @Test
    void theColumnsOfAMatrixAreVariables() {
        Spmd.local(2, world -> {
            Grid grid = Grid.of(world);
            GlmFit fit = Glm.fit(DdMatrix.normal(grid, 50, 2, 1), DdMatrix.normal(grid, 50, 1, 2), Family.gaussian());
            Coefficient second = fit.summary().coefficient("x2");
            assertEquals(second.stdError(), fit.margins(0.95).rows().getLast().stdError(), 1e-9);
            List<TermEffect.Point> line = fit.termEffects(List.of("x2"), 0.95)
                    .getFirst()
                    .series()
                    .getFirst()
                    .points();
            assertEquals(
                    second.estimate(),
                    (line.get(1).estimate() - line.get(0).estimate())
                            / (line.get(1).at() - line.get(0).at()),
                    1e-9);
            return fit;
        });
    }

    @Test
    void aFactorShowsItsBaselineAndItsLargestLevelsAndAnInteractionItsCells() {
        List<TermEffect> effects = data.with(
                3, table -> Glm.of("v ~ many", Family.gaussian()).fit(table).termEffects(List.of("many"), 0.95));
        assertEquals(
                List.of(60, 25),
                List.of(
                        effects.getFirst().levelCount(),
                        effects.getFirst().levels().size()));
        assertEquals(new TermEffect.Level("m0", 2), effects.getFirst().levels().getFirst());
        assertTrue(effects.getFirst().levels().contains(new TermEffect.Level("m59", 122)));
        TermEffect cells = data.with(
                2,
                table -> Glm.of("v ~ C(g, sum) * factor(k)", Family.gaussian())
                        .fit(table)
                        .termEffects(List.of("C(g, sum):factor(k)"), 0.95)
                        .getFirst());
        double difference = 0;
        for (int i = 0; i < data.rows; i += 12) {
            difference += (data.get("v", i + 11) - data.get("v", i)) / 20;
        }
        assertEquals(difference, cells.series().getLast().points().getLast().estimate(), 1e-9);
    }

    @Test
    void groupsCarryTheirTablesAndABasisHasNoRatio() {
        Glm glm = Glm.of("k ~ poly(x, 2) + v", Family.poisson());
        InferenceOptions options =
                InferenceOptions.DEFAULTS.withDrop1().withMargins().withRatios();
        GroupFit fit = data.with(
                2, table -> glm.fit(table.partitionBy("g"), options).local().getFirst());
        Inference sent = GroupFitCodec.CODEC
                .decoder()
                .apply(GroupFitCodec.CODEC.encoder().apply(fit))
                .inference()
                .orElseThrow();
        Inference alone = data.with(
                1,
                table ->
                        glm.fit(table.filter(row -> "g0".equals(row.text("g")))).inference(options));
        assertEquals(alone.toString(), sent.toString());
        Runs.assertSaysOnce(sent.toString(), "Single term deletions", "Average marginal effects");
        assertEquals(
                List.of(false, true, true, false),
                ModelJson.parse(Runs.text(sent::writeJson)).findValues("ratio").stream()
                        .map(ratio -> ratio.isNull())
                        .toList());
    }

    @Test
    void numbersReadFromTextHaveASlopeAndALoneTermCanBeDropped() {
        data.text("spelled", i -> i == 0 ? "?" : Double.toString(data.get("x", i)));
        Glm glm = Glm.of("v ~ 0 + as.numeric(spelled)", Family.gaussian());
        Coefficient only = data.fit(1, glm).coefficients().getFirst();
        assertEquals(only.estimate(), margins(glm).getFirst().estimate(), 1e-9);
        assertEquals(
                only.pValue(),
                data.with(2, table -> glm.fit(table).drop1()).rows().getFirst().pValue(),
                1e-9);
    }
}
