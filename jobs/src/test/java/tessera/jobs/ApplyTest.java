package tessera.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.io.arrow.ArrowStreamReader;

class ApplyTest {
    private static final int[] RANKS = {1, 2, 3, 7};
    private static final String SORTED = "k,x\na,2\na,5\nb,1\nb,4\nc,6\n,3\n";

    @TempDir
    Path folder;

    private Path data;
    private ReadOptions reading = ReadOptions.DEFAULTS;

    /** The joined table as CSV, and the failures. */
    private record Applied(String out, List<Failure> failures) {
        String succeeded() {
            assertEquals(List.of(), failures);
            return out;
        }

        List<String> failedKeys() {
            return failures.stream().map(Failure::key).toList();
        }
    }

    @BeforeEach
    void writeData() throws IOException {
        data = Files.writeString(folder.resolve("data.csv"), "k,x\nb,1\na,2\n,3\nb,4\na,5\nc,6\n");
    }

    private Applied apply(int ranks, String script) {
        return apply(ranks, script, apply -> apply);
    }

    private Applied apply(int ranks, String script, UnaryOperator<Apply> options) {
        Apply apply = options.apply(Apply.of("sh", "-c", script).withoutFailureReport());
        return Spmd.local(ranks, world -> {
                    Apply.Result result =
                            apply.run(Tables.read(world, data, reading).partitionBy("k"));
                    var out = new ByteArrayOutputStream();
                    result.table().ifPresent(table -> Tables.write(table, out));
                    return new Applied(out.toString(StandardCharsets.UTF_8), result.failures());
                })
                .getFirst();
    }

    private static Apply withArrow(Apply apply) {
        return apply.withFormat(Apply.Format.ARROW);
    }

    private void assertOnAnyRanks(String expected, String script) {
        for (int ranks : RANKS) {
            assertEquals(expected, apply(ranks, script).succeeded(), ranks + " ranks");
        }
    }

    private void assertRefused(int ranks, String script, String phrase) {
        String message =
                assertThrows(TesseraException.class, () -> apply(ranks, script)).getMessage();
        assertTrue(message.contains(phrase), message);
    }

    private static String rows(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(key -> key + ",1\n")
                .collect(Collectors.joining("", "k,x\n", ""));
    }

    @Test
    void groupsComeWholeAndInKeyOrderOnAnyRanks() {
        for (int ranks : RANKS) {
            assertEquals(SORTED, apply(ranks, "cat").succeeded());
            assertEquals(SORTED, apply(ranks, "cat", ApplyTest::withArrow).succeeded());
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
        apply(1, "cat >" + copy, ApplyTest::withArrow).succeeded();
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

    /** The command prints a group's row and then, at group 22, half a row. */
    @Test
    void eachGroupIsSentOnceAndIsEitherWrittenOrReported() throws IOException {
        Files.writeString(data, rows(1, 40));
        for (int ranks : RANKS) {
            Path seen = folder.resolve("seen" + ranks);
            Applied applied = apply(
                    ranks,
                    "tee -a " + seen + " | awk -F, '$1 == 22 {printf \"22,\"; bad = 1; next} {print} END {exit bad}'");
            assertEquals(
                    40,
                    Files.readAllLines(seen).stream()
                            .filter(line -> !line.equals("k,x"))
                            .count());
            assertTrue(applied.failedKeys().contains("k=22"));
            assertEquals(40.0 / ranks, applied.failures().size(), 1);
            assertEquals(
                    IntStream.rangeClosed(1, 40)
                            .filter(key -> !applied.failedKeys().contains("k=" + key))
                            .mapToObj(key -> key + ",1")
                            .toList(),
                    applied.out().lines().skip(1).toList());
            assertTrue(applied.failures().getLast().cause().endsWith("use withRetry()."));
        }
    }

    @Test
    void aRetryFindsTheSameGroupsOnAnyRanks() throws IOException {
        for (int ranks : RANKS) {
            assertEquals(
                    new Applied(
                            SORTED.replace("b,1\nb,4\n", ""),
                            List.of(new Failure("k=b", "the command ended with status 4 after saying: no b"))),
                    apply(
                            ranks,
                            "awk -F, '$1 == \"b\" {print \"no b\" > \"/dev/stderr\"; exit 4} {print}'",
                            Apply::withRetry));
        }
        Files.writeString(data, rows(1, 40));
        for (int ranks : RANKS) {
            assertEquals(
                    rows(10, 40),
                    apply(ranks, "awk -F, 'NR > 1 && $1 < 10 {exit 1} {print}'", Apply::withRetry)
                            .out());
            Applied one = apply(ranks, "awk -F, 'NR > 1 && $1 != 22 {exit 1} {print}'", Apply::withRetry);
            assertEquals(rows(22, 22), one.out());
            assertEquals(39, one.failures().size());
        }
    }

    @Test
    void aGroupWhoseRunSucceededIsNeverSentAgain() throws IOException {
        Files.writeString(data, rows(1, 64));
        Path runs = folder.resolve("runs");
        Path kept = folder.resolve("kept");
        String script = "echo >>" + runs
                + "; rows=$(cat); echo \"$rows\" | grep -q ^41, && exit 1; echo \"$rows\" | tee -a " + kept;
        assertEquals(
                rows(1, 64).replace("\n41,1", ""),
                apply(1, script, Apply::withRetry).out());
        assertEquals(
                63,
                Files.readAllLines(kept).stream()
                        .filter(line -> !line.equals("k,x"))
                        .count());
        assertTrue(Files.size(runs) <= 2 * 6 + 1);
    }

    @Test
    void aCommandThatFailsStopsReadingOrPrintsALotEnds() throws IOException {
        Files.writeString(
                data,
                IntStream.range(0, 100_000)
                        .mapToObj(row -> row % 500 + "," + row + "\n")
                        .collect(Collectors.joining("", "k,x\n", "")));
        Path runs = folder.resolve("runs");
        assertEquals(500, apply(2, "echo >>" + runs + "; exit 3").failures().size());
        assertEquals(2, Files.size(runs));
        assertEquals(
                500,
                apply(2, "echo >>" + runs + "; exit 3", Apply::withRetry)
                        .failures()
                        .size());
        assertTrue(Files.size(runs) < 27);
        assertEquals("k,x\n0,0\n", apply(1, "head -n 2").succeeded());
        assertEquals(
                400_001,
                apply(2, "echo n; seq 200000; cat >/dev/null")
                        .succeeded()
                        .lines()
                        .count());
    }

    @Test
    void theOutputEndsWhenTheLastProcessClosesIt() {
        assertEquals(
                "n\n1\n2\n", apply(1, "echo n; echo 1; (sleep 2.5; echo 2) &").succeeded());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBackgroundProcessIsNotAwaitedIfItCannotAddRows(boolean fails) throws IOException {
        Path pid = folder.resolve("pid");
        String script = "cat; sleep 600 " + (fails ? "" : ">/dev/null") + " & echo $! >" + pid + "; " + !fails;
        assertEquals(fails ? "" : SORTED, apply(1, script).out());
        assertTrue(ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()))
                .orElseThrow()
                .destroy());
    }

    /** Prints each group's sum under a row name, which is an expression of awk, below a header. */
    private static String sums(String header, String rowName) {
        return "awk -F, -v q='\"' 'function put() {n++; print " + rowName + " \",\" sum; sum = 0}" + " NR == 1 {print "
                + header + "; next} NR > 2 && $1 != k {put()} {k = $1; sum += $2} END {put()}'";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a b c d", "1 2 3 4", "0 1 2 3", "5 17 100 2000", "2024-01-01 2024-01-02 2024-01-03 2024-01-04"})
    void keysThatArePrintedAsRowNamesAreKept(String keys) throws IOException {
        String table = "k,x\n" + keys.replace(" ", ",7\n") + ",7\n";
        Files.writeString(data, table);
        assertOnAnyRanks(table, sums("q q \",\" q \"x\" q", "q k q")); // as write.csv prints
        assertOnAnyRanks(table, sums("q \"x\" q", "q k q")); // as write.table does
        assertOnAnyRanks(table, sums("\"x\"", "k"));
        assertOnAnyRanks(table, sums("q \"x\" q", "q k q") + " | tr , '\\t'");
        assertOnAnyRanks(table, "awk 'NR > 1 {print \",x\"; print}'");
    }

    @Test
    void anIndexThatLooksLikeTheKeysGivesTheSameTableOnAnyRanks() throws IOException {
        Files.writeString(data, rows(1, 9));
        assertOnAnyRanks(rows(1, 9), sums("\",x\"", "n"));
        assertOnAnyRanks("x\n" + "1\n".repeat(9), sums("\",x\"", "n - 1"));
        String someGroups = "awk -F, 'NR == 1 {print \",x\"} NR > 1 && $1 % 3 == 0 {print ++n \",\" $1}'";
        assertOnAnyRanks("\"\",x\n1,3\n2,6\n3,9\n", someGroups);
        Files.writeString(data, rows(0, 8));
        assertOnAnyRanks(rows(0, 8), sums("\",x\"", "n - 1"));
    }

    @Test
    void otherRowNamesAreKeptUnlessTheyAreAnIndex() throws IOException {
        Files.writeString(data, "k,x\na,1\na,2\na,3\nb,4\nb,5\nb,6\n");
        String everyThird = "awk -F, 'NR == 1 {print \",\" $0} NR > 1 && $2 %% 3 == 0 {print %s \",\" $0}'";
        for (String index : List.of("++n", "NR - 1", "NR - 2", "$1", "$1 \".\" NR - 1")) {
            assertOnAnyRanks("k,x\na,3\nb,6\n", everyThird.formatted(index));
        }
        assertOnAnyRanks("\"\",k,x\nslope,a,3\nslope,b,6\n", everyThird.formatted("\"slope\""));
        assertOnAnyRanks("\"\",k,x\n2023,a,3\n2026,b,6\n", everyThird.formatted("2020 + $2"));
        assertOnAnyRanks("x\n6\n15\n", sums("\",x\"", "n"));
    }

    @Test
    void headersThatLookLikeDataAreKnownByTheirNumber() throws IOException {
        Files.writeString(data, "k,x\na,word\nb,p\nb,q\nc,r\n");
        String perGroup = "awk -F, 'NR > 1 && $1 != k {print \"%s\"; k = $1} NR > 1 {print %s}'";
        assertOnAnyRanks("name\na\nb\nb\nc\n", perGroup.formatted("name", "$1"));
        assertOnAnyRanks("\"2020\",\"2021\"\n" + "1,2\n".repeat(4), perGroup.formatted("2020,2021", "\"1,2\""));
        assertOnAnyRanks("word,a\nu,v\nu,v\nu,v\nu,v\n", perGroup.formatted("word,a", "\"u,v\""));
    }

    @Test
    void dataThatLooksLikeTheHeaderIsKept() throws IOException {
        assertOnAnyRanks(
                "\"0\",\"1\"\n" + "0,1\n".repeat(6), "awk '{print (NR == 1 ? \"\\\"0\\\",\\\"1\\\"\" : \"0,1\")}'");
        reading = reading.withHeaderLine(1).withKeepOddRows();
        for (String table : List.of("k,x\na,b\nk,x\nz,y\n", "k,x\na,b\nk,x\nk,y\n")) {
            Files.writeString(data, table);
            assertOnAnyRanks(table, "cat");
        }
    }

    @Test
    void rowsThatMayBeEitherAreRefused() {
        for (int ranks : RANKS) {
            assertRefused(
                    ranks, "awk -F, 'NR > 1 {print \"name\"; print \"v\" $2}'", "may be data or repeated headers");
        }
    }

    @Test
    void mistakesAreExplained() {
        assertEquals(SORTED, apply(2, "tr , '\\t'").succeeded());
        assertRefused(2, "tail -n +2", "same header line");
        Map.of(
                        "echo cannot open it; exit 2", "the command ended with status 2 after saying: cannot open it",
                        "tr , ';'", "must part its columns with commas",
                        "echo Loading; cat", "Line 2 of the command's output has 2 fields")
                .forEach((script, phrase) -> {
                    Failure failure = apply(7, script).failures().getFirst();
                    assertTrue(failure.problem().contains(phrase), failure::toString);
                    assertEquals(List.of(), failure.remedies());
                });
    }
}
