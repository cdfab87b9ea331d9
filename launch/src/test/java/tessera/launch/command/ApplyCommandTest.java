package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.launch.Cli;
import tessera.launch.Command;
import tessera.launch.Outcome;

class ApplyCommandTest {
    @TempDir
    Path folder;

    private Path data;

    @BeforeEach
    void writeData() throws IOException {
        data = Files.writeString(folder.resolve("data.csv"), "k,x\nb,1\na,2\n,3\nb,4\na,5\nc,6\n");
    }

    private Outcome apply(int ranks, String script, Object... options) {
        return Cli.run(Stream.of(
                        Stream.of("apply", data, "--by", "k", "-n", ranks),
                        Stream.of(options),
                        Stream.of("--", "sh", "-c", script))
                .flatMap(words -> words)
                .toArray());
    }

    @Test
    void arrowMayComeAsSeveralStreamsWithoutTheLastEndMarkOrAsAFile() throws IOException {
        Path small = folder.resolve("small.arrows");
        Path large = folder.resolve("large.arrows");
        Path file = folder.resolve("file.arrow");
        Path table = folder.resolve("table.csv");
        Cli.run("convert", Files.writeString(table, "id\n7\n"), small).succeeded();
        Cli.run("convert", Files.writeString(table, "id\n9007199254740993\n"), large)
                .succeeded();
        Cli.run("convert", table, file).succeeded();
        Path out = folder.resolve("out.parquet");
        apply(1, "cat " + small + "; head -c -8 " + large, "--out", out).succeeded();
        assertEquals("id\n7\n9007199254740993\n", Cli.run("convert", out, "-").succeeded());
        assertTrue(Cli.run("describe", out).succeeded().contains("integer"));
        assertEquals("id\n9007199254740993\n", apply(1, "cat " + file).succeeded());
    }

    @Test
    void groupsAreSentAgainOnlyIfAsked() {
        String script = "awk -F, '$1 == \"b\" {exit 4} {print}'";
        Path out = folder.resolve("out.csv");
        apply(1, script, "--out", out).failed(1, "4 of 4 groups failed", "pass --retry.");
        assertFalse(Files.exists(out));
        apply(1, script, "--no-retry").failed(1, "4 of 4 groups failed");
        assertEquals(
                new Outcome(
                        1,
                        "k,x\na,2\na,5\nc,6\n,3\n",
                        "1 of 4 groups failed:\n  k=b: the command ended with status 4\n"),
                apply(1, script, "--retry"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            write.csv(tapply(d$x, d$k, sum)) => k,x 1,5 2,2 3,3
            write.table(rowsum(d["x"], d$k), sep = "\\t") => k,x 1,5 2,2 3,3
            write.csv(do.call(rbind, lapply(split(d, d$k), tail, 2))) => k,x 1,1 1,4 2,2 3,3
            """)
    void rowNamesOfRAreKeptIfTheyAreKeys(String code, String rows) throws IOException {
        Command.require("Rscript");
        Files.writeString(data, "k,x\n1,1\n2,2\n3,3\n1,4\n");
        Path script = Files.writeString(folder.resolve("s.R"), "d <- read.csv(file('stdin'))\n" + code + "\n");
        for (int ranks : new int[] {1, 3}) {
            assertEquals(
                    rows.replace(' ', '\n') + "\n",
                    apply(ranks, "Rscript " + script).succeeded());
        }
    }

    @Test
    void mistakesAreExplained() {
        Cli.run("apply", data, "--by", "k", "--", "no-such-program").failed(1, "Cannot start 'no-such-program'");
        Cli.run("apply", data, "--by", "kk", "--", "cat").failed(1, "no column 'kk'");
        Outcome chatty = apply(7, "echo Loading; cat");
        chatty.failed(1, "4 of 4 groups failed");
        assertFalse(chatty.err().contains("--"), chatty::err);
    }
}
