package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Spmd;
import tessera.glm.family.Family;
import tessera.glm.family.Link;

class SeparationTest {
    private static final List<String> TERMS = List.of("(Intercept)", "a", "b");
    private static final int TRIALS = Integer.getInteger("trials", 300);

    /**
     * With three whole-number columns the truth can be had exactly: the separating directions form a cone, each of whose
     * edges is the cross product of two rows.
     */
    static List<double[]> separatingEdges(Data data, boolean binary) {
        var edges = new ArrayList<double[]>();
        for (int i = 0; i < data.rows; i++) {
            for (int k = 0; k < data.rows; k++) {
                double[] edge = {
                    data.get("a", i) * data.get("b", k) - data.get("b", i) * data.get("a", k),
                    data.get("b", i) - data.get("b", k),
                    data.get("a", k) - data.get("a", i)
                };
                boolean separates = IntStream.range(0, data.rows).allMatch(row -> {
                    double move = edge[0] + edge[1] * data.get("a", row) + edge[2] * data.get("b", row);
                    return data.get("y", row) == 0 ? move <= 0 : binary ? move >= 0 : move == 0;
                });
                if (separates) {
                    edges.add(edge);
                }
            }
        }
        return edges;
    }

    private static List<String> divergingByEnumeration(Data data, boolean binary) {
        List<double[]> edges = separatingEdges(data, binary);
        return IntStream.range(0, 3)
                .filter(j -> edges.stream().anyMatch(edge -> edge[j] != 0))
                .mapToObj(TERMS::get)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "binomial,logit,1",
        "binomial,probit,1",
        "binomial,cloglog,1",
        "binomial,cauchit,1",
        "quasibinomial,logit,3",
        "poisson,log,1"
    })
    void namesExactlyTheTermsThatDiverge(String family, String link, int ranks) {
        Glm glm = Glm.of("y ~ a + b", Family.named(family).withLink(Link.named(link)));
        boolean binary = family.endsWith("binomial");
        int trials = TRIALS / (ranks * ranks);
        int separated = Spmd.local(ranks, world -> {
                    int count = 0;
                    for (int seed = 0; seed < trials; seed++) {
                        Data data = smallData(new Random(31L * seed * seed + seed), binary);
                        Summary summary = glm.fit(data.on(world)).summary();
                        if (summary.rank() == 3) {
                            List<String> truth = divergingByEnumeration(data, binary);
                            String what = "seed " + seed + "\n" + summary;
                            assertEquals(truth.isEmpty() ? Status.CONVERGED : Status.SEPARATED, summary.status(), what);
                            assertEquals(truth, summary.divergingTerms(), what);
                            count += truth.isEmpty() ? 0 : 1;
                        }
                    }
                    return count;
                })
                .getFirst();
        assertTrue(separated > trials / 10 && separated < trials * 9 / 10, separated + " were separated");
    }

    private static Data smallData(Random random, boolean binary) {
        int range = List.of(2, 5, 30, 1000).get(random.nextInt(4));
        int shift = random.nextInt(4) == 0 ? 2000 : 0;
        double strength = 12 * random.nextDouble();
        var data = new Data(5 + random.nextInt(25))
                .numbers("a", _ -> shift + random.nextInt(range))
                .numbers("b", _ -> random.nextInt(3) == 0 ? 1 + random.nextInt(range - 1) : 0);
        return data.numbers("y", row -> {
            double eta =
                    strength * ((data.get("a", row) - shift - data.get("b", row)) / range - 0.4) - (binary ? 0 : 1);
            return random.nextDouble() < 1 / (1 + Math.exp(-eta)) ? binary ? 1 : 1 + random.nextInt(5) : 0;
        });
    }

    @Test
    void oneSwappedPairAmongThousandsMakesTheFitFinite() {
        Glm glm = Glm.of("y ~ x", Family.binomial());
        var data = new Data(5000).numbers("x", row -> row).numbers("y", row -> row < 2500 ? 0 : 1);
        assertEquals(Status.SEPARATED, data.fit(2, glm).status());
        Summary firth = data.fit(2, glm.withFirth());
        assertEquals(Status.CONVERGED, firth.status());
        assertEquals(
                -2499.5,
                firth.coefficient("(Intercept)").estimate()
                        / firth.coefficient("x").estimate(),
                1e-6);

        data.numbers("y", row -> row < 2499 || row == 2500 ? 0 : 1);
        Summary overlapping = data.fit(2, glm);
        assertEquals(Status.CONVERGED, overlapping.status());
        // The slope that solves the score equation of this symmetric design.
        double slope = overlapping.coefficient("x").estimate();
        assertEquals(
                0.5,
                IntStream.range(0, 2500)
                        .mapToDouble(k -> (k + 0.5) / (1 + Math.exp(slope * (k + 0.5))))
                        .sum(),
                1e-9);
    }

    @Test
    void aRareLevelAmongManyRowsIsFoundAndTheRestIsItsLimit() {
        var random = new Random(3);
        var data = new Data(80_000).numbers("x", _ -> random.nextGaussian());
        data.text("g", row -> row % 40_000 == 777 ? "rare" : "g" + row % 9)
                .numbers("kept", row -> row % 40_000 == 777 ? 0 : 1)
                .numbers(
                        "y", row -> data.get("kept", row) * random.nextDouble() > 0.6 - data.get("x", row) / 9 ? 1 : 0);
        Summary summary = data.fit(3, Glm.of("y ~ x + g", Family.binomial()));
        assertEquals(List.of("grare"), summary.divergingTerms());
        Summary rest = data.fit(2, Glm.of("y ~ x + g", Family.binomial()).withWeights("kept"));
        assertEquals(rest.coefficient("x").estimate(), summary.coefficient("x").estimate(), 1e-10);
        assertEquals(rest.coefficient("x").stdError(), summary.coefficient("x").stdError(), 1e-10);
    }

    @Test
    void aBaselineWithoutEventsTakesItsWholeFactorAlongButNotAnAliasedTerm() {
        var data = new Data(30)
                .text("g", row -> "abc".substring(row % 3, row % 3 + 1))
                .numbers("x", row -> row % 7)
                .numbers("y", row -> row % 3 == 0 ? 0 : row % 5 * row);
        for (Family family : List.of(Family.poisson(), Family.negativeBinomial())) {
            Glm glm = Glm.of("y ~ g + x + I(2 * x)", family);
            Summary summary = data.fit(2, glm);
            assertEquals(List.of("(Intercept)", "gb", "gc"), summary.divergingTerms());
            assertTrue(summary.diagnosis().orElseThrow().contains("(Intercept) (-Inf), gb (+Inf), gc (+Inf)"));
            assertTrue(summary.coefficient("x").stdError() > 0);
        }
    }
}
