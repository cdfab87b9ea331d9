package tessera.launch.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import io.jhdf.HdfFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;
import tessera.launch.Command;

class FormatsTest {
    private static final int ROWS = 211;

    /** The one for which the system's packages install NumPy and SciPy. */
    private static final Path PYTHON = Path.of("/usr/bin/python3");

    @TempDir
    Path folder;

    @Test
    void oneTableGivesOneFitInEveryFormatOnAnyRanks() throws IOException {
        var random = new Random(5);
        var numbers = new double[ROWS][];
        var text = new StringBuilder("V1,V2,V3,site,day\n");
        for (int i = 0; i < ROWS; i++) {
            double x = random.nextGaussian();
            numbers[i] = new double[] {
                x + 2 * random.nextGaussian() > 0 ? 1 : 0, x, i % 40 == 7 ? Double.NaN : random.nextDouble()
            };
            // Sorted levels, so that most ranks see only some.
            text.append(numbers[i][0] + "," + x + "," + (i % 40 == 7 ? "NA" : numbers[i][2]) + ","
                    + List.of("east", "café", "west").get(3 * i / ROWS) + ",2024-03-" + (10 + random.nextInt(20))
                    + "\n");
        }
        Path csv = Files.writeString(folder.resolve("plain.csv"), text);

        var tables = new ArrayList<>(csvForms(text.toString()));
        for (String form : List.of("parquet snappy", "parquet zstd", "arrow none", "feather lz4", "arrows zstd")) {
            String[] words = form.split(" ", 2);
            tables.add(folder.resolve(words[1] + "." + words[0]));
            Cli.run("convert", csv, tables.getLast(), "--compression", words[1], "-n", 3)
                    .succeeded();
        }
        assertSameFit(csv, tables, "V1 ~ V2 + V3 + site + day");

        var matrices = new ArrayList<Path>();
        for (String extension : List.of("npy", "mtx", "mtx.gz")) {
            matrices.add(folder.resolve("numbers." + extension));
            Cli.run("convert", csv, matrices.getLast(), "--columns", "V1,V2,V3", "-n", 3)
                    .succeeded();
        }
        try (var file = HdfFile.write(folder.resolve("numbers.h5"))) {
            file.putDataset("x", numbers);
        }
        matrices.add(folder.resolve("numbers.h5:/x"));
        assertSameFit(csv, matrices, "V1 ~ V2 + V3");
    }

    @Test
    void numpyAndScipyReadOurMatrices() throws IOException {
        if (!Files.isExecutable(PYTHON)
                || Command.of(PYTHON, "-c", "import numpy, scipy.io").run().status() != 0) {
            assertFalse(Boolean.parseBoolean(System.getenv("CI")), "SciPy is not installed");
            abort("SciPy is not installed");
        }
        Path csv = Files.writeString(folder.resolve("a.csv"), "0.1,-1e-300,3\n-Inf,NA,1.7976931348623157e308\n");
        for (String name : List.of("a.npy", "a.mtx", "a.mtx.gz")) {
            Cli.run("convert", csv, folder.resolve(name), "-n", 3).succeeded();
        }
        String script = """
                import numpy, scipy.io
                for a in numpy.load('a.npy'), scipy.io.mmread('a.mtx'), scipy.io.mmread('a.mtx.gz'):
                    print(a.tolist())
                """;
        assertEquals(
                "[[0.1, -1e-300, 3.0], [-inf, nan, 1.7976931348623157e+308]]\n".repeat(3),
                Command.of(PYTHON, "-c", script).in(folder).run().succeeded());
    }

    private List<Path> csvForms(String text) throws IOException {
        Path gzip = folder.resolve("packed.csv.gz");
        try (var out = new GZIPOutputStream(Files.newOutputStream(gzip))) {
            out.write(text.getBytes(UTF_8));
        }
        return List.of(
                gzip,
                Files.writeString(
                        folder.resolve("german.csv"),
                        "\uFEFFsep=;\n" + text.replace(',', ';').replace('.', ',')),
                Files.writeString(
                        folder.resolve("tabs.tsv"), text.replace(',', '\t').replace("\n", "\r\n")),
                Files.writeString(
                        folder.resolve("titled.csv"),
                        "Trial export\n\n" + text.replace(',', '|').replace("é", "e\u0301")));
    }

    private static void assertSameFit(Path reference, List<Path> files, String formula) {
        JsonNode expected = fit(reference, formula, 1);
        assertEquals(ROWS - 6, expected.get("n").asInt());
        for (int ranks : new int[] {1, 2, 3, 7}) {
            for (Path file : files) {
                JsonNode actual = fit(file, formula, ranks);
                for (String key : List.of("status", "n", "dropped_rows", "coefficients", "deviance")) {
                    Fits.assertMatches(expected.get(key), actual.get(key), file + " on " + ranks + "/" + key);
                }
            }
        }
    }

    private static JsonNode fit(Path file, String formula, int ranks) {
        return Fits.json(
                Cli.run("glm", file, "--formula", formula, "--family", "binomial", "--format", "json", "-n", ranks)
                        .succeeded());
    }
}
