package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.launch.Cli;
import tessera.launch.Outcome;

class GlmCommandTest {
    private static final Path PENGUINS = Cli.ROOT.resolve("examples/data/penguins.csv");
    private static final String SEX = "sex ~ species + bill_depth_mm + body_mass_g";
    private static final List<String> BINOMIAL = List.of("--family", "binomial");

    @TempDir
    Path folder;

    private Path csv(String header, int rows, IntFunction<String> row) throws IOException {
        return Files.writeString(
                folder.resolve("data.csv"),
                IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n")));
    }

    private static Outcome glm(Path data, String formula, Object... options) {
        return Fits.run(List.of("glm", data, "--formula", formula), Fits.spread(options));
    }

    private static JsonNode json(Path data, String formula) {
        return Fits.json(glm(data, formula, "--format", "json").succeeded());
    }

    @Test
    void theManualsExampleIsWhatItPrints() throws IOException {
        Outcome outcome = glm(PENGUINS, SEX, BINOMIAL);
        assertTrue(outcome.succeeded().contains("Event:   sex = male\nRows:    333 used, 11 dropped"), outcome.out());
        assertTrue(Files.readString(Cli.ROOT.resolve("docs/glm.md")).contains(outcome.out()), outcome.out());
        assertEquals("", outcome.err());
    }

    @Test
    void csvAndJsonHoldTheSameNumbers() {
        Outcome csv = glm(PENGUINS, SEX, BINOMIAL, "--format", "csv", "--ratios");
        csv.saidOnce("dropped for missing values: 11");
        JsonNode json = Fits.json(
                glm(PENGUINS, SEX, BINOMIAL, "--format", "json", "--ratios").succeeded());
        for (String column : List.of("estimate", "std_error", "statistic", "p_value", "conf_low", "ratio_high")) {
            assertArrayEquals(
                    json.findValues(column).stream()
                            .mapToDouble(JsonNode::asDouble)
                            .toArray(),
                    Fits.column(csv.succeeded(), column));
        }
        assertEquals(11, json.get("dropped_rows").asInt());
        assertTrue(json.get("read_seconds").asDouble() > 0
                && json.get("fit_seconds").asDouble() > 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7})
    void badInputGivesOneClearError(int ranks) throws IOException {
        List<Object> n = List.of("-n", ranks);
        glm(folder.resolve("absent.csv"), "y ~ x", n).failed(1, "absent.csv");
        glm(PENGUINS, "sex ~ speces", BINOMIAL, n).failed(1, "no column 'speces'", "Did you mean 'species'?");
        glm(PENGUINS, "sex ~ species + * year", n).failed(2, "  sex ~ species + * year\n                  ^");
        glm(csv("y,x", 40, i -> i == 30 ? "1,2,3" : i % 3 + "," + i), "y ~ x", n)
                .failed(1, "Line 32");
        glm(PENGUINS, "species ~ year", n).failed(1, "species has to hold numbers", "'Adelie'", "line 2");
        glm(PENGUINS, "sex ~ year", n).failed(1, "two values 'female', 'male'", "Use the binomial family");
        glm(PENGUINS, "species ~ year", BINOMIAL, n).failed(1, "needs two values", "I(species == \"Gentoo\")");
        glm(PENGUINS, "year ~ sex", BINOMIAL, n).failed(1, "between 0 and 1", "is 2007 in data row 1");
        glm(PENGUINS, "year ~ log(body_mass_g - 3000)", n).failed(1, "is -Inf in data row 45", "body_mass_g is 3000");
        glm(PENGUINS, "year ~ sqrt(bill_depth_mm - 13.15)", n).failed(1, "is undefined in data row 177");
        glm(PENGUINS, "body_mass_g ~ poly(year, 3)", n).failed(1, "more than 3 distinct values");
        glm(PENGUINS, "year ~ relevel(island, 'Ross')", n).failed(1, "no level 'Ross'", "'Biscoe'");

        Path data = csv("y,x,w,zero,empty", 20, i -> i % 3 + "," + i + "," + (i == 12 ? -1 : 1) + ",0,");
        glm(data, "y ~ x", "--weights", "w", n).failed(1, "weight cannot be negative", "line 14");
        glm(data, "y ~ x", "--weights", "zero", n).failed(1, "weight of 0");
        glm(data, "y ~ .", n).failed(1, "none at all in 'empty'");
        glm(data, "cbind(y, 1 - y) ~ x", BINOMIAL, n).failed(1, "1 - y is -1 in data row 3");
        glm(data, "x ~ relevel(factor(y), 1)", n).failed(1, "Give the level in quotes");
    }

    @Test
    void optionsThatMakeNoSenseAreWrongUsage() {
        glm(PENGUINS, SEX, "--family", "logistic").failed(2, "no family 'logistic'");
        glm(PENGUINS, SEX, "--link", "logits").failed(2, "no link 'logits'");
        glm(PENGUINS, SEX, "--family", "binomial(probit)", "--link", "logit").failed(2, "different links");
        glm(PENGUINS, SEX, "--firth").failed(2, "needs the binomial family");
        glm(PENGUINS, SEX, "--theta", 2).failed(2, "--theta goes with");
        glm(PENGUINS, SEX, "--ratios").failed(2, "identity link");
        glm(PENGUINS, SEX, "--level", 95).failed(2, "between 0 and 1");
        glm(PENGUINS, SEX, "--anova", "--robust", "hc1").failed(2, "cannot go with");
    }

    @Test
    void numbersWithStrayTextAreRefusedUnlessTheyAreFew() throws IOException {
        Path data =
                csv("y,many,few", 60, i -> i % 7 + "," + (i == 40 ? "n.d." : i % 13) + "," + (i == 40 ? "x" : i % 12));
        glm(data, "y ~ many").failed(1, "'n.d.' on line 42", "factor(many)");
        glm(data, "y ~ tolower(many)").failed(1, "'n.d.' on line 42");
        glm(data, "y ~ log(many)").failed(1, "'n.d.' on line 42");
        assertEquals(14, json(data, "y ~ factor(many)").get("rank").asInt());
        assertEquals(1, json(data, "y ~ as.numeric(many)").get("dropped_rows").asInt());
        assertTrue(glm(data, "y ~ few").succeeded().contains("few is taken as a factor"));
        assertEquals(13, json(data, "y ~ few").get("rank").asInt());
    }

    @Test
    void twoSpellingsOfALevelAreRefusedUntilTheFormulaDecides() throws IOException {
        List<String> cases = List.of("yes", "no", "Yes");
        List<String> stops = List.of("Mr", "Ms", "Mr.");
        Path data = csv("y,answer,title", 30, i -> i % 7 + "," + cases.get(i % 3) + "," + stops.get(i % 3));
        glm(data, "y ~ answer").failed(1, "'Yes' and 'yes'", "tolower(answer)");
        glm(data, "answer ~ y", BINOMIAL).failed(1, "'Yes' and 'yes'");
        glm(data, "y ~ title").failed(1, "'Mr' and 'Mr.'");
        assertEquals(2, json(data, "y ~ tolower(answer)").get("rank").asInt());
        assertEquals(3, json(data, "y ~ factor(answer)").get("rank").asInt());
    }

    @Test
    void anIdentifierIsRefusedByName() throws IOException {
        Path data = csv("y,id,pair,x", 60_000, i -> i % 7 + ",id" + i + ",p" + i / 2 + "," + i / 8.0);
        glm(data, "y ~ x + id").failed(1, "id has more than 46,000 distinct values");
        glm(data, "y ~ x + pair").failed(1, "too large for memory", "widest term is pair, with 29,999");
        glm(csv("y,id", 1500, i -> i % 7 + ",id" + i), "y ~ .").failed(1, "widest term is id");
    }

    @Test
    void aColumnTakenOutOfTheFormulaDropsNoRows() {
        assertEquals(342, json(PENGUINS, "body_mass_g ~ . - sex").get("n").asInt());
    }

    @Test
    void separatedDataGiveStatus3AndLeaveAnOldModelAlone() throws IOException {
        Path data = csv("y,x", 20, i -> i / 10 + "," + i);
        Path model = Files.writeString(folder.resolve("model.json"), "old");
        Path report = folder.resolve("report.html");
        Path rows = folder.resolve("rows.csv");
        Outcome outcome =
                glm(data, "y ~ x", BINOMIAL, "--save", model, "--report", report, "--diagnostics", rows, "--anova");
        assertEquals(3, outcome.status());
        outcome.saidOnce("No model was saved");
        assertTrue(outcome.out().contains("The data are separated")
                && outcome.out().contains("diverges"));
        assertEquals("old", Files.readString(model));
        assertTrue(Files.readString(report).contains("The data are separated"));
        assertArrayEquals(Fits.column(Files.readString(data), "y"), Fits.column(Files.readString(rows), "fitted"));
        assertTrue(glm(data, "y ~ x", BINOMIAL, "--firth").succeeded().contains("Firth's penalized likelihood"));
    }

    @Test
    void noOutputReplacesTheData() throws IOException {
        Path data = csv("y,x", 20, i -> i % 3 + "," + i);
        String before = Files.readString(data);
        glm(data, "y ~ x", "--diagnostics", folder.resolve("./data.csv")).failed(2, "would replace");
        glm(data, "y ~ x", "--trace", data).failed(2, "would replace");
        glm(data, "y ~ x", "--save", folder.resolve("a"), "--report", folder.resolve("a"))
                .failed(2, "would replace");
        assertEquals(before, Files.readString(data));
    }

    @Test
    void theReportKeepsTextAsTextAndDoesNotGrowWithTheRows() throws IOException {
        Path report = folder.resolve("report.html");
        var sizes = new long[2];
        for (int size = 0; size < 2; size++) {
            var random = new Random(1);
            Path data = csv("y,<i>x</i>,g", size == 0 ? 3000 : 60_000, i -> {
                double x = random.nextGaussian();
                return (x + random.nextGaussian() > 0 ? 1 : 0) + "," + x + ","
                        + (i % 2 == 0 ? "%s&" : "<script>'a</script>");
            });
            glm(data, "y ~ `<i>x</i>` + g", BINOMIAL, "--report", report).succeeded();
            sizes[size] = Files.size(report);
        }
        assertEquals((double) sizes[0], (double) sizes[1], 0.1 * (double) sizes[0]);
        String page = Files.readString(report);
        for (String part :
                List.of("g&lt;script&gt;&#39;a", "Coefficients", "Binned residuals", "ROC curve", "Calibration")) {
            assertTrue(page.contains(part), part);
        }
        for (String part : List.of("<script", "<i>", "NaN", "src=", "href=")) {
            assertFalse(page.contains(part), part);
        }
        // For y = (x + e > 0) with x and e standard normal, the area is 5/6.
        assertEquals(5.0 / 6, Double.parseDouble(page.replaceAll("(?s).*the curve is ([\\d.]+),.*", "$1")), 0.005);
    }
}
