package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Spmd;

/**
 * Compares the fits of hostile samples with an independent search from many starts. For a long run, set {@code peaks.cases}
 * and {@code peaks.seed}. No search finds every peak, so one miss in 50 is allowed, which in the short run is none.
 */
class PeakSweepTest {
    private static final int CASES = Integer.getInteger("peaks.cases", 8);
    private static final long SEED = Long.getLong("peaks.seed", 0);

    @ParameterizedTest
    @CsvSource({
        "firth, logit",
        "negative.binomial, log",
        "negative.binomial, sqrt",
        "negative.binomial, identity",
        "theta2, log",
        "theta2, sqrt",
        "theta2, identity",
        "binomial, probit",
        "binomial, cloglog",
        "binomial, cauchit",
        "binomial, log",
        "binomial, identity",
        "binomial, inverse",
        "poisson, identity",
        "poisson, sqrt",
        "poisson, inverse",
        "gaussian, log",
        "gaussian, inverse",
        "Gamma, log",
        "Gamma, identity",
        "Gamma, sqrt",
        "Gamma, 1/mu^2",
        "inverse.gaussian, inverse",
        "inverse.gaussian, log",
        "inverse.gaussian, identity",
        "inverse.gaussian, sqrt"
    })
    void noOtherSearchFindsAHigherPeak(String family, String link) {
        List<String> misses = new ArrayList<>();
        int compared = Spmd.local(1, world -> {
                    int count = 0;
                    for (long seed = SEED; count < CASES && seed < SEED + 10L * CASES; seed++) {
                        var sample = new HostileSample(family, link, seed);
                        Summary fit = sample.glm().fit(sample.data().on(world)).summary();
                        if (fit.diagnosis().orElse("on the boundary").contains("on the boundary")) {
                            count++;
                            double least = ManyStarts.leastLoss(sample, CASES > 8 ? 40 : 16);
                            if (sample.loss(fit) > least + 1e-5 + 1e-7 * Math.abs(least)) {
                                misses.add("seed " + seed + ": " + sample.loss(fit) + " for " + least);
                            }
                        }
                    }
                    return count;
                })
                .getFirst();
        assertEquals(CASES, compared, "Too few fits claimed a maximum.");
        // Under this link every way of putting the pole between the rows has a peak of its own.
        boolean hasPole = family.equals("gaussian") && link.equals("inverse");
        assertTrue(misses.size() <= CASES / (hasPole ? 8 : 50), misses::toString);
    }

    @ParameterizedTest
    @CsvSource({
        "firth, logit",
        "negative.binomial, log",
        "Gamma, identity",
        "inverse.gaussian, log",
        "binomial, cauchit"
    })
    void thePeaksAreTheSameOnAnyRanks(String family, String link) {
        for (int k = 0; k < CASES; k++) {
            var sample = new HostileSample(family, link, SEED + k);
            Summary one = sample.data().fit(1, sample.glm());
            Summary several = sample.data().fit(new int[] {2, 3, 7}[k % 3], sample.glm());
            assertEquals(one.status(), several.status(), "case " + k);
            assertEquals(one.deviance(), several.deviance(), 1e-6 * one.deviance(), "case " + k);
            assertEquals(one.notes(), several.notes(), "case " + k);
        }
    }
}
