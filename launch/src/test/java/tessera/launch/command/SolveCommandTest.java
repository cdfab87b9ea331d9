package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;
import tessera.launch.Outcome;

class SolveCommandTest {
    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static void assertNumbers(String csv, double... expected) {
        double[] numbers = Arrays.stream(csv.strip().split("[,\r\n]+"))
                .mapToDouble(Double::parseDouble)
                .toArray();
        assertArrayEquals(expected, numbers, 1e-13);
    }

    @Test
    void solvesASquareSystemFromAnyFormatOnAnyRanks() throws IOException {
        Path a = file("a.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 4\n1 2 2\n2 1 1\n3 1 1\n3 3 4\n");
        Path b = file("b.csv", "4,2\n1,0\n13,-4\n");
        Path x = folder.resolve("x.npy");
        for (int ranks : new int[] {1, 2, 4, 7}) {
            assertEquals(new Outcome(0, "", ""), Cli.run("solve", a, b, "--out", x, "-n", ranks, "--block", 1));
            assertNumbers(Cli.run("convert", x, "-", "--omit-header").succeeded(), 1, 0, 2, 1, 3, -1);
        }
        assertNumbers(Cli.run("solve", a, b).succeeded(), 1, 0, 2, 1, 3, -1);
    }

    @Test
    void rectangularSystemsSayWhatWasSolved() throws IOException {
        Outcome tall = Cli.run("solve", file("a.csv", "one,t\n1,0\n1,1\n1,2\n"), file("b.csv", "y\n0\n3\n0\n"));
        assertEquals("y", tall.succeeded().lines().findFirst().orElseThrow());
        assertNumbers(tall.out().substring(1), 1, 0);
        tall.saidOnce("least squares solution", "2.44949");

        Outcome wide = Cli.run("solve", file("a.csv", "3,4,0\n0,0,1\n"), file("b.csv", "25\n7\n"));
        assertNumbers(wide.succeeded(), 3, 4, 7);
        wide.saidOnce("least norm");
    }

    @Test
    void aSingularSystemLeavesTheOldFileUnlessTheShortestSolutionIsAskedFor() throws IOException {
        Path a = file("a.csv", "1,2\n2,4\n");
        Path b = file("b.csv", "5\n10\n");
        Path x = file("x.csv", "old");
        Cli.run("solve", a, b, "--out", x)
                .failed(1, "singular", "no unique solution. For the shortest one, pass --minimum-norm.");
        assertEquals("old", Files.readString(x));
        Cli.run("solve", a, b, "--out", x, "--minimum-norm").succeeded();
        assertNumbers(Files.readString(x), 1, 2);
    }

    @Test
    void anIllConditionedSystemGetsANote() throws IOException {
        Outcome outcome = Cli.run("solve", file("a.csv", "1,1\n1,1.00000000001\n"), file("b.csv", "1\n1\n"));
        assertNumbers(outcome.succeeded(), 1, 0);
        outcome.saidOnce("about 4.0e+11", "12 of its 16 digits");
    }

    /** The polynomial 1 + t + t² + t³ + t⁴ at five large t, whose values have lost the constant term to rounding. */
    @Test
    void aSmallEntryIsExactOnAnyLayoutAndTheNoteSaysThatTheLastDigitsDecideIt() throws IOException {
        double[] nodes = {12_000.25, 25_000.25, 33_000.25, 47_000.25, 64_000.25};
        Path a = file("a.csv", lines(nodes, t -> "1," + t + "," + t * t + "," + t * t * t + "," + t * t * t * t));
        Path b = file("b.csv", lines(nodes, t -> String.valueOf(1 + t + t * t + t * t * t + t * t * t * t)));
        for (int ranks : new int[] {1, 3, 4}) {
            Outcome outcome = Cli.run("solve", a, b, "-n", ranks, "--block", 1);
            // From elimination in rational arithmetic.
            assertEquals(
                    258.08754066619167,
                    Double.parseDouble(outcome.succeeded().lines().findFirst().orElseThrow()),
                    1e-9);
            outcome.saidOnce("is right to at least", "the last digits of the data decide it entirely");
        }
    }

    private static String lines(double[] nodes, DoubleFunction<String> line) {
        return Arrays.stream(nodes).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    @Test
    void aHeavyRowCostsNoDigitsAndNeedsNoWarning() throws IOException {
        // The heavy row, which comes last, demands x + y = 1. The nearest such point to (1.5, 2) is (0.25, 0.75).
        Path a = file("a.csv", "1,0\n0,1\n1e11,1e11\n");
        Outcome outcome = Cli.run("solve", a, file("b.csv", "1.5\n2\n1e11\n"), "-n", 2, "--block", 1);
        assertNumbers(outcome.succeeded(), 0.25, 0.75);
        assertFalse(outcome.err().contains("digits"), outcome::err);
    }

    @Test
    void equationsInDifferentUnitsNeedNoNote() throws IOException {
        Outcome outcome = Cli.run("solve", file("a.csv", "2,2e20\n1,1\n"), file("b.csv", "2e20\n2\n"));
        assertNumbers(outcome.succeeded(), 1, 1);
        assertEquals("", outcome.err());
    }

    @Test
    void badInputIsNamed() throws IOException {
        Path a = file("a.csv", "1,2\n3,4\n");
        Cli.run("solve", a, file("row.csv", "1,2\n")).failed(1, "a.csv is 2 x 2", "row.csv is 1 x 2", "a column");
        Cli.run("solve", a, file("gap.csv", "1,2\nNA,4\n")).failed(1, "row 2, column 1", "gap.csv is missing");
        Cli.run("solve", file("inf.csv", "1,Inf\n3,4\n"), a).failed(1, "row 1, column 2", "inf.csv is infinite");
        Cli.run("solve", a, file("none.mtx", "%%MatrixMarket matrix array real general\n2 0\n"))
                .failed(1, "none.mtx");
        Cli.run("solve", a, folder.resolve("absent.csv")).failed(1, "absent.csv");
        Cli.run("solve", a, a, "--out", folder.resolve("no/x.csv")).failed(1, "x.csv");
        Cli.run("solve", "-", "-").failed(2, "Only one");
    }
}
