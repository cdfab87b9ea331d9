package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tessera.comm.Spmd;
import tessera.glm.EmptyRows.Cause;
import tessera.glm.ModelEvaluation.Measures;
import tessera.glm.ModelEvaluation.Tenth;
import tessera.glm.family.Family;

class HoldoutTest {
    /** The chance of yes is 1/4 for a, and 3/4 for b. */
    private static final Data FITTED = new Data(8)
            .text("g", i -> i < 4 ? "a" : "b")
            .text("y", i -> i == 0 || i > 4 ? "yes" : "no")
            .numbers("w", _ -> 2);

    private static SavedModel model(Data data, Glm glm) {
        return Runs.load(Runs.text(data.with(2, table -> glm.fit(table).model())::write));
    }

    private static Data rows(String groups, String... responses) {
        return new Data(responses.length)
                .text("g", i -> groups.substring(i, i + 1))
                .text("y", i -> responses[i]);
    }

    /** As the release wrote it. */
    private static SavedModel withoutResponse(SavedModel model) {
        var json = (ObjectNode) ModelJson.parse(Runs.text(model::write));
        assertEquals(1, json.get("version").asInt());
        json.remove(List.of("response", "theta"));
        ((ObjectNode) json.get("levels")).remove("y");
        return Runs.load(json.toString());
    }

    @Test
    void theAucCountsEveryPairAndNoRankReceivesAllPredictions() {
        var random = new Random(1);
        var data = new Data(3001);
        IntStream.range(0, 7).forEach(j -> data.numbers("x" + j, _ -> random.nextInt(3) * 0.37));
        data.numbers("y", i -> random.nextDouble() < 0.2 + data.get("x0", i) / 2 ? 1 : 0)
                .numbers("w", _ -> random.nextDouble());
        var model =
                (Model) model(data, Glm.of("y ~ . - w", Family.quasibinomial()).withWeights("w"));
        double[] scores = IntStream.range(0, data.rows)
                .mapToDouble(i -> IntStream.range(0, 7)
                        .mapToDouble(j -> model.coefficients[j + 1] * data.get("x" + j, i))
                        .sum())
                .toArray();
        double[] y =
                IntStream.range(0, data.rows).mapToDouble(i -> data.get("y", i)).toArray();
        double[] w =
                IntStream.range(0, data.rows).mapToDouble(i -> data.get("w", i)).toArray();
        double wins = 0;
        double pairs = 0;
        for (int i = 0; i < data.rows; i++) {
            for (int j = 0; j < data.rows; j++) {
                double weight = w[i] * y[i] * w[j] * (1 - y[j]);
                pairs += weight;
                wins += weight * (1 + Math.signum(scores[i] - scores[j])) / 2;
            }
        }
        for (int ranks : new int[] {1, 2, 3, 7}) {
            ModelEvaluation found = data.with(ranks, Holdout.of(model)::evaluate);
            assertEquals(wins / pairs, found.measures().auc(), 1e-12);
            assertEquals(
                    data.rows,
                    found.calibration().stream().mapToLong(Tenth::rows).sum());
            assertEquals(1, found.curve().getLast().falsePositiveRate(), 1e-12);
        }
        Data many = new Data(70_000).numbers("x", i -> i / 70_000.0).numbers("y", _ -> random.nextInt(2));
        Holdout holdout = Holdout.of(model(many, Glm.of("y ~ x", Family.binomial())));
        List<Long> received = Spmd.local(7, world -> {
            var table = many.on(world);
            long before = world.traffic().bytesReceived();
            var _ = holdout.evaluate(table);
            return world.traffic().bytesReceived() - before;
        });
        assertTrue(received.stream().allMatch(bytes -> bytes < 2.2 * 4 * Double.BYTES * 10_000), received::toString);
    }

    /** The expected losses are the leading terms of the tails, which are exact this far out. */
    @Test
    void aProbabilityThatUnderflowsKeepsItsLogarithm() {
        var random = new Random(1);
        var data = new Data(200).numbers("x", _ -> random.nextGaussian());
        data.numbers("y", i -> Math.clamp(Math.rint(data.get("x", i) + random.nextGaussian()), -1, 1));
        Data far = new Data(1).numbers("x", 1e4).numbers("y", -1);
        Map<Glm, ToDoubleFunction<double[]>> losses = Map.of(
                Glm.of("factor(y) ~ x", Family.multinomial()), b -> b[2] + 1e4 * b[3],
                Glm.of("ordered(y) ~ x", Family.ordinal()), b -> 1e4 * b[0] - b[1],
                Glm.of("I(y > 0) ~ x", Family.binomial()), b -> b[0] + 1e4 * b[1]);
        losses.forEach((glm, loss) -> {
            double expected = loss.applyAsDouble(data.fit(1, glm).coefficients().stream()
                    .mapToDouble(Coefficient::estimate)
                    .toArray());
            Measures found = far.with(3, Holdout.of(model(data, glm))::evaluate).measures();
            assertTrue(expected > 1000);
            assertEquals(expected, found.logLoss(), 1e-9 * expected);
            assertEquals(2 * expected, found.deviance(), 2e-9 * expected);
        });
    }

    @Test
    void tiesStayTogetherInTheCalibration() {
        ModelEvaluation found = FITTED.with(3, Holdout.of(model(FITTED, Glm.of("y ~ g", Family.binomial())))::evaluate);
        assertEquals(0.75, found.measures().auc());
        assertEquals(2, found.calibration().size());
        Tenth top = found.calibration().getFirst();
        assertEquals(List.of(4.0, 0.75, 1.5, 0.75), List.of(top.weight(), top.observed(), top.lift(), top.gain()));
        assertEquals(0.75, top.predicted(), 1e-9);
    }

    @Test
    void theEventIsTheFitsWhateverTheRowsHoldAndEveryOtherRowIsCounted() {
        Holdout holdout = Holdout.of(model(FITTED, Glm.of("y ~ g", Family.binomial())));
        ModelEvaluation found = rows("bbbcb", "yes", "zzz", null, "no", "yes").with(7, holdout::evaluate);
        assertEquals(Optional.of("y = yes"), found.event());
        assertEquals(2, found.measures().n());
        assertEquals(-Math.log(0.75), found.measures().logLoss(), 1e-9);
        assertTrue(Double.isNaN(found.measures().auc()));
        assertEquals(
                List.of("UNSEEN_LEVEL g 1", "UNSEEN_LEVEL y 1", "MISSING_RESPONSE  1"),
                found.leftOut().stream()
                        .map(out -> out.cause() + " " + out.variable() + " " + out.count())
                        .toList());
        Runs.assertFails(
                2, world -> holdout.evaluate(rows("c", "no").on(world)), "No row is left", "unseen level of g");
    }

    @Test
    void theWeightsAreTheFitsUnlessOthersAreGiven() {
        Holdout holdout =
                Holdout.of(model(FITTED, Glm.of("y ~ g", Family.binomial()).withWeights("w")));
        assertEquals(
                2 * Math.log(4),
                rows("b", "no")
                        .numbers("u", 5.0)
                        .with(2, holdout.withWeights("u / mean(u)")::evaluate)
                        .measures()
                        .deviance(),
                1e-8);
        Data rows = rows("b", "no");
        Runs.assertFails(2, world -> holdout.evaluate(rows.on(world)), "The fit had weights");
        assertEquals(
                2 * Math.log(4),
                rows.with(2, holdout.withWeights("1")::evaluate).measures().deviance(),
                1e-8);
        assertEquals(
                6 * Math.log(4),
                rows.numbers("w", 3.0).with(2, holdout::evaluate).measures().deviance(),
                1e-8);
    }

    @Test
    void aFileWithoutTheResponseServesAsFarAsItCan() {
        Holdout holdout = Holdout.of(withoutResponse(model(FITTED, Glm.of("y ~ g", Family.binomial()))));
        ModelEvaluation found = FITTED.with(2, holdout::evaluate);
        assertEquals(0.75, found.measures().auc());
        Runs.assertSaysOnce(found.toString(), "y = yes", "whether the fit had weights");
        Runs.assertFails(
                2, world -> holdout.evaluate(rows("ab", "no", "no").on(world)), "which value of y is the event");
        Data counts = new Data(6).numbers("y", 0, 0, 1, 9, 2, 12);
        found = counts.with(
                2, Holdout.of(withoutResponse(model(counts, Glm.of("y ~ 1", Family.negativeBinomial()))))::evaluate);
        assertEquals(Math.sqrt(134.0 / 6), found.measures().rmse(), 1e-8);
        assertTrue(Double.isNaN(found.measures().deviance()));
        Runs.assertSaysOnce(found.toString(), "lacks theta");
    }

    @Test
    void aLimitIsRightOrInfinitelyWrong() {
        Data fitted = rows("aabb", "no", "no", "no", "yes");
        Holdout holdout = Holdout.of(model(fitted, Glm.of("y ~ g", Family.binomial())));
        assertEquals(
                4 * Math.log(2), fitted.with(2, holdout::evaluate).measures().deviance(), 1e-8);
        ModelEvaluation found = rows("ab", "yes", "no").with(2, holdout::evaluate);
        assertEquals(
                new Measures(
                        2, Double.POSITIVE_INFINITY, found.measures().rmse(), Double.POSITIVE_INFINITY, 0, Double.NaN),
                found.measures());
        Runs.assertSaysOnce(found.toString(), "impossible");
    }

    @Test
    void aSetIsJudgedGroupByGroupAndAsAWhole() {
        ModelSet set = FITTED.with(
                2,
                table -> Glm.of("y ~ 1", Family.binomial())
                        .fit(table.partitionBy("g"))
                        .models());
        for (int ranks : new int[] {1, 2, 3, 7}) {
            ModelEvaluation found = rows("bacab", "yes", "no", "no", "no", "no").with(ranks, Holdout.of(set)::evaluate);
            assertEquals(5.0 / 6, found.measures().auc(), 1e-15);
            assertEquals(
                    List.of(List.of("a"), List.of("b")),
                    found.groups().stream().map(group -> group.key()).toList());
            assertEquals(-Math.log(0.75), found.groups().getFirst().measures().logLoss(), 1e-9);
            assertEquals(
                    -2 * Math.log(0.75 * 0.75 * 0.75 * 0.25), found.measures().deviance(), 1e-8);
            assertEquals(Cause.NO_MODEL, found.leftOut().getFirst().cause());
        }
    }
}
