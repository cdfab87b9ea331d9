package tessera.glm.family;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tessera.comm.TesseraException;

class FamilyTest {
    private static final double STEP = 1e-5;

    /** Half the deviance is minus the log-likelihood, so its differences give the score and the observed information. */
    @ParameterizedTest
    @EnumSource(Link.class)
    void derivativesAgreeWithDifferencesOfTheDeviance(Link link) {
        for (Family plain : List.of(
                Family.gaussian(),
                Family.binomial(),
                Family.poisson(),
                Family.gamma(),
                Family.inverseGaussian(),
                Family.negativeBinomial(1.7))) {
            Family family = plain.withLink(link);
            Distribution distribution = family.distribution();
            double y = 0.8;
            double eta = link.of(0.3);
            Mean mean = link.invert(eta, new Mean());
            assertEquals(0.3, mean.value(), 1e-15);
            double[] half = new double[3];
            for (int k = 0; k < 3; k++) {
                half[k] = distribution.deviance(y, link.invert(eta + (k - 1) * 10 * STEP, new Mean())) / 2;
            }
            double share = mean.slope() / distribution.variance(mean);
            double score = share * distribution.residual(y, mean);
            assertEquals(score, (half[0] - half[2]) / (20 * STEP), 1e-5 * Math.abs(score), family.toString());
            double observed = share * mean.slope() * family.observedOverExpected(y, eta, mean);
            double second = (half[0] - 2 * half[1] + half[2]) / (100 * STEP * STEP);
            assertEquals(observed, second, 1e-6 + 1e-5 * Math.abs(observed), family.toString());
        }
    }

    @Test
    void aProbabilityThatRoundsToOneKeepsItsDeviance() {
        assertEquals(200, Family.binomial().distribution().deviance(0, Link.LOGIT.invert(100, new Mean())), 1e-12);
    }

    @Test
    void namesAreRsInAnyCase() {
        assertEquals("Gamma, inverse link", Family.named("GAMMA").toString());
        assertEquals(
                "inverse.gaussian, 1/mu^2 link",
                Family.named("Inverse.Gaussian").toString());
        assertEquals("quasipoisson", Family.named("quasi-Poisson").name());
        assertEquals(Link.INVERSE_SQUARE, Link.named("1/MU^2"));
        assertTrue(assertThrows(TesseraException.class, () -> Family.named("logistic"))
                .getMessage()
                .contains("binomial"));
    }
}
