package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.launch.Cli;
import tessera.launch.Outcome;

/** The penguins' figures are those of R 4.2.2's prcomp on the four measurements, with our signs. */
class PcaCommandTest {
    private static final Path PENGUINS = Cli.ROOT.resolve("examples/data/penguins.csv");
    private static final double[] FIRST_ROWS_SCORES = {-1.8407478244042093, 0.0476324261122029};

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void writesEachFileThatIsAskedFor(int ranks) throws IOException {
        Path scores = folder.resolve("scores.csv");
        Path loadings = folder.resolve("loadings.csv");
        Path plot = folder.resolve("scree.svg");
        Outcome outcome = penguins(
                "--scree",
                plot,
                "-n",
                ranks,
                "--format=json",
                "--components=2",
                "--keep=species",
                "--scores",
                scores,
                "--loadings",
                loadings);
        JsonNode json = new ObjectMapper().readTree(outcome.succeeded());
        outcome.saidOnce("not numeric: island, sex.", "missing values: 2 of 344");
        assertEquals(342, json.get("n").asInt());
        assertEquals(2, json.get("dropped_rows").asInt());
        assertTrue(Files.readString(plot).startsWith("<svg"));

        List<String> lines = Files.readAllLines(scores);
        assertEquals(345, lines.size());
        assertEquals("species,PC1,PC2", lines.getFirst());
        assertArrayEquals(FIRST_ROWS_SCORES, afterLabel(lines.get(1)), 1e-13);
        assertEquals("Adelie,,", lines.get(4));
        lines = Files.readAllLines(loadings);
        assertEquals("variable,PC1,PC2", lines.getFirst());
        assertTrue(lines.get(4).startsWith("body_mass_g,"));
    }

    @Test
    void printsASummary() {
        assertTrue(penguins()
                .succeeded()
                .startsWith("Principal components of 342 rows and 4 variables, centred and scaled\n"));
        List<String> csv = Cli.run("pca", PENGUINS, "--exclude=year", "--format=csv")
                .succeeded()
                .lines()
                .toList();
        assertEquals("component,std_dev,variance_share,cumulative_share", csv.getFirst());
        assertEquals(802.055230038773, afterLabel(csv.get(1))[0], 1e-10);
    }

    @Test
    void projectsNewRowsByName() throws IOException {
        Path fresh = file("""
                body_mass_g,tag,bill_depth_mm,flipper_length_mm,bill_length_mm
                3750,007,18.7,181,39.1
                3750,1.50,,181,39.1
                """);
        Path scores = folder.resolve("scores.csv");
        penguins("-n", 3, "--components=2", "--project", fresh, "--keep=tag", "--scores", scores)
                .saidOnce("without scores for missing values: 1");
        List<String> lines = Files.readAllLines(scores);
        assertTrue(lines.get(1).replace("\"", "").startsWith("007,"));
        assertArrayEquals(FIRST_ROWS_SCORES, afterLabel(lines.get(1)), 1e-13);
        assertEquals("1.50,,", lines.get(2).replace("\"", ""));
    }

    @Test
    void takesWideDataWithoutAHeader() throws IOException {
        Path scores = folder.resolve("scores.csv");
        String text = Cli.run("pca", file(row(60, 1) + row(60, 3) + row(60, 8)), "-n", 4, "--scores", scores)
                .succeeded();
        assertTrue(
                text.contains("3 rows and 60 variables")
                        && text.contains("(50 of 60 variables, 3 of 3 components; --loadings FILE"),
                text);
        double[] first = Files.readAllLines(scores).stream()
                .skip(1)
                .mapToDouble(line -> Double.parseDouble(line.split(",", -1)[0]))
                .toArray();
        assertArrayEquals(new double[] {-3 * Math.sqrt(60), -Math.sqrt(60), 4 * Math.sqrt(60)}, first, 1e-12);
    }

    @Test
    void badDataIsNamedAndNothingIsWritten() throws IOException {
        Path scores = folder.resolve("scores.csv");
        String many = IntStream.range(0, 30)
                .mapToObj(i -> i * i + "," + (i == 20 ? "1O" : i) + "\n")
                .collect(Collectors.joining());
        Cli.run("pca", file("a,b\n" + many), "--scores", scores).failed(1, "'b'", "'1O' on line 22");
        Cli.run("pca", file("a,b\n1,2\n2,2\n3,2\n"), "--scale").failed(1, "'b' is constant");
        Cli.run("pca", file("a,b\n1,2\n1,2\n")).failed(1, "Every column is constant");
        Cli.run("pca", file("a,b\n1,\n2,\n3,4\n")).failed(1, "two complete rows", "'b' is missing in 2");
        Cli.run("pca", PENGUINS, "--columns=year,species").failed(1, "species");
        Cli.run("pca", PENGUINS, "--exclude=yaer").failed(1, "yaer");
        penguins("--components=5").failed(1, "have only 4");
        penguins("--keep=nobody", "--scores", scores).failed(1, "nobody");
        penguins("--project", file("bill_length_mm\n1\n"), "--scores", scores).failed(1, "bill_depth_mm");
        assertFalse(Files.exists(scores));
    }

    @Test
    void wrongUsage() {
        penguins("--components=0").failed(2, "at least 1");
        penguins("--keep=species").failed(2, "need --scores");
        penguins("--columns=year").failed(2, "not both");
        penguins("--scree=plot.png").failed(2, "end in .svg");
        penguins("--scores", folder.resolve("a.csv"), "--loadings", folder.resolve("a.csv"))
                .failed(2, "would replace");
    }

    @Test
    void theExampleFindsItsThreeFactors() {
        List<String> lines = Cli.run("run", Cli.ROOT.resolve("examples/PrincipalComponents.java"), "-n", 3)
                .succeeded()
                .lines()
                .toList();
        double[] figures = lines.stream()
                .mapToDouble(line -> Double.parseDouble(line.replaceAll(".* (\\d+)[.,](\\d+).*", "$1.$2")))
                .toArray();
        assertTrue(figures[0] + figures[1] + figures[2] > 99 && figures[3] < 0.1, lines::toString);
        // What is left is the noise of 0.1 in 17 of the 20 directions.
        assertEquals(0.1 * Math.sqrt(17 / 20.0), figures[4], 0.003);
    }

    private static Outcome penguins(Object... options) {
        return Cli.run(Stream.concat(Stream.of("pca", PENGUINS, "--exclude=year", "--scale"), Stream.of(options))
                .toArray());
    }

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "data", ".csv"), text);
    }

    private static String row(int length, int level) {
        return IntStream.range(0, length)
                .mapToObj(j -> Double.toString(level + j / 4.0))
                .collect(Collectors.joining(",", "", "\n"));
    }

    private static double[] afterLabel(String line) {
        return Arrays.stream(line.split(",", -1))
                .skip(1)
                .mapToDouble(Double::parseDouble)
                .toArray();
    }
}
