package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static tessera.launch.command.Fits.assertMatches;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Outcome;

/** The reference cases in the folder that TESSERA_REFERENCE names, with default options on 1, 2, 3 and 7 ranks. */
class GlmReferenceTest {
    private static final String FOLDER = System.getenv("TESSERA_REFERENCE");

    private static final Map<String, String[]> ERRORS = Map.of(
            "ships-log-of-zero-exposure", new String[] {"offset(log(service)) is -Inf", "data row 7", "service is 0"},
            "poisson-negative-count", new String[] {"A Poisson response cannot be negative", "data row 7 (line 8"},
            "gamma-zero-response", new String[] {"A Gamma response has to be positive", "data row 5"},
            "single-level-factor", new String[] {"region has the one value 'coast'"});

    @TempDir
    Path scratch;

    @BeforeAll
    static void findCases() {
        assertFalse(FOLDER == null && Boolean.parseBoolean(System.getenv("CI")), "TESSERA_REFERENCE is not set");
        assumeTrue(FOLDER != null, "TESSERA_REFERENCE is not set");
    }

    @TestFactory
    Stream<DynamicTest> ordinaryFits() throws IOException {
        return cases("glm.json", this::checkFit);
    }

    @TestFactory
    Stream<DynamicTest> hardFits() throws IOException {
        return cases("hard.json", (given, ranks) -> {
            switch (given.at("/expect/outcome").asText()) {
                case "fit" -> checkFit(given, ranks);
                case "separation" -> checkSeparation(given, ranks);
                default ->
                    glm(given, ranks).failed(1, ERRORS.get(given.get("name").asText()));
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> nistEstimatesAreWithinHalfADigitOfExactArithmetic() throws IOException {
        return cases("nist.json", (given, ranks) -> {
            JsonNode found = Fits.json(glm(given, ranks).succeeded()).get("coefficients");
            assertEquals(given.get("certified").size(), found.size());
            for (int j = 0; j < found.size(); j++) {
                JsonNode certified = given.get("certified").get(j);
                assertTrue(found.get(j).get("estimate").isNumber(), "dropped " + certified);
                double digits = digits(certified.get("estimate"), found.get(j).get("estimate"));
                assertTrue(
                        digits >= given.get("exact_on_doubles_digits").asDouble() - 0.5, digits + " in " + certified);
                double errorDigits =
                        digits(certified.get("std_error"), found.get(j).get("std_error"));
                assertTrue(errorDigits >= 6.5, errorDigits + " in the error of " + certified);
            }
        });
    }

    private static double digits(JsonNode certified, JsonNode found) {
        var exact = new BigDecimal(certified.asText());
        double error = exact.subtract(new BigDecimal(found.asDouble())).abs().doubleValue();
        return -Math.log10(exact.signum() == 0 ? error : error / exact.abs().doubleValue());
    }

    private void checkFit(JsonNode given, int ranks) {
        Path model = scratch.resolve("model.json");
        JsonNode found = Fits.json(glm(given, ranks, "--save", model).succeeded());
        ObjectNode expected = given.get("expect").deepCopy();
        JsonNode firstFitted = expected.remove("first_fitted");
        expected.remove(List.of("outcome", "words"));
        assertMatches(expected.put("status", "converged"), found, "");

        // A row that lacks only its response has a prediction, but is not among the fitted ones.
        String response = given.get("formula").asText().replaceAll("^(\\w+\\()?([\\w.]+).*", "$2");
        String csv = Fits.run("predict", model, data(given), "-n", ranks, "--keep", response)
                .succeeded()
                .replaceAll("(?m)^,.*\n", "");
        double[] fitted = Arrays.stream(Fits.column(csv, "prediction"))
                .filter(value -> !Double.isNaN(value))
                .toArray();
        Fits.assertStartsWith(firstFitted, fitted, "fitted ");
    }

    private static void checkSeparation(JsonNode given, int ranks) {
        Outcome outcome = glm(given, ranks);
        assertEquals(3, outcome.status(), outcome::toString);
        outcome.saidOnce("The data are separated");
        JsonNode expected = given.get("expect");
        JsonNode found = Fits.json(outcome.out());
        assertEquals("separated", found.get("status").asText());
        assertMatches(expected.get("limit_deviance"), found.get("deviance"), "deviance");
        List<String> diverging =
                found.get("diverging_terms").valueStream().map(JsonNode::asText).toList();
        if (expected.has("diverging_terms")) {
            assertEquals(
                    expected.get("diverging_terms")
                            .propertyStream()
                            .map(Map.Entry::getKey)
                            .toList(),
                    diverging);
            expected.get("diverging_terms").forEachEntry((term, sign) -> outcome.saidOnce(term + " (" + sign.asText()));
        }
        int limit = 0;
        for (JsonNode row : found.get("coefficients")) {
            if (diverging.contains(row.get("term").asText())) {
                assertTrue(row.get("estimate").isNull() && row.get("p_value").isNull(), row::toString);
            } else {
                assertMatches(expected.get("limit_coefficients").get(limit++), row, "limit");
            }
        }
    }

    private static Outcome glm(JsonNode given, int ranks, Object... more) {
        var options = new ArrayList<>(List.of(more));
        for (String option : List.of("formula", "family", "link", "weights", "offset")) {
            if (given.hasNonNull(option)) {
                options.addAll(List.of("--" + option, given.get(option).asText()));
            }
        }
        return Fits.run("glm", data(given), "--format", "json", "-n", ranks, options);
    }

    private static Path data(JsonNode given) {
        return Path.of(FOLDER, given.get("data").asText());
    }

    private static Stream<DynamicTest> cases(String file, BiConsumer<JsonNode, Integer> check) throws IOException {
        return Fits.json(Files.readString(Path.of(FOLDER, file)))
                .valueStream()
                .flatMap(given -> Stream.of(1, 2, 3, 7).map(ranks -> {
                    String name = given.get("name").asText() + " on " + ranks;
                    return dynamicTest(name, () -> assertAll(name, () -> check.accept(given, ranks)));
                }));
    }
}
