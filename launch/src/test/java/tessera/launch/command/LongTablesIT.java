package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.launch.Cli;
import tessera.launch.Command;
import tessera.launch.Outcome;

/** The commands on a table of few columns that is larger than their heap. */
class LongTablesIT {
    private static final int ROWS = 1_000_000;
    private static final String SMALL = "48m";
    private static final String FORMULA = "y ~ poly(x, 2) + site + day";

    @TempDir
    static Path folder;

    private static Path data;
    private static Path scratch;

    @BeforeAll
    static void writeRows() throws IOException {
        scratch = Files.createDirectory(folder.resolve("scratch"));
        data = folder.resolve("long.csv");
        var random = new Random(1);
        try (var out = Files.newBufferedWriter(data)) {
            out.write("id,y,x,site,day\n");
            for (int row = 0; row < ROWS; row++) {
                int x = random.nextInt(1000);
                out.write("r" + row + "," + (random.nextInt(3000) < x + 500 ? 1 : 0) + "," + (row % 997 == 5 ? "" : x)
                        + ",s" + row % 11 + ",2024-01-" + (10 + row % 19) + "\n");
            }
        }
    }

    private static Command tessera(String memory, Object... words) {
        return Command.of(Cli.TESSERA)
                .with(words)
                .with("-n", 2, "--memory", memory)
                .env("TMPDIR", scratch);
    }

    /** Libraries unpack their native code there too. */
    private static void assertNoCopyIsLeft() throws IOException {
        try (Stream<Path> files = Files.list(scratch)) {
            assertEquals(
                    List.of(),
                    files.filter(file -> file.getFileName().toString().startsWith("tessera-"))
                            .toList());
        }
    }

    @Test
    void aFitAndItsPredictionsAreThoseOfALargeHeap() throws IOException {
        var outputs = new ArrayList<String>();
        for (String memory : List.of(SMALL, "1g")) {
            Path model = folder.resolve(memory + ".json");
            outputs.add(tessera(
                            memory,
                            "glm",
                            data,
                            "--formula",
                            FORMULA,
                            "--family",
                            "binomial",
                            "--save",
                            model,
                            "--diagnostics",
                            folder.resolve(memory + ".npy"),
                            "--report",
                            folder.resolve(memory + ".html"))
                    .run()
                    .succeeded());
            tessera(
                            memory,
                            "predict",
                            model,
                            data,
                            "--se",
                            "--keep",
                            "x",
                            "--out",
                            folder.resolve(memory + "-predicted.npy"))
                    .run()
                    .succeeded();
        }
        assertEquals(outputs.get(1), outputs.get(0));
        for (String ending : List.of(".json", ".npy", "-predicted.npy")) {
            assertEquals(-1, Files.mismatch(folder.resolve(SMALL + ending), folder.resolve("1g" + ending)), ending);
        }
        assertNoCopyIsLeft();
    }

    @Test
    void convertAndDescribeKeepAMillionIdentifiers() throws IOException {
        Path parquet = folder.resolve("long.parquet");
        Path back = folder.resolve("back.csv");
        tessera(SMALL, "convert", data, parquet).run().succeeded();
        tessera(SMALL, "convert", parquet, back).run().succeeded();
        assertEquals(-1, Files.mismatch(data, back));
        String described = tessera(SMALL, "describe", parquet).run().succeeded();
        Stream.of(
                        "1000000 rows",
                        "1000000 levels: r0, r1, r10,",
                        "11 levels",
                        "1004  0 to 999",
                        "2024-01-10 to 2024-01-28")
                .forEach(phrase -> assertTrue(described.contains(phrase), described));
    }

    @Test
    void aModelWithTooManyAbsorbedLevelsForEveryRankIsRefused() throws IOException {
        Path pairs = Files.write(
                folder.resolve("pairs.csv"),
                Stream.concat(Stream.of("y,id"), IntStream.range(0, 60_000).mapToObj(i -> i % 7 + "," + i / 2))
                        .toList());
        Outcome refused = Command.of(Cli.TESSERA)
                .with("glm", pairs, "--formula", "y ~ 1 | id", "--save", folder.resolve("pairs.json"))
                .with("-n", 12, "--memory", "64m")
                .run();
        assertEquals(1, refused.status());
        refused.saidOnce("all 30,000 absorbed levels", "--memory");
    }

    @Test
    void groupingIsRefusedWithAMemoryThatDoes() {
        Object[] words = {"glm", data, "--formula", "y ~ x + day", "--by", "site"};
        Outcome refused = tessera(SMALL, words).run();
        refused.failed(1, "Grouping 1,000,000 rows", "the heap has 48 MiB");
        tessera(refused.err().replaceAll("(?s).*--memory (\\d+m).*", "$1"), words)
                .run()
                .succeeded();
    }

    @Test
    void aFullScratchFolderIsAnErrorThatLeavesNothing() throws IOException {
        Path out = folder.resolve("never.csv");
        Command.of(
                        "bash",
                        "-c",
                        "ulimit -f 4096 && exec \"$@\"",
                        "bash",
                        Cli.TESSERA,
                        "convert",
                        data,
                        out,
                        "-n",
                        2,
                        "--memory",
                        SMALL)
                .env("TMPDIR", scratch)
                .env("LC_ALL", "C.UTF-8")
                .run()
                .failed(1, "scratch folder " + scratch + " cannot be written: File too large", "TMPDIR");
        assertFalse(Files.exists(out));
        assertNoCopyIsLeft();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void aKilledCommandLeavesNoCopy(String format) throws Exception {
        try (var running = tessera(SMALL, "describe", "-", "--input-format", format)
                .typed()
                .start()) {
            // A pipe holds far less, so the command is copying by the time that this returns.
            Files.copy(data, running.process().getOutputStream());
            running.process().destroyForcibly().waitFor();
        }
        assertNoCopyIsLeft();
    }
}
