package tessera.launch.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.launch.Cli;
import tessera.launch.Command;
import tessera.launch.Outcome;

/** The forecasting examples, the other transports, and what only a real process shows. */
class GroupsIT {
    private static final int SHOPS = 5;
    private static final int DAYS = 70;
    private static final int HORIZON = 14;

    @TempDir
    static Path folder;

    private static Path sales;
    private static List<String> heldBack;

    @BeforeAll
    static void makeSales() throws IOException {
        Path all = folder.resolve("all.csv");
        Cli.process("run", "examples/forecast/Shops.java", all, SHOPS, DAYS + HORIZON)
                .succeeded();
        List<String> lines = Files.readAllLines(all);
        sales = Files.write(
                folder.resolve("sales.csv"),
                IntStream.range(0, lines.size())
                        .filter(GroupsIT::isPast)
                        .mapToObj(lines::get)
                        .toList());
        heldBack = IntStream.range(0, lines.size())
                .filter(line -> !isPast(line))
                .mapToObj(lines::get)
                .toList();
    }

    private static boolean isPast(int line) {
        return (line - 1) % (DAYS + HORIZON) < DAYS;
    }

    /** A Poisson count's squared error averages its mean. Ignoring the week would make it about eight times that. */
    private static void assertForecasts(String table) {
        List<String> lines = table.lines().toList();
        assertEquals("shop,date,forecast", lines.getFirst());
        assertEquals(SHOPS * HORIZON, lines.size() - 1);
        double misfit = 0;
        for (int row = 0; row < heldBack.size(); row++) {
            List<String> actual = List.of(heldBack.get(row).split(",", -1));
            List<String> forecast = List.of(lines.get(row + 1).split(",", -1));
            assertEquals(actual.subList(0, 2), forecast.subList(0, 2));
            double mean = Double.parseDouble(forecast.get(2));
            misfit += Math.pow(Double.parseDouble(actual.get(2)) - mean, 2) / Math.abs(mean) / heldBack.size();
        }
        assertTrue(misfit < 2, "squared error over mean: " + misfit);
    }

    @Test
    void theJavaExamplesForecast() {
        for (String example : List.of("PoissonForecast", "SmoothingForecast")) {
            assertForecasts(Cli.process("run", "examples/forecast/" + example + ".java", sales, "-")
                    .succeeded());
        }
    }

    @Test
    void theRExampleForecasts() {
        Command.require("Rscript");
        assertForecasts(
                Cli.run("apply", sales, "--by", "shop", "--", "Rscript", Cli.ROOT.resolve("examples/forecast/ets.R"))
                        .succeeded());
    }

    @ParameterizedTest
    @CsvSource({"mpi, mpirun, 3", "mpj, mpjrun, 3"})
    void everyTransportGivesTheSameBytes(String via, String launcher, int ranks) throws IOException {
        Command.require(launcher);
        Path data = Files.writeString(
                folder.resolve(via + ".csv"),
                Files.readString(sales).replaceAll("\n[234],", "\n1,").replace("\n5,2025-02", "\n,2025-02"));
        List<List<Object>> commands = List.of(
                List.of("glm", data, "--by", "shop", "--formula", "customers ~ date", "--family", "poisson"),
                List.of("apply", data, "--by", "shop", "--", "cat"),
                List.of("each", "-k", "--tag", "seq {}; exit $(({} % 2))", ":::", 1, 2, 3, 20000, 5, 7, 9));
        for (List<Object> words : commands) {
            Outcome expected = Cli.run(words.toArray());
            Outcome actual = Command.of(Cli.TESSERA, words.getFirst(), "--via", via, "-n", ranks)
                    .with(words.subList(1, words.size()).toArray())
                    .run();
            assertNotEquals("", expected.out(), expected::err);
            assertEquals(expected.out(), actual.out(), actual::err);
            assertEquals(expected.status(), actual.status(), actual::err);
        }
    }

    @ParameterizedTest
    @CsvSource({"mpi, mpirun", "mpj, mpjrun"})
    void theFarmGivesTheSameBytesOnEveryTransport(String via, String launcher) {
        Command.require(launcher);
        String expected = Cli.process("run", "examples/Bootstrap.java", "-n", 1).succeeded();
        assertTrue(expected.contains("standard error"), expected);
        assertEquals(
                expected,
                Cli.process("run", "examples/Bootstrap.java", "--via", via, "-n", 2)
                        .succeeded());
    }

    @Test
    void eachReadsStandardInputAndEndsItsChildrenWhenStopped() throws Exception {
        Path pid = folder.resolve("pid");
        String script = "if [ {} = slow ]; then trap '' TERM; sleep 600 & echo $! >" + pid + "; wait; else until [ -s "
                + pid + " ]; do sleep 0.05; done; echo ready; fi";
        try (var running = Command.of(Cli.TESSERA, "each", "-j2", script)
                .input("slow\nquick\n")
                .start()) {
            running.awaitOutput("ready");
            ProcessHandle grandchild = ProcessHandle.of(
                            Long.parseLong(Files.readString(pid).strip()))
                    .orElseThrow();
            // A test may run with SIGINT ignored, and the JVM answers SIGTERM in the same way.
            running.process().destroy();
            assertNotEquals(0, running.await(Duration.ofSeconds(10)).status());
            if (grandchild.info().command().isPresent()) { // a dead process that nobody has reaped has none
                grandchild.onExit().get(5, TimeUnit.SECONDS);
            }
        }
    }
}
