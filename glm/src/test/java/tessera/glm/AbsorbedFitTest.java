package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.TesseraException;
import tessera.glm.EmptyRows.Cause;
import tessera.glm.family.Family;
import tessera.table.Table;
import tessera.table.store.PieceSize;

/** Absorbed factors, mostly beside the ordinary fit with their dummy columns, which other tests hold to R. */
class AbsorbedFitTest {
    private static final Data PANEL = panel();

    /** Thirty workers in shuffled rows. Those below 15 and their firms are not connected with the others. */
    private static Data panel() {
        var random = new SplittableRandom(1);
        var data = new Data(600);
        data.numbers("worker", row -> row * 7 % 30)
                .numbers("firm", row -> 1e10 * (random.nextInt(4) + (data.get("worker", row) < 15 ? 0 : 4)))
                .numbers("year", _ -> random.nextInt(5) / 2.0)
                .text("name", row -> "worker é " + (int) data.get("worker", row))
                .numbers("sector", row -> Math.floor(data.get("firm", row) / 2e10))
                .numbers("cohort", row -> data.get("worker", row) % 6 / 2)
                .numbers("age", row -> data.get("year", row) - data.get("cohort", row))
                .numbers("x", row -> row == 5 ? Double.NaN : random.nextGaussian() + data.get("year", row))
                .numbers("z", _ -> random.nextDouble())
                .text("kind", _ -> "k" + random.nextInt(10))
                .numbers("w", row -> row == 9 ? 0 : 1 + random.nextInt(3))
                .numbers("o", _ -> random.nextDouble() / 50)
                .numbers("eta", row -> row == 5 ? 0 : 0.2 * data.get("x", row) + Math.sin(data.get("worker", row)) / 3)
                .numbers("amount", row -> Math.exp(data.get("eta", row) + random.nextGaussian() / 4))
                .numbers("count", row -> Math.floor(3 * Math.exp(data.get("eta", row)) * random.nextExponential()))
                .numbers("many", row -> data.get("count", row) + 4)
                .numbers("event", row -> data.get("eta", row) + random.nextGaussian() > 0.2 ? 1 : 0);
        return data;
    }

    private static Summary assertAsDummies(
            Data data, int ranks, String model, String factors, Family family, UnaryOperator<Glm> options) {
        String dummies = factors.replaceAll("\\w+", "factor($0)").replace('^', ':');
        // The dummies come first, so that a predictor which they explain is the one that is aliased.
        Summary expected = data.fit(1, options.apply(Glm.of(model.replace("~", "~ " + dummies + " +"), family)));
        Summary actual = data.fit(ranks, options.apply(Glm.of(model + " | " + factors, family)));
        assertEquals(expected.status(), actual.status());
        assertEquals(expected.n(), actual.n());
        assertEquals(expected.dfResidual(), actual.dfResidual());
        assertClose(expected.deviance(), actual.deviance());
        assertClose(expected.nullDeviance(), actual.nullDeviance());
        assertClose(expected.aic(), actual.aic());
        assertClose(expected.family().theta(), actual.family().theta());
        for (Coefficient found : actual.coefficients()) {
            assertClose(expected.coefficient(found.term()).estimate(), found.estimate());
            assertClose(expected.coefficient(found.term()).stdError(), found.stdError());
        }
        return actual;
    }

    private static Summary assertAsDummies(Data data, int ranks, String model, String factors, Family family) {
        return assertAsDummies(data, ranks, model, factors, family, glm -> glm);
    }

    private static void assertClose(double expected, double actual) {
        assertEquals(expected, actual, Double.isNaN(expected) ? 0 : 1e-7 * Math.abs(expected));
    }

    @ParameterizedTest
    @CsvSource({
        "amount, gaussian, 7",
        "amount, gaussian(log), 2",
        "amount, Gamma, 3",
        "amount, Gamma(log), 1",
        "amount, inverse.gaussian(log), 2",
        "count, poisson, 5",
        "many, poisson(identity), 2",
        "many, quasipoisson(sqrt), 1",
        "count, negative.binomial, 3",
        "event, binomial, 4",
        "event, binomial(probit), 2",
        "event, binomial(cloglog), 6",
        "event, quasibinomial(cauchit), 1"
    })
    void everyFamilyAgreesWithDummies(String y, String family, int ranks) {
        Summary fit = assertAsDummies(
                PANEL,
                ranks,
                y + " ~ x + z",
                "firm + name + year",
                Family.named(family),
                glm -> glm.withWeights("w").withOffset("o"));
        assertEquals(Status.CONVERGED, fit.status());
    }

    @Test
    void tweedieRobustErrorsCodedColumnsAndDistributedMatrices() {
        assertAsDummies(PANEL, 2, "count ~ x", "worker + year", Family.tweedie(1.5));
        assertAsDummies(
                PANEL,
                3,
                "count ~ x + kind + cohort",
                "worker + year",
                Family.poisson(),
                glm -> glm.withCovariance(Covariance.HC1).withWidestReplicated(0));
    }

    @ParameterizedTest
    @CsvSource({
        "year",
        "worker + firm",
        "worker + firm + sector",
        "worker + firm^year + year",
        "firm + year + firm^year",
        "cohort + year + age",
        "worker + year + age + firm",
        "cohort^firm + cohort^year + firm^year"
    })
    void degreesOfFreedomAreExact(String factors) {
        Summary fit = assertAsDummies(PANEL, 3, "amount ~ x", factors, Family.gaussian());
        assertTrue(fit.part(Absorption.class).orElseThrow().isRankExact());
        assertAsDummies(PANEL, 2, "count ~ 1", factors, Family.poisson());
    }

    @Test
    void allPairsOfThreeLargeFactorsHaveAnExactRank() {
        // There are 210 separate cubes of 2 x 2 x 2 rows, each of rank 7.
        var random = new SplittableRandom(3);
        var data = new Data(8 * 210)
                .numbers("a", row -> row / 8 * 2 + row % 2)
                .numbers("b", row -> row / 8 * 2 + row / 2 % 2)
                .numbers("c", row -> row / 8 * 2 + row / 4 % 2)
                .numbers("y", _ -> random.nextGaussian());
        data.with(3, table -> {
            GlmFit fit = Glm.of("y ~ 1 | a^b + a^c + b^c", Family.gaussian()).fit(table);
            assertEquals(210, fit.summary().dfResidual());
            assertTrue(fit.summary().part(Absorption.class).orElseThrow().isRankExact());
            assertArrayEquals(fit.fitted(), fit.model().predict(table).values(), 1e-9);
            return 0;
        });
    }

    @ParameterizedTest
    @CsvSource({"0, 2", "600, 7"})
    void singletonsLeaveTheDegreesOfFreedomAlone(int connected, int ranks) {
        // The other rows have twice as many levels as rows, and some are alone in one only when others have gone.
        var random = new SplittableRandom(5);
        var data = new Data(connected + 900).numbers("y", _ -> random.nextGaussian());
        for (String name : List.of("worker", "firm", "year")) {
            data.numbers(name, row -> row < connected ? PANEL.get(name, row) : 100 + random.nextInt(900));
        }
        Glm glm = Glm.of("y ~ 1 | worker + firm + year", Family.gaussian());
        Summary fit = data.fit(ranks, glm);
        assertEquals(connected == 0 ? 0 : 600 - (30 + 6 + 4), fit.dfResidual());
        assertTrue(fit.part(Absorption.class).orElseThrow().isRankExact());
    }

    @Test
    void redundanciesThatAreNotCountedStillStopPredictions() {
        // Each block has age = year - cohort, and a new row breaks that.
        var random = new SplittableRandom(4);
        var data = new Data(9 * 210)
                .numbers("year", row -> row / 9 * 5 + row % 3)
                .numbers("cohort", row -> row / 9 * 5 + row / 3 % 3)
                .numbers("age", row -> row / 9 * 5 + row % 3 - row / 3 % 3)
                .numbers("y", _ -> random.nextGaussian());
        Model model = data.with(1, table -> {
            GlmFit fit =
                    Glm.of("y ~ 1 | year + cohort + age", Family.gaussian()).fit(table);
            assertFalse(fit.summary().part(Absorption.class).orElseThrow().isRankExact());
            assertArrayEquals(fit.fitted(), fit.model().predict(table).values(), 1e-9);
            return fit.model();
        });
        var broken = new Data(210)
                .numbers("year", row -> 5 * row)
                .numbers("cohort", row -> 5 * row)
                .numbers("age", row -> 5 * row + 1);
        assertEquals(210, broken.with(2, table -> model.predict(table).counts()).count(Cause.UNCONNECTED));
    }

    @Test
    void predictorsThatTheFactorsExplainAreAliased() {
        Summary fit = assertAsDummies(
                PANEL,
                3,
                "amount ~ age + x + I(1e9 + firm / 1e10) + I(x + sector) + I(1e6 + z)",
                "worker + firm + year",
                Family.gaussian());
        assertEquals(
                List.of(true, false, true, true, false),
                fit.coefficients().stream()
                        .map(row -> Double.isNaN(row.estimate()))
                        .toList());
    }

    @Test
    void anovaAndProfileIntervalsKeepTheFactors() {
        var options = InferenceOptions.DEFAULTS.withAnova().withProfileIntervals();
        Inference dummies = PANEL.with(
                1,
                table -> Glm.of("count ~ factor(year) + x + z", Family.poisson())
                        .fit(table)
                        .inference(options));
        Inference absorbed = PANEL.with(
                2,
                table -> Glm.of("count ~ x + z | year", Family.poisson())
                        .fit(table)
                        .inference(options));
        for (int j = 0; j < 2; j++) {
            DevianceStep step = absorbed.anova().orElseThrow().get(j);
            assertClose(dummies.anova().orElseThrow().get(j + 1).deviance(), step.deviance());
            assertEquals(dummies.anova().orElseThrow().get(j + 1).dfResidual(), step.dfResidual());
            assertClose(
                    dummies.intervals().orElseThrow().limits().get(j + 5).upper(),
                    absorbed.intervals().orElseThrow().limits().get(j).upper());
        }
    }

    @Test
    void levelsWithNoFiniteEffectAreDroppedRepeatedly() {
        // Once worker 0 has gone, the last year has only successes.
        var data = new Data(PANEL.rows)
                .numbers("worker", row -> PANEL.get("worker", row))
                .numbers("year", row -> row < 3 ? 9 : PANEL.get("year", row))
                .numbers("z", row -> PANEL.get("z", row))
                .numbers("y", row -> PANEL.get("worker", row) == 0 ? 0 : row < 3 ? 1 : PANEL.get("event", row));
        Glm glm = Glm.of("y ~ z | year + worker", Family.binomial());
        Summary fit = data.fit(3, glm);
        assertEquals(
                new Absorption(
                        List.of(new Absorption.Factor("year", 5, 1), new Absorption.Factor("worker", 29, 1)),
                        33,
                        true,
                        22),
                fit.part(Absorption.class).orElseThrow());
        Data.assertSameFit(data.fit(1, glm.withSubset("worker > 0 & year < 9")), fit, 1e-9);
        Runs.assertFails(
                2,
                world -> Glm.of("I(worker > 3) ~ z | worker", Family.binomial()).fit(data.on(world)),
                "No row is left");
    }

    @Test
    void separationByAPredictorGivesTheLimit() {
        var data = panel().numbers("rare", row -> PANEL.get("count", row) == 0 && row % 9 == 0 ? 1 + row % 4 : 0);
        for (String term : List.of("rare", "I(rare + year + cohort)")) {
            Summary fit = assertAsDummies(data, 3, "count ~ x + " + term, "worker + year", Family.poisson());
            assertEquals(Status.SEPARATED, fit.status());
            assertEquals(List.of(term), fit.divergingTerms());
        }
        for (String family : List.of("binomial", "binomial(probit)", "binomial(cauchit)")) {
            Glm complete = Glm.of("I(x > year) ~ x + z | worker + year", Family.named(family));
            assertEquals(Status.SEPARATED, data.fit(2, complete).status(), family);
        }
    }

    @Test
    void separationByLevelsTogetherGivesTheLimit() {
        // One row with a count of 0 is all that joins the two groups of firms.
        var data = panel().numbers("firm", row -> row == 0 ? 7e10 : PANEL.get("firm", row))
                .numbers("count", row -> row == 0 ? 0 : PANEL.get("count", row));
        Summary fit = assertAsDummies(data, 3, "count ~ x", "worker + firm + year", Family.poisson());
        assertEquals(Status.SEPARATED, fit.status());
        assertTrue(fit.problem().orElseThrow().contains("1 of the 599 rows"), fit.problem()::get);
    }

    /** With few movers, most such panels are separated in ways that no single level shows. */
    @ParameterizedTest
    @CsvSource({"binomial", "binomial(probit)", "poisson"})
    void sparsePanelsHaveTheLimitOfDummies(String name) {
        Family family = Family.named(name);
        for (int seed = 0; seed < 4; seed++) {
            var random = new SplittableRandom(seed);
            var data = new Data(160);
            data.numbers("worker", row -> Math.floorDiv(row, 5))
                    .numbers("firm", row -> random.nextInt(8) == 0 ? random.nextInt(16) : Math.floorDiv(row, 10))
                    .numbers("year", row -> row % 5)
                    .numbers("x", _ -> random.nextGaussian())
                    .numbers("y", row -> random.nextGaussian() + data.get("x", row) / 3 > 0.2 ? 1 : 0);
            Summary expected = data.fit(1, Glm.of("y ~ factor(worker) + factor(firm) + factor(year) + x", family));
            Summary actual = data.fit(1 + seed % 3, Glm.of("y ~ x | worker + firm + year", family));
            assertTrue(actual.status() == Status.CONVERGED || actual.status() == expected.status(), "seed " + seed);
            assertClose(expected.deviance(), actual.deviance());
            assertClose(
                    expected.coefficient("x").estimate(),
                    actual.coefficient("x").estimate());
            assertClose(
                    expected.coefficient("x").stdError(),
                    actual.coefficient("x").stdError());
        }
    }

    @Test
    void rowsThatAreOnlyFarOutAreNotSeparated() {
        // Rows 0 and 1 are a level of their own, and are fitted almost perfectly on opposite sides.
        var data = panel().numbers("x", row -> row < 4 ? (row % 2 - 0.5) * 120 : PANEL.get("x", row))
                .numbers("event", row -> row < 4 ? row % 2 : PANEL.get("event", row))
                .numbers("worker", row -> row < 2 ? 99 : PANEL.get("worker", row));
        for (String family : List.of("binomial", "binomial(probit)")) {
            Summary fit = assertAsDummies(data, 2, "event ~ x", "worker + year", Family.named(family));
            assertEquals(Status.CONVERGED, fit.status());
        }
    }

    @Test
    void aMaximumOnTheBoundaryIsNotConverged() {
        var data = panel().numbers("y", row -> PANEL.get("worker", row) == 3 ? 0 : PANEL.get("many", row));
        for (String family : List.of("poisson(identity)", "poisson(sqrt)")) {
            assertEquals(
                    Status.NOT_CONVERGED,
                    data.fit(2, Glm.of("y ~ 1 | worker + year", Family.named(family)))
                            .status());
        }
    }

    @ParameterizedTest
    @CsvSource({"gaussian, 1", "gaussian, 3", "quasipoisson, 2"})
    void aLongChainGivesExactEffects(String family, int reach) {
        // Each worker has three rows in one firm, and three in one of the next.
        int firms = 4000;
        var random = new SplittableRandom(2);
        var data = new Data(12 * firms);
        data.numbers("worker", row -> Math.floorDiv(row, 6))
                .numbers("firm", row -> row / 12 + row / 3 % 2 * (1 + row / 6 % 2 * (reach - 1)))
                .numbers("year", _ -> random.nextInt(4))
                .numbers("x", row -> random.nextGaussian() + data.get("firm", row) / 1000)
                .numbers(
                        "eta",
                        row -> data.get("x", row) / 4
                                + data.get("firm", row) / firms
                                + Math.sin(data.get("worker", row))
                                + data.get("year", row) / 9)
                .numbers("y", row -> family.equals("gaussian") ? data.get("eta", row) : Math.exp(data.get("eta", row)));
        Table effects = data.with(3, table -> {
            long before = table.communicator().traffic().messagesSent();
            GlmFit fit =
                    Glm.of("y ~ x | worker + firm + year", Family.named(family)).fit(table);
            assertTrue(table.communicator().traffic().messagesSent() - before < firms);
            assertEquals(Status.CONVERGED, fit.summary().status());
            assertEquals(0.25, fit.summary().coefficient("x").estimate(), 1e-11);
            return fit.effects()
                    .filter(row -> "firm".equals(row.text("factor")))
                    .collect();
        });
        for (int row = 0; row < effects.localRowCount(); row++) {
            assertEquals(
                    Double.parseDouble(effects.text("level").text(row)) / firms, effects.numbers("effect")[row], 1e-8);
        }
    }

    @Test
    void effectsAreTheDummiesCoefficients() {
        Summary dummies = PANEL.fit(1, Glm.of("count ~ 0 + name + factor(year) + x", Family.poisson()));
        Table effects = PANEL.with(
                7,
                table -> Glm.of("count ~ x | year + name", Family.poisson())
                        .fit(table)
                        .effects()
                        .collect());
        assertEquals(35, effects.rowCount());
        assertEquals("worker é 10", effects.text("level").text(2));
        for (int row = 0; row < 35; row++) {
            String term =
                    (row < 30 ? "name" : "factor(year)") + effects.text("level").text(row);
            assertEquals(row == 30 ? 0 : dummies.coefficient(term).estimate(), effects.numbers("effect")[row], 1e-9);
            assertEquals(row == 30 ? 1 : 0, effects.numbers("reference")[row]);
        }
    }

    @Test
    void savedModelsPredictOnlyWhatIsIdentified() {
        Glm glm = Glm.of("count ~ x + cohort + offset(o) | worker + firm^year", Family.poisson());
        String json = PANEL.with(3, table -> {
            GlmFit fit = glm.fit(table);
            String saved = Runs.text(fit.model()::write);
            assertArrayEquals(
                    fit.fitted(), ((Model) Runs.load(saved)).predict(table).values(), 1e-9);
            assertArrayEquals(fit.fitted(), fit.diagnostics().numbers("fitted"));
            return saved;
        });
        Model model = (Model) Runs.load(json);
        var rows = new Data(5)
                .numbers("worker", 1, 1, 77, 1, Double.NaN)
                .numbers("firm", 0, 5e10, 0, 0, 0)
                .numbers("cohort", 0.5, 0.5, 0.5, 1, 0.5)
                .numbers("year", _ -> -0.0)
                .numbers("x", _ -> 1)
                .numbers("o", _ -> 0);
        PredictionCounts counts = rows.with(2, table -> model.predict(table).counts());
        for (Cause cause : List.of(Cause.UNCONNECTED, Cause.UNSEEN_LEVEL, Cause.ALIASED, Cause.MISSING_PREDICTOR)) {
            assertEquals(1, counts.count(cause), cause::name);
        }
        assertFalse(Double.isNaN(rows.with(1, table -> model.predict(table).values()[0])));
        Runs.assertFails(2, world -> model.predict(rows.on(world)).standardErrors(), "absorbed factors");
        for (String damaged : List.of(json.replace("\"absorbed\"", "\"other\""), json.replace("\"29\"", "\"28\""))) {
            Runs.assertSaysOnce(
                    assertThrows(TesseraException.class, () -> Runs.load(damaged))
                            .getMessage(),
                    "\"absorbed\"");
        }
    }

    @Test
    void tablesInPiecesGiveTheSame() {
        Glm glm = Glm.of("count ~ x + cohort | name + firm^year", Family.poisson())
                .withClusters("sector");
        Summary whole = PANEL.fit(1, glm);
        Data.assertSameFit(
                whole,
                PANEL.with(
                        2,
                        table -> PieceSize.forced(47, () -> {
                            GlmFit fit = glm.fit(table);
                            assertArrayEquals(
                                    fit.fitted(), fit.model().predict(table).values(), 1e-9);
                            return fit.summary();
                        })),
                1e-7);
    }

    @Test
    void groupsHaveTheEffectsThatTheyWouldHaveAlone() {
        Glm glm = Glm.of("count ~ x | worker + year", Family.poisson());
        Table alone = PANEL.with(
                1, table -> glm.withSubset("sector == 2").fit(table).effects().collect());
        for (int widestAlone : new int[] {0, 9}) {
            Table grouped = PANEL.with(
                    3,
                    table -> GroupFits.of(
                                    glm,
                                    table.partitionBy("sector"),
                                    InferenceOptions.DEFAULTS.withEffects(),
                                    widestAlone)
                            .effects()
                            .filter(row -> row.number("sector") == 2)
                            .collect());
            assertEquals(alone.text("level").dictionary(), grouped.text("level").dictionary());
            for (String column : List.of("effect", "group", "reference")) {
                assertArrayEquals(alone.numbers(column), grouped.numbers(column), 1e-8);
            }
        }
    }

    @Test
    void groupsAreFittedAndPredictedAsTheyWouldBeAlone() {
        Glm glm = Glm.of("count ~ x | worker + year", Family.poisson()).withClusters("worker");
        double[] predicted = PANEL.with(
                3,
                table -> glm.fit(table.partitionBy("sector"))
                        .models()
                        .predict(table)
                        .table()
                        .collect()
                        .numbers("prediction"));
        double[] alone =
                PANEL.with(1, table -> glm.withSubset("sector == 2").fit(table).fitted());
        int[] rows = IntStream.range(0, alone.length)
                .filter(row -> PANEL.get("sector", row) == 2)
                .toArray();
        assertArrayEquals(
                Arrays.stream(rows).mapToDouble(row -> alone[row]).toArray(),
                Arrays.stream(rows).mapToDouble(row -> predicted[row]).toArray(),
                1e-9);
    }

    @Test
    void savingTheCovarianceIsRefusedBeforeTheFit() {
        Glm glm = Glm.of("amount ~ x | worker", Family.gaussian());
        var refusal = assertThrows(
                UnsuitableOptionException.class, () -> glm.check(InferenceOptions.DEFAULTS.withSavedCovariance()));
        assertEquals(List.of(GlmOption.SAVE_COVARIANCE), refusal.options());
    }
}
