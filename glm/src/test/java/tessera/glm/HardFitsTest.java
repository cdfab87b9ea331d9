package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Spmd;
import tessera.glm.distribution.Distribution;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;
import tessera.glm.family.Family;
import tessera.glm.family.Link;

class HardFitsTest {
    private static final int TRIALS = Integer.getInteger("trials", 60);

    /**
     * On small noisy data, where plain IRLS leaves the range or cycles, no valid point nearby is better than the
     * result.
     */
    @ParameterizedTest
    @CsvSource({
        "binomial,log",
        "binomial,identity",
        "poisson,identity",
        "poisson,sqrt",
        "Gamma,identity",
        "Gamma,inverse",
        "Gamma,log",
        "inverse.gaussian,1/mu^2",
        "inverse.gaussian,log",
        "gaussian,log",
        "negative.binomial,log"
    })
    void reachesTheMaximumOrNamesTheBoundary(String name, String link) {
        Glm glm = Glm.of("y ~ a + b", Family.named(name).withLink(Link.named(link)));
        Spmd.local(1, world -> {
            int converged = 0;
            for (int seed = 0; seed < TRIALS; seed++) {
                var random = new Random(31L * seed * seed + seed);
                Data data = noisyData(random, name);
                Summary summary = glm.fit(data.on(world)).summary();
                String what = "seed " + seed + "\n" + summary;
                if (summary.status() == Status.SEPARATED) {
                    continue;
                }
                assertTrue(summary.diagnosis().orElse("on the boundary").contains("on the boundary"), what);
                converged += summary.status() == Status.CONVERGED ? 1 : 0;
                double[] best = summary.coefficients().stream()
                        .mapToDouble(Coefficient::estimate)
                        .toArray();
                assertEquals(
                        summary.deviance(), deviance(data, summary.family(), best), 1e-8 * summary.deviance(), what);
                for (int probe = 0; probe < 100; probe++) {
                    double reach = Math.pow(10, -2 - 3 * random.nextDouble());
                    double[] near = best.clone();
                    for (int j = 0; j < 3; j++) {
                        near[j] += reach * Math.abs(best[0]) * random.nextGaussian();
                    }
                    assertTrue(!(deviance(data, summary.family(), near) < summary.deviance() * (1 - 1e-7)), what);
                }
            }
            assertTrue(converged > TRIALS / 5, converged + " converged");
            return converged;
        });
    }

    private static Data noisyData(Random random, String family) {
        var data = new Data(20 + random.nextInt(60))
                .numbers("a", _ -> random.nextDouble())
                .numbers("b", _ -> random.nextDouble());
        return data.numbers("y", row -> {
            double level = 0.1 + 0.7 * data.get("a", row);
            return switch (family) {
                case "binomial" -> random.nextDouble() < level ? 1 : 0;
                case "poisson", "negative.binomial" -> Math.floor(4 * level * random.nextExponential());
                case "gaussian" -> level + 0.3 * random.nextGaussian();
                default -> level * Math.exp(random.nextGaussian());
            };
        });
    }

    private static double deviance(Data data, Family family, double[] beta) {
        double sum = 0;
        for (int row = 0; row < data.rows; row++) {
            Mean mean = LinkFunction.of(family)
                    .invert(beta[0] + beta[1] * data.get("a", row) + beta[2] * data.get("b", row), new Mean());
            sum += Distribution.of(family).allows(mean)
                    ? Distribution.of(family).deviance(data.get("y", row), mean)
                    : Double.NaN;
        }
        return sum;
    }

    @Test
    void aMaximumOnTheBoundaryIsGivenWithoutStandardErrors() {
        // Through the origin the slope is Σy / Σx, and the first rows want a lower intercept still.
        var data = new Data(6).numbers("x", 0, 1, 2, 3, 4, 5).numbers("y", 0, 0, 1, 4, 7, 18);
        Summary summary = data.fit(2, Glm.of("y ~ x", Family.poisson().withLink(Link.IDENTITY)));
        assertEquals(Status.NOT_CONVERGED, summary.status());
        assertTrue(summary.diagnosis().orElseThrow().contains("on the boundary"));
        assertEquals(0, summary.coefficient("(Intercept)").estimate(), 1e-7);
        assertEquals(2, summary.coefficient("x").estimate(), 1e-7);
        assertEquals(Double.NaN, summary.coefficient("x").stdError());
    }

    @Test
    void aMeanThatWantsToBeNegativeUnderTheLogLinkDoesNotConverge() {
        var data = new Data(6).numbers("g", 0, 0, 0, 1, 1, 1).numbers("y", 1, 2, 3, -1, 0.5, -2);
        assertEquals(
                Status.NOT_CONVERGED,
                data.fit(2, Glm.of("y ~ g", Family.gaussian().withLink(Link.LOG)))
                        .status());
    }

    @Test
    void countsWithNoExtraVarianceGetThePoissonFit() {
        var data = new Data(40).numbers("x", row -> row % 4).numbers("y", row -> 5 + row % 4 + row % 3);
        Summary summary = data.fit(2, Glm.of("y ~ x", Family.negativeBinomial()));
        Data.assertSameFit(data.fit(1, Glm.of("y ~ x", Family.poisson())), summary, 1e-9);
        assertTrue(summary.notes().getFirst().contains("theta is infinite"));
    }

    @Test
    void aDurationBesideItsStartAndEndInUnixTimeIsAliased() {
        var random = new Random(2);
        var data = new Data(200).numbers("start", _ -> 1.7e9 + 1e7 * random.nextDouble());
        data.numbers("duration", _ -> 100 * random.nextDouble())
                .numbers("end", row -> data.get("start", row) + data.get("duration", row))
                .numbers("y", _ -> random.nextInt(2));
        Summary summary = data.fit(3, Glm.of("y ~ start + end + duration", Family.binomial()));
        assertEquals(3, summary.rank());
        assertEquals(Double.NaN, summary.coefficient("duration").estimate());
        double slope = data.fit(1, Glm.of("y ~ start + duration", Family.binomial()))
                .coefficient("duration")
                .estimate();
        assertEquals(slope, summary.coefficient("end").estimate(), 1e-6 * Math.abs(slope));
    }

    @Test
    void aNearlyDependentTermIsKeptAndNamed() {
        var random = new Random(2);
        var data = new Data(100).numbers("a", _ -> random.nextGaussian()).numbers("y", _ -> random.nextInt(4));
        data.numbers("b", row -> data.get("a", row) + 1e-9 * random.nextGaussian());
        Summary summary = data.fit(2, Glm.of("y ~ a + b", Family.poisson()));
        assertEquals(Status.CONVERGED, summary.status());
        assertTrue(
                summary.notes().getFirst().startsWith("Kept, although very nearly combinations of earlier terms: b."));
        Coefficient exact =
                data.fit(1, Glm.of("y ~ a + I(b - a)", Family.poisson())).coefficient("I(b - a)");
        assertEquals(exact.statistic(), summary.coefficient("b").statistic(), 1e-5);
    }

    @Test
    void unitsDoNotMatter() {
        var random = new Random(4);
        var data = new Data(50).numbers("x", _ -> random.nextDouble());
        data.numbers("y", row -> (1 + data.get("x", row)) * Math.exp(random.nextGaussian() / 3));
        for (Family family :
                List.of(Family.gaussian(), Family.gamma(), Family.gamma().withLink(Link.IDENTITY))) {
            double statistic =
                    data.fit(1, Glm.of("y ~ x", family)).coefficient("x").statistic();
            for (String formula : List.of(
                    "y ~ I(x * 1e200)", "y ~ I(x / 1e200)", "I(y * 1e30) ~ x", "I(y / 1e30) ~ x", "y ~ I(x + 1e6)")) {
                Summary summary = data.fit(2, Glm.of(formula, family));
                assertEquals(statistic, summary.coefficients().get(1).statistic(), 1e-7, formula + ", " + family);
            }
        }
    }

    @Test
    void modelsWithNoColumnsOrNoRowsToSpareStillFit() {
        var data = new Data(2).numbers("x", 1, 2).numbers("y", 3, 7);
        assertEquals(58, data.fit(7, Glm.of("y ~ 0", Family.gaussian())).deviance());
        Summary exact = data.fit(7, Glm.of("y ~ x + I(x^2)", Family.gaussian()));
        assertEquals(4, exact.coefficient("x").estimate(), 1e-14);
        assertEquals(Double.NaN, exact.coefficient("x").stdError());
        assertEquals(0, exact.dfResidual());
    }
}
