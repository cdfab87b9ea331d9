package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.glm.family.Family;

class FirthTest {
    private static Glm firth(String formula) {
        return Glm.of(formula, Family.binomial()).withWeights("w").withFirth();
    }

    /** With a coefficient for each level, the method adds half a success and half a failure to each. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-3, 1, 1e4, 1e9})
    void separatedLevelsGetTheirClosedForm(double weight) {
        var data = new Data(7)
                .text("g", row -> "aaabbcd".substring(row, row + 1))
                .numbers("y", 0, 1, 1, 0, 0, 1, 0)
                .numbers("w", _ -> weight);
        double[] successes = {2, 0, 1, 0};
        double[] failures = {1, 2, 0, 1};
        for (int ranks : new int[] {1, 2, 3, 7}) {
            Summary summary = data.fit(ranks, firth("y ~ 0 + g"));
            assertEquals(Status.CONVERGED, summary.status());
            for (int j = 0; j < 4; j++) {
                Coefficient level = summary.coefficients().get(j);
                double logit = Math.log((weight * successes[j] + 0.5) / (weight * failures[j] + 0.5));
                assertEquals(logit, level.estimate(), 1e-4 * level.stdError());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-2, 1, 1e4, 1e8})
    void convergesWithRareLevelsUnevenWeightsAndLargeOffsets(double weight) {
        for (int seed = 0; seed < 8; seed++) {
            var random = new SplittableRandom(seed);
            var data = new Data(40).numbers("x", _ -> random.nextGaussian());
            data.text("g", row -> "level" + (row < 3 ? row : (int) (6 * Math.pow(random.nextDouble(), 3))))
                    .numbers("w", _ -> weight * Math.exp(2 * random.nextGaussian()))
                    .numbers("o", _ -> 10 * random.nextGaussian())
                    .numbers("y", row -> data.get("x", row) > 0 ? 1 : 0);
            assertEquals(
                    Status.CONVERGED,
                    data.fit(1, firth("y ~ x + g + offset(o)")).status(),
                    "seed " + seed);
        }
    }
}
