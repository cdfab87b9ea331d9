package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.io.arrow.ArrowStreamReader;
import tessera.launch.Cli;
import tessera.launch.Outcome;

class ApplyCommandTest {
    private static final int[] RANKS = {1, 2, 3, 7};
    private static final String SORTED = "k,x\na,2\na,5\nb,1\nb,4\nc,6\n,3\n";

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
    void groupsComeWholeAndInKeyOrderOnAnyRanks() {
        for (int ranks : RANKS) {
            assertEquals(SORTED, apply(ranks, "cat").succeeded());
            assertEquals(SORTED, apply(ranks, "cat", "--format", "arrow").succeeded());
        }
    }

    @Test
    void theCommandStartsOnceOnEachRankThatHasGroups() {
        assertEquals("n\n1\n1\n", apply(2, "echo n; echo 1").succeeded());
        assertEquals("n\n1\n1\n1\n1\n", apply(7, "echo n; echo 1").succeeded());
    }

    @Test
    void arrowHasOneBatchForEachGroup() throws IOException {
        Path copy = folder.resolve("copy");
        apply(1, "cat >" + copy, "--format", "arrow").succeeded();
        var sizes = new ArrayList<Integer>();
        try (InputStream in = Files.newInputStream(copy)) {
            var reader = new ArrowStreamReader(in, "copy");
            for (var batch = reader.next(); batch.isPresent(); batch = reader.next()) {
                sizes.add(batch.get().getFirst().size());
            }
        }
        assertEquals(List.of(2, 2, 1, 1), sizes);
    }

    @Test
    void typesDoNotDependOnWhichRankPrintedWhat() {
        String script = "awk -F, 'NR == 1 {print \"k,mixed,sparse,code\"; next}"
                + " {print $1 \",\" ($1 == \"c\" ? \"none\" : \"1.50\") \",\" ($1 == \"a\" ? \"2.50\" : \"NA\") \",\" ($1 == \"b\" ? \"00501\" : \"10001\")}'";
        for (int ranks : RANKS) {
            assertEquals(
                    "k,mixed,sparse,code\n" + "a,1.50,2.5,10001\n".repeat(2) + "b,1.50,,00501\n".repeat(2)
                            + "c,none,,10001\n,1.50,,10001\n",
                    apply(ranks, script).succeeded());
        }
    }

    @Test
    void valuesThatEachLookLikeAnotherTypeAreTypedTogether() throws IOException {
        Files.writeString(data, "k\na\nb\n");
        String script = "awk 'NR == 1 {print \"big,when,day,either\"}"
                + " /^a/ {print \"9007199254740993,2024-01-01,01/02/2024,01/02/2024\"}"
                + " /^b/ {print \"-1.50,2024-01-01 10:00:00,13/02/2024,03/04/2024\"}'";
        for (int ranks : RANKS) {
            assertEquals("""
                    big,when,day,either
                    9007199254740992,2024-01-01 00:00:00,2024-02-01,01/02/2024
                    -1.5,2024-01-01 10:00:00,2024-02-13,03/04/2024
                    """, apply(ranks, script).succeeded());
        }
    }

    @Test
    void theCommandGetsTextAsItIsAndTheResultGuardsIt() throws IOException {
        Files.writeString(data, "k,x\n@a,=1\n@b,'NA\n@c,''=2\n");
        Path copy = folder.resolve("copy");
        assertEquals(
                "k,x\n'@a,'=1\n'@b,'NA\n'@c,''=2\n", apply(1, "tee " + copy).succeeded());
        assertEquals("k,x\n@a,=1\n@b,'NA\n@c,''=2\n", Files.readString(copy));
    }

    @Test
    void manyFailingGroupsAtTheStartLoseNoOther() throws IOException {
        Files.writeString(data, rows(1, 40));
        for (int ranks : RANKS) {
            Outcome outcome = apply(ranks, "awk -F, 'NR > 1 && $1 < 10 {exit 1} {print}'");
            assertEquals(new Outcome(1, rows(10, 40), outcome.err()), outcome);
        }
    }

    @Test
    void theOnlyGoodGroupIsFoundOnAnyRanks() throws IOException {
        Files.writeString(data, rows(1, 40));
        String script = "awk -F, 'NR > 1 && $1 != 22 {exit 1} {print}'";
        Outcome alone = apply(1, script);
        assertEquals(new Outcome(1, rows(22, 22), alone.err()), alone);
        alone.saidOnce("39 of 40 groups failed", "--no-retry");
        for (int ranks : new int[] {2, 3, 7}) {
            assertEquals(alone, apply(ranks, script));
        }
    }

    @Test
    void aGroupWhoseRunSucceededIsNeverSentAgain() throws IOException {
        Files.writeString(data, rows(1, 64));
        Path runs = folder.resolve("runs");
        Path kept = folder.resolve("kept");
        String script = "echo >>" + runs
                + "; rows=$(cat); echo \"$rows\" | grep -q ^41, && exit 1; echo \"$rows\" | tee -a " + kept;
        assertEquals(rows(1, 64).replace("\n41,1", ""), apply(1, script).out());
        assertEquals(
                63,
                Files.readAllLines(kept).stream()
                        .filter(line -> !line.equals("k,x"))
                        .count());
        assertTrue(Files.size(runs) <= 2 * 6 + 1);
    }

    @Test
    void aTablePrintedForEachGroupOrForNoneIsOneTable() {
        String each =
                "awk -F, 'NR > 1 && $1 == \"c\" {next} NR > 1 {print \"k,x\"; print; any = 1} END {if (!any) print \"\\\"\\\"\"}'";
        for (int ranks : RANKS) {
            assertEquals(SORTED.replace("c,6\n", ""), apply(ranks, each).succeeded());
            assertEquals(
                    "x\n2\n5\n1\n4\n6\n3\n",
                    apply(ranks, "echo; awk -F, 'NR > 1 {print \"x\"; print $2}'")
                            .succeeded());
        }
    }

    @Test
    void rowNamesAndNumbersAsNamesGiveTheSameTableOnAnyRanks() {
        String forEachRow = "awk 'NR > 1 {print \",k,2020.0\"; print \"1,\" $0}'";
        String indexOfZeros = "awk '{print (NR > 1 ? \"0,\" : \",\") $0}'";
        for (int ranks : RANKS) {
            assertEquals(
                    SORTED.replace("k,x", "\"k\",\"2020.0\""),
                    apply(ranks, forEachRow).succeeded());
            assertEquals(SORTED, apply(ranks, indexOfZeros).succeeded());
        }
    }

    @Test
    void aRowOfTheDataThatIsLikeTheHeaderIsKept() throws IOException {
        String table = "k,x\na,b\nk,x\nz,y\n";
        Files.writeString(data, table);
        for (int ranks : RANKS) {
            assertEquals(
                    table,
                    apply(ranks, "cat", "--header-line", 1, "--keep-odd-rows").succeeded());
        }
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

    private static String rows(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(key -> key + ",1\n")
                .collect(Collectors.joining("", "k,x\n", ""));
    }

    @Test
    void aFailingGroupIsFoundAndLosesNoOther() {
        for (int ranks : RANKS) {
            Outcome outcome = apply(ranks, "awk -F, '$1 == \"b\" {print \"no b\" > \"/dev/stderr\"; exit 4} {print}'");
            assertEquals(new Outcome(1, SORTED.replace("b,1\nb,4\n", ""), outcome.err()), outcome);
            outcome.saidOnce("1 of 4 groups failed:\n  k=b: the command ended with status 4 after saying: no b");
        }
    }

    @Test
    void aCommandThatFailsStopsReadingOrPrintsALotEnds() throws IOException {
        Files.writeString(
                data,
                IntStream.range(0, 100_000)
                        .mapToObj(row -> row % 500 + "," + row + "\n")
                        .collect(Collectors.joining("", "k,x\n", "")));
        Path runs = folder.resolve("runs");
        Path out = folder.resolve("out.csv");
        apply(2, "echo >>" + runs + "; exit 3", "--out", out).failed(1, "500 of 500 groups failed");
        assertFalse(Files.exists(out));
        assertTrue(Files.size(runs) < 25);
        Files.delete(runs);
        apply(2, "echo >>" + runs + "; exit 3", "--no-retry").failed(1, "500 of 500 groups failed");
        assertEquals(2, Files.size(runs));
        assertEquals("k,x\n0,0\n", apply(1, "head -n 2").succeeded());
        assertEquals(
                400_001,
                apply(2, "echo n; seq 200000; seq 30000 >&2; cat >/dev/null")
                        .succeeded()
                        .lines()
                        .count());
    }

    @Test
    void mistakesAreExplained() {
        Cli.run("apply", data, "--by", "k", "--", "no-such-program").failed(1, "Cannot start 'no-such-program'");
        Cli.run("apply", data, "--by", "kk", "--", "cat").failed(1, "no column 'kk'");
        apply(2, "echo cannot open it; exit 2")
                .failed(1, "k=a: the command ended with status 2 after saying: cannot open it");
        assertEquals(SORTED, apply(2, "tr , '\\t'").succeeded());
        apply(2, "tr , ';'").failed(1, "k=a: the command must part its columns with commas");
        apply(2, "echo Loading; cat").failed(1, "standard error.\n  k=b: Line 2 of the command's output has 2 fields");
        apply(2, "tail -n +2").failed(1, "same header line");
    }
}
