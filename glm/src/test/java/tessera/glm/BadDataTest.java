package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Remedy;
import tessera.glm.family.Family;
import tessera.io.Tables;

/** Data and requests that a fit refuses, and the ways out that its messages name. */
class BadDataTest {
    private static final Path PENGUINS = Runs.ROOT.resolve("examples/data/penguins.csv");

    @TempDir
    Path folder;

    private Path csv(String header, int rows, IntFunction<String> row) throws IOException {
        return Files.writeString(
                folder.resolve("data.csv"),
                IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n")));
    }

    private static Glm gaussian(String formula) {
        return Glm.of(formula, Family.gaussian());
    }

    private static Glm binomial(String formula) {
        return Glm.of(formula, Family.binomial());
    }

    private static Summary summary(Path data, String formula) {
        Summary summary = Runs.fit(2, data, gaussian(formula), GlmFit::summary);
        assertEquals(Status.CONVERGED, summary.status());
        return summary;
    }

    private static void assertRefused(int ranks, Path data, Glm glm, String... phrases) {
        Runs.assertFails(ranks, world -> Runs.fit(world, data, glm), phrases);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7})
    void badInputGivesOneClearErrorOnEveryRank(int ranks) throws IOException {
        assertRefused(ranks, PENGUINS, gaussian("species ~ year"), "species has to hold numbers", "'Adelie'", "line 2");
        assertRefused(
                ranks, PENGUINS, gaussian("sex ~ year"), "two values 'female', 'male'", "Use the binomial family");
        assertRefused(ranks, PENGUINS, binomial("species ~ year"), "needs two values", "I(species == \"Gentoo\")");
        assertRefused(ranks, PENGUINS, binomial("year ~ sex"), "between 0 and 1", "is 2007 in data row 1");
        assertRefused(
                ranks,
                PENGUINS,
                gaussian("year ~ log(body_mass_g - 3000)"),
                "is -Inf in data row 45",
                "body_mass_g is 3000");
        assertRefused(ranks, PENGUINS, gaussian("year ~ sqrt(bill_depth_mm - 13.15)"), "is undefined in data row 177");
        assertRefused(ranks, PENGUINS, gaussian("body_mass_g ~ poly(year, 3)"), "more than 3 distinct values");
        assertRefused(ranks, PENGUINS, gaussian("year ~ relevel(island, 'Ross')"), "no level 'Ross'", "'Biscoe'");

        Path data = csv("y,x,w,zero,empty", 20, i -> i % 3 + "," + i + "," + (i == 12 ? -1 : 1) + ",0,");
        assertRefused(ranks, data, gaussian("y ~ x").withWeights("w"), "weight cannot be negative", "line 14");
        assertRefused(ranks, data, gaussian("y ~ x").withWeights("zero"), "weight of 0");
        assertRefused(ranks, data, gaussian("y ~ ."), "none at all in 'empty'");
        assertRefused(ranks, data, binomial("cbind(y, 1 - y) ~ x"), "1 - y is -1 in data row 3");
        assertRefused(ranks, data, gaussian("x ~ relevel(factor(y), 1)"), "Give the level in quotes");
    }

    @Test
    void numbersWithStrayTextAreRefusedUnlessTheyAreFew() throws IOException {
        Path data =
                csv("y,many,few", 60, i -> i % 7 + "," + (i == 40 ? "n.d." : i % 13) + "," + (i == 40 ? "x" : i % 12));
        assertRefused(2, data, gaussian("y ~ many"), "'n.d.' on line 42", "factor(many)");
        assertRefused(2, data, gaussian("y ~ tolower(many)"), "'n.d.' on line 42");
        assertRefused(2, data, gaussian("y ~ log(many)"), "'n.d.' on line 42");
        assertEquals(14, summary(data, "y ~ factor(many)").rank());
        assertEquals(1, summary(data, "y ~ as.numeric(many)").droppedRows());
        assertTrue(summary(data, "y ~ few").toString().contains("few is taken as a factor"));
        assertEquals(13, summary(data, "y ~ few").rank());
    }

    @Test
    void twoSpellingsOfALevelAreRefusedUntilTheFormulaDecides() throws IOException {
        List<String> cases = List.of("yes", "no", "Yes");
        List<String> stops = List.of("Mr", "Ms", "Mr.");
        Path data = csv("y,answer,title", 30, i -> i % 7 + "," + cases.get(i % 3) + "," + stops.get(i % 3));
        assertRefused(2, data, gaussian("y ~ answer"), "'Yes' and 'yes'", "tolower(answer)");
        assertRefused(2, data, binomial("answer ~ y"), "'Yes' and 'yes'");
        assertRefused(2, data, gaussian("y ~ title"), "'Mr' and 'Mr.'");
        assertEquals(2, summary(data, "y ~ tolower(answer)").rank());
        assertEquals(3, summary(data, "y ~ factor(answer)").rank());
    }

    @Test
    void anIdentifierIsRefusedByName() throws IOException {
        Path data = csv("y,id,pair,x", 60_000, i -> i % 7 + ",id" + i + ",p" + i / 2 + "," + i / 8.0);
        assertRefused(2, data, gaussian("y ~ x + id"), "id has more than 46,000 distinct values");
        assertRefused(2, data, gaussian("y ~ x + pair"), "too large for memory", "widest term is pair, with 29,999");
        Path few = csv("y,id", 1500, i -> i % 7 + ",id" + i);
        assertRefused(2, few, gaussian("y ~ ."), "widest term is id");
    }

    @Test
    void aColumnTakenOutOfTheFormulaDropsNoRows() {
        assertEquals(342, summary(PENGUINS, "body_mass_g ~ . - sex").n());
    }

    @Test
    void separatedDataGetARemedyInJavasWords() throws IOException {
        Path data = csv("y,x", 20, i -> i / 10 + "," + i);
        Summary summary = Runs.fit(2, data, binomial("y ~ x"), GlmFit::summary);
        assertEquals(
                List.of(GlmOption.FIRTH),
                summary.remedies().stream().map(Remedy::option).toList());
        Runs.assertSaysOnce(summary.diagnosis().orElseThrow(), "The data are separated", "use Glm.withFirth().");
        assertTrue(summary.worded(_ -> "Ask.").diagnosis().orElseThrow().endsWith("concerned. Ask."));
    }

    @Test
    void inferenceThatTheModelCannotGiveIsRefused() {
        InferenceOptions plain = InferenceOptions.DEFAULTS;
        Glm robust = gaussian("body_mass_g ~ sex").withCovariance(Covariance.HC0);
        Runs.assertFails(1, _ -> plain.withLevel(95), "between 0 and 1");
        Runs.assertFails(2, world -> Runs.fit(world, PENGUINS, robust).inference(plain.withRatios()), "identity link");
        Runs.assertFails(2, world -> Runs.fit(world, PENGUINS, robust).profileIntervals(0.9), "compare likelihoods");
        Runs.assertFails(
                2,
                world -> robust.fit(Tables.read(world, PENGUINS).partitionBy("year"), plain.withAnova()),
                "compare likelihoods");
    }
}
