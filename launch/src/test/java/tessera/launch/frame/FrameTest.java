package tessera.launch.frame;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.comm.JobOption;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.job.Settings;
import tessera.launch.Cli;
import tessera.launch.Outcome;

class FrameTest {
    @Command(name = "tessera", subcommands = Probe.class)
    static final class Top {}

    @Command(name = "probe")
    static final class Probe extends RankCommand {
        @Parameters
        String act = "";

        @Override
        protected ExitStatus run(Communicator world, Terminal terminal) {
            switch (act) {
                case "refuse" -> throw new TesseraException("The data are bad.");
                case "advise" ->
                    world.onRoot(() -> {
                        throw new TesseraException("Full.", Remedy.of(JobOption.MEMORY, "8g"));
                    });
                case "crash" -> throw new IllegalStateException("a bug");
                case "doubt" -> {
                    return world.rank() == 1 ? ExitStatus.NO_TRUSTWORTHY_ESTIMATE : ExitStatus.DONE;
                }
                case "speak" -> {
                    terminal.out().println(world.size() + " ranks, größer");
                    terminal.note("A remark.");
                }
                default -> {
                    assertNull(System.getProperty("tessera." + act));
                    terminal.out().print(Settings.current());
                }
            }
            return ExitStatus.DONE;
        }
    }

    private static Outcome probe(String words) {
        return Cli.runWith(new Top(), Stream.of(("probe " + words).split(" ")).toArray());
    }

    @Test
    void resultsAndNotesAreShownOnce() {
        assertEquals(new Outcome(0, "5 ranks, größer\n", "note: A remark.\n"), probe("speak -n 5"));
    }

    @Test
    void aGridGivesTheRankCount() {
        assertTrue(probe("speak --grid 2x3").succeeded().startsWith("6 ranks"));
    }

    @ParameterizedTest
    @CsvSource({
        "grid --grid 1X2, 1x2",
        "block --block 7, 7",
        "threads --threads 3, 3",
        "blas --blas /opt/libblas.so, /opt/libblas.so",
        "check --check, true",
        "brief --verbose, false"
    })
    void optionsReachTheLibraries(String words, String value) {
        assertTrue(probe(words).succeeded().contains(words.replaceFirst(" .*", "=") + value + ","));
    }

    @Test
    void statusesAndErrors() {
        assertEquals(3, probe("doubt -n 3").status());
        assertEquals(new Outcome(1, "", "The data are bad.\n"), probe("refuse -n 3"));
        assertEquals(new Outcome(1, "", "Full. Pass --memory 8g.\n"), probe("advise -n 3"));
        probe("crash -n 3").failed(1, "a bug", "--verbose");
    }

    @ParameterizedTest
    @CsvSource({
        "-n 0, is not a whole number",
        "-n two, is not a whole number",
        "--grid 2by3, such as 2x3",
        "--grid 2x3 -n 4, needs 6 ranks",
        "--memory 1k, such as 512m",
        "--memory 8, such as 512m",
        "--via ssh, 'takes one of embedded, mpi, mpj, not'",
        "-n 1 -n 2, Give --ranks only once.",
        "--block, Give --block N.",
        "--out x, Unknown option: '--out'.",
        "more, is one argument too many",
        "--hosts hosts, needs --via",
        "--thread 2, Did you mean --threads?"
    })
    void wrongUsage(String words, String phrase) {
        probe("speak " + words).failed(2, phrase, "See 'tessera probe --help'.");
    }

    @Test
    void theMainCommandGuides() {
        Cli.run().failed(2, "Usage: tessera");
        Cli.run("-n", 2, "doctor").failed(2, "'-n'", "options go after its name");
        Cli.run("runn").failed(2, "There is no command 'runn'.", "Did you mean run");
        Cli.run("Mine.java").failed(2, "Did you mean run Mine.java?");
        Cli.run("describe", "").failed(2, "Invalid value for FILE: an empty word names no file.");
        Cli.run("describe", "x", "--levels", "all").failed(2, "for --levels: 'all' is not a whole number.");
        Cli.run("apply", "x.csv", "--by", "g", "Rscript", "-e", "1").failed(2, "Put -- before");
        Cli.run("solve").failed(2, "Give A and B.");
        assertTrue(Cli.run("solve", "-h")
                .succeeded()
                .matches("(?s).*--out.*Reading files:.*--encoding.*Ranks and.*--via.*"));
        assertTrue(Cli.run("--help").succeeded().contains("Exit status:"));
        assertTrue(Cli.run("run", "--help").succeeded().contains("--ranks"));
        assertTrue(Cli.run("help", "run").succeeded().contains("--ranks"));
        assertTrue(Cli.run("--version").succeeded().startsWith("tessera "));
    }
}
