package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;

/**
 * Every family and link, the formula language, inference and prediction, against R 4.2.2 with MASS, sandwich and brglm2.
 * src/test/r/glm-cases.R makes the data and the expected values.
 */
class GlmAgainstRTest {
    private static final Path FOLDER = Cli.ROOT.resolve("launch/src/test/resources/tessera/launch/command");
    private static final Path DATA = FOLDER.resolve("glm-cases.csv");
    private static final int[] RANKS = {1, 2, 3, 1, 2, 7};

    @TempDir
    Path scratch;

    @TestFactory
    Stream<DynamicTest> agreesWithR() throws IOException {
        List<String> lines = Files.readAllLines(FOLDER.resolve("glm-cases.jsonl"));
        return IntStream.range(0, lines.size()).mapToObj(i -> {
            JsonNode given = Fits.json(lines.get(i));
            String name = given.get("formula").asText() + " " + given.get("options");
            return dynamicTest(name, () -> assertAll(name, () -> check(given, RANKS[i % RANKS.length])));
        });
    }

    private void check(JsonNode given, int ranks) throws IOException {
        Path model = scratch.resolve("model.json");
        Path diagnostics = scratch.resolve("rows.csv");
        boolean withRows = given.has("diagnostics");
        String out = Fits.run(
                        List.of(
                                "glm",
                                DATA,
                                "--formula",
                                given.get("formula").asText(),
                                "--format",
                                "json",
                                "-n",
                                ranks),
                        given.get("options").valueStream().map(JsonNode::asText).toList(),
                        withRows ? List.of("--save", model, "--diagnostics", diagnostics) : List.of())
                .succeeded();
        Fits.assertMatches(given.get("expect"), Fits.json(out), "");
        if (withRows) {
            assertColumns(given.get("diagnostics"), Files.readString(diagnostics));
            for (String type : List.of("response", "link")) {
                assertColumns(
                        given.get(type),
                        Fits.run("predict", model, DATA, "--se", "--type", type, "-n", 3)
                                .succeeded());
            }
        }
    }

    private static void assertColumns(JsonNode expected, String csv) {
        expected.forEachEntry((name, values) -> Fits.assertStartsWith(values, Fits.column(csv, name), name + " "));
    }
}
