package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.TesseraException;
import tessera.glm.family.Family;
import tessera.glm.family.Link;

class ExtremeValuesTest {
    @ParameterizedTest
    @CsvSource({"0, true", "1e-12, false"})
    void anExactFitSaysThatItsTestsAreNoise(double noise, boolean exact) {
        var data = new Data(50).numbers("x", Math::sqrt);
        data.numbers("y", row -> 0.3 + 0.7 * data.get("x", row) + noise * (row % 3));
        Summary summary = data.fit(3, Glm.of("y ~ x", Family.gaussian()));
        assertEquals(exact, summary.notes().toString().contains("exact but for rounding"));
    }

    /** The values are R's. */
    @ParameterizedTest
    @CsvSource({"0.2, 100.815107684855", "0.1, 32.114574921513", "0.01, -197.571608973706"})
    void theGammaAicIsRightAtAnyShape(double scatter, double aic) {
        Summary summary = growth(scatter).fit(3, Glm.of("y ~ x", Family.gamma().withLink(Link.LOG)));
        assertEquals(aic, summary.aic(), 1e-9);
    }

    @Test
    void theGammaAicOfPreciseDataIsThatOfTheLognormal() {
        Data data = growth(1e-7);
        double jacobian = IntStream.range(0, 50)
                .mapToDouble(row -> Math.log(data.get("y", row)))
                .sum();
        assertEquals(
                data.fit(2, Glm.of("log(y) ~ x", Family.gaussian())).aic() + 2 * jacobian,
                data.fit(2, Glm.of("y ~ x", Family.gamma().withLink(Link.LOG))).aic(),
                1e-5);
    }

    private static Data growth(double scatter) {
        return new Data(50)
                .numbers("x", row -> row)
                .numbers("y", row -> Math.exp(1 + row / 50.0 + scatter * Math.sin(row * row)));
    }

    /** The slopes are the roots of the exact score, by uniroot in R. R's glm misses those of probit and cloglog. */
    @ParameterizedTest
    @CsvSource({"logit, 2000, 1.38005603771", "probit, 150, 0.82279925839", "cloglog, 20, 0.48698430991"})
    void aGrossOutlierPullsAtFullStrength(String link, double outlier, double slope) {
        Data data = new Data(5)
                .numbers("x", -1, -1, 1, 1, outlier)
                .numbers("y", 0, 1, 0, 1, 0)
                .numbers("w", 8e5, 2e5, 2e5, 8e5, 1);
        Glm glm = Glm.of("y ~ 0 + x", Family.binomial().withLink(Link.named(link)))
                .withWeights("w");
        for (int ranks : new int[] {1, 3}) {
            Summary summary = data.fit(ranks, glm);
            assertEquals(Status.CONVERGED, summary.status());
            assertEquals(slope, summary.coefficient("x").estimate(), 1e-8);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gaussian", "binomial"})
    void rowsWithoutWeightMayHoldAnything(String family) {
        Glm glm = Glm.of("y ~ x", Family.named(family)).withWeights("w");
        Data data = new Data(30)
                .numbers("y", row -> row % 2)
                .numbers("w", row -> row < 8 ? 1 : 0)
                .numbers("x", Math::sqrt);
        Summary plain = data.fit(1, glm);
        data.numbers("x", row -> row < 8 ? Math.sqrt(row) : 9e15);
        Data.assertSameFit(plain, data.fit(3, glm), 1e-10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"log", "inverse"})
    void aMeanThatFadesToZeroHasNotConverged(String link) {
        Glm glm = Glm.of("y ~ a", Family.gaussian().withLink(Link.named(link)));
        Data data = new Data(8).text("a", row -> row < 4 ? "p" : "q").numbers("y", 3, 4, 5, 4, -1, 1, -2, 2);
        assertEquals(Status.NOT_CONVERGED, data.fit(2, glm).status());
        data.numbers("y", 3, 4, 5, 4, -1, 1, -2, 2.004);
        assertEquals(Status.CONVERGED, data.fit(2, glm).status());
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-170, 1e170})
    void refusesAResponseWhoseSquaresAreOutOfRange(double unit) {
        Data data = new Data(9).numbers("x", row -> row).numbers("y", row -> unit * (row % 4));
        var error = assertThrows(TesseraException.class, () -> data.fit(2, Glm.of("y ~ x", Family.gaussian())));
        assertTrue(error.getMessage().contains("another unit"), error.getMessage());
    }
}
