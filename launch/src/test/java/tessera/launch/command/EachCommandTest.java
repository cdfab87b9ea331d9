package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.launch.Cli;
import tessera.launch.Command;
import tessera.launch.Outcome;

class EachCommandTest {
    @TempDir
    Path folder;

    private static Outcome each(Object... words) {
        return Cli.run(
                Stream.concat(Stream.of("each", "-n", 3), Stream.of(words)).toArray());
    }

    private Outcome parallel(Object... words) {
        Command.require("parallel");
        return Command.of("parallel")
                .with(words)
                .env("PARALLEL_SHELL", "bash")
                .env("PARALLEL_HOME", folder)
                .run();
    }

    /** Words are separated by bars. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "-k|echo|:::|a|b c||it's|$HOME|*|é|-n",
                "-k|printf '[%s]' {} {.} {/} {//} {/.} {#}; echo|:::|a b/c.d.e|.x|a.b/c||/a|a/|a//b//|/|x.|../y",
                "--keep-order|--dry-run|echo|{}|{.}|x{/}y|:::|a b/c.d|it's||'a'|a=b|é|''",
                "-k|--dryrun|echo|:::|a|b|:::|1|2 3",
                "-k|echo|{2}|{1}|{-1}|{3}|{1/.}|{}|:::|a/b.c|d|:::|1|2",
                "-k|--tag|printf 'a\\nb\\n\\nc'; true|:::|x y|z|:::|1",
                "-k|--tag|--dryrun|echo|:::|a",
                "-k|-a|LINES|echo",
                "-k|-a|LINES|-a|LINES|echo|{2}-{1}",
                "-k|echo|::::|LINES|:::|1|2",
                "-k|-a|TABLE|-C|,|printf '[%s]' {2} {1} {3} {}",
                "-k|--colsep|[,;]|--header|:|--tag|echo|{size}|{name.}|{name/}|{other}|::::|TABLE",
                "-k|--header|:|echo|{a}|{b}|:::|a|1|2|:::|b|x",
                "-k|--header|:|printf '[%s]' {b} {a}|:::|a\tb|1\t 2",
                "-k|-N0|echo|run|{#}|:::|a|b",
                "-k|-N0|--tag|echo|x|:::|a|b",
                "-j1|echo|:::|1|2|3|4|5",
                "-k|-j|+1|echo|:::|1|2|3",
                "-k|-j|-1|echo|:::|1|2|3",
                "-k|-j200%|echo|:::|1|2|3",
                "-k|-j0|sleep 0.{}; echo {}|:::|2|1|0",
                "-k|echo {}; exit {}|:::|0|3|1|0|255",
                "-k|kill -9 $$; echo|:::|a",
                "-k|no-such-command|:::|a|b",
                "echo|:::",
                "-k|echo|:::|a|b|:::",
                "-k|echo|:::|:::|a|b",
                "-k|echo $(({} * 2)) $(echo {}) `echo {}` \"{}\" '{}'|:::|4|5",
                "-a|/no/such/file|echo"
            })
    void matchesGnuParallel(String line) throws IOException {
        Path lines = Files.writeString(folder.resolve("lines"), "one\n\n two words \nlast");
        Path table = Files.writeString(folder.resolve("table"), "name,size\nd/a.txt, 1\nb c,2,3\nshort\n");
        Object[] words = line.replace("LINES", lines.toString())
                .replace("TABLE", table.toString())
                .split("\\|", -1);
        Outcome expected = parallel(words);
        Outcome actual = each(words);
        assertEquals(expected.out(), actual.out(), actual::err);
        assertEquals(expected.status(), actual.status(), actual::err);
    }

    @Test
    void theStatusCountsFailuresUpTo101() throws IOException {
        Path items = Files.writeString(folder.resolve("items"), "x\n".repeat(103));
        Outcome outcome = each("-a", items, "false");
        assertEquals(101, outcome.status());
        outcome.saidOnce("103 of 103 jobs failed:", "job 17 (x): exit status 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "OUT|echo {}; echo e >&2|:::|a/b|c\\d|e f|:::|1",
                "OUT|--header|:|echo|:::|z|1|:::|a|2",
                "OUT/{}.txt|echo|:::|a|b",
                "OUT/{#}/|echo|:::|a",
                "OUT|echo|:::|a\tb|é|*|a_b|-|x\\_y|/",
                "OUT|-C|,|echo|:::|a,b c|d,e",
                "OUT|echo|:::|1|:::|2|:::|3|:::|4|:::|5|:::|6|:::|7|:::|8|:::|9|:::|10|:::|11",
                "OUT|--header|:|-C|,|echo|:::|b,a c,B,10,9|1,2,3,4,5",
                "OUT|-N0|echo|x|:::|a",
                "OUT|--tag|echo|:::|a",
                "OUT/|echo|:::|a",
                "OUT/{}|echo|:::|a/b|c d",
                "OUT/{//}/{/.}.out|echo|:::|a/b.c|d/e/f.g|h.i",
                "OUT/{2}-{1}/|echo|:::|a|b|:::|1"
            })
    void storesResultsAsGnuParallelDoes(String line) throws IOException {
        Outcome expected = parallel((Object[])
                ("--results|" + line).replace("OUT", folder + "/theirs").split("\\|"));
        Outcome actual = each((Object[])
                ("--results|" + line).replace("OUT", folder + "/ours").split("\\|"));
        assertEquals(expected.succeeded(), actual.succeeded());
        assertEquals(files(folder.resolve("theirs")), files(folder.resolve("ours")));
    }

    private static Map<String, String> files(Path root) throws IOException {
        var contents = new TreeMap<String, String>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                contents.put(root.relativize(file).toString(), Files.readString(file));
            }
        }
        return contents;
    }

    @Test
    void outputThatCannotBeStoredIsPrinted() throws IOException {
        Outcome outcome = each("-k", "--results", folder + "/{}", "echo", ":::", "d", "d/x", "e/y", "e");
        assertEquals(new Outcome(2, "d/x\ne\n", outcome.err()), outcome);
        outcome.saidOnce("job 2 (d/x): its output is printed", folder + "/d: a file of that name is in the way");
        assertEquals("e/y\n", Files.readString(folder.resolve("e/y")));
    }

    @Test
    void noItemLeavesTheResultsFolder() throws IOException {
        for (String name : List.of("a/b/tree", "a/b/named/{}/")) {
            each(
                            "--results",
                            folder + "/" + name,
                            "echo",
                            ":::",
                            "..",
                            ".",
                            "../..",
                            "",
                            "/x",
                            "y".repeat(300),
                            "y".repeat(301))
                    .succeeded();
        }
        Map<String, String> stored = files(folder);
        assertEquals(2 * 7 * 3, stored.size());
        assertTrue(
                stored.keySet().stream()
                        .allMatch(name -> name.startsWith("a/b/tree/1/") || name.matches("a/b/named/.+/[a-z]+")),
                stored::toString);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "printf '<%s>' {}",
                "printf '<%s>' '{}'",
                "printf '<%s>' \"{}\"",
                "printf '<%s>' $'{}'",
                "printf %s '<{}>'",
                "printf %s \"<{}>\"",
                "printf '<%s>' \"$(printf %s {})\"",
                "printf '<%s>' \"$(printf %s \"{}\")\"",
                "printf '<%s>' \"`printf %s {}`\"",
                "printf '<%s>' \\{}",
                "x=\"it's\"; y={}; printf '<%s>' \"$y\"",
                "(printf '<%s>' {})",
                "# it's a comment\nprintf '<%s>' {}",
                ": <<'A' <<-B # it's\n\"\nA\n'\n\tB\nprintf '<%s>' {}",
                "head -c -1 <<END\n<{}>\nEND",
                "printf '<'; head -c -1 <<< {}; printf '>'",
                "[[ $(printf %s {} | wc -c) -ge 0 && {} == {} ]] && printf '<%s>' \"${unset:-{}}\"",
                "printf '<%s>' \"$(case a in a) printf %s {};; esac)\"",
                "printf '<%s>' \"$(case a in b) ;; (c) ;; a|d) printf %s '{}';; esac)\"",
                "printf '<%s>' \"$(if :; then case a in a) case b in b) :;; esac; printf %s \"{}\"; esac; fi)\"",
                "printf %s \"$(case a in a) printf '<';; esac){}>\"",
                ": \"$(echo case a in a)'\"; printf '<%s>' '{}'",
                "printf '<%s>' \"$(: ${u:-)}; printf %s '{}')\"",
                ": ${u:- #(}; printf '<%s>' '{}'",
                "printf '<%s>' \"${u:-\"{}\"}\"",
                "printf '<%s>' ${u:-'{}'}",
                ": \"${u:-'a'}\"; printf '<%s>' '{}'",
                "x=a; printf '<%s>' \"${x/a/{}}\"",
                "x=a; printf '<%s>' \"${x/a/'{}'}\"",
                "printf '<%s>' \"`printf %s \\\"{}\\\"`\"",
                "x=({}); printf '<%s>' \"${x[@]}\"",
                "f() { case {} in {}) printf '<%s>' {};; esac; }; f",
                "head -c -1 <<END\n<${u:-{}}>\nEND",
                "env printf \\<%s\\> {}",
                "env printf '\\074%s\\076' \"{}\"",
                "printf '<%s>'"
            })
    void anItemIsOneWordWhereverItStands(String command) {
        List<String> items = List.of(
                "a  b",
                "",
                "'; echo x; '",
                "\"; echo x; \"",
                "$(echo x)",
                "`echo x`",
                "*",
                "a\nb",
                "\\",
                "é😀",
                "{} {#}",
                "~");
        assertEquals(
                items.stream().map(item -> "<" + item + ">").collect(Collectors.joining()),
                each(Stream.concat(Stream.of("-k", command, ":::"), items.stream())
                                .toArray())
                        .succeeded());
    }

    @Test
    void itemsThatCannotBeWordsFailAlone() throws IOException {
        Outcome sums = each("-k", "echo $(({} + 1))", ":::", "1", "a[1]");
        assertEquals(new Outcome(1, "2\n", sums.err()), sums);
        sums.saidOnce("job 2 (a[1]): it stands in shell arithmetic");
        Path odd = Files.write(folder.resolve("odd"), new byte[] {(byte) 0xe9, '\n', 'a', 0, '\n'});
        Outcome bytes = each("-a", odd, "printf %s {} | od -An -tx1");
        assertEquals(new Outcome(1, " e9\n", bytes.err()), bytes);
        bytes.saidOnce("NUL");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[[ {} -gt 0 ]] && echo b",
                "[[ -n x && 0 -lt \"{}\" ]] && echo b",
                "x=ab; echo ${x:{}}",
                "x=(a b); echo ${x[{}]}",
                "x[{}]=b; echo ${x[1]}",
                "let y={}; echo b",
                ": $[{}]; echo b"
            })
    void bashComputesOnlyWithWholeNumbers(String command) {
        Path made = folder.resolve("made");
        Outcome outcome = each(command, ":::", "1", "a[$(touch " + made + ")]");
        assertEquals(new Outcome(1, "b\n", outcome.err()), outcome);
        assertFalse(Files.exists(made));
    }

    @Test
    void anItemCannotStandWhereNothingIsExpanded() {
        each("cat <<'END'\n{}\nEND", ":::", "a").failed(1, "quoted end mark");
    }

    @Test
    void aListSavedOnWindowsGivesTheSameItems() throws IOException {
        Path list = Files.writeString(folder.resolve("list"), "\uFEFFa\r\nb\r\n");
        assertEquals("a.\nb.\n", each("-k", "-a", list, "echo {}.").succeeded());
        each("-a", Files.writeString(list, "a\rb\r"), "echo").failed(255, "carriage returns");
        each("-a", Files.writeString(list, "a\nb\n", StandardCharsets.UTF_16), "echo")
                .failed(255, "is UTF-16");
    }

    @Test
    void longOutputsDoNotInterleave() {
        String out =
                each("-j6", "yes {} | head -n 400000", ":::", 1, 2, 3, 4, 5, 6).succeeded();
        assertEquals(6 * 800_000, out.length());
        IntStream.rangeClosed(1, 6).forEach(job -> assertTrue(out.contains((job + "\n").repeat(400_000))));
    }

    @Test
    void slotsArePerNodeAndNotPerRank() {
        String alone = "mkdir " + folder + "/lock && sleep 0.02 && rmdir " + folder + "/lock";
        each("-j1", "-N0", alone, ":::", 1, 2, 3, 4, 5, 6).succeeded();
        String together = "touch " + folder + "/m{}; until [ $(ls " + folder + " | wc -l) = 5 ]; do sleep 0.01; done";
        each("-j5", together, ":::", 1, 2, 3, 4, 5).succeeded();
    }

    @Test
    void everyJobHasAShellOfItsOwnIfItCouldTell() {
        for (String command : List.of("echo $$ {}", "eval {}", "sh -c {}")) {
            String out =
                    each("-j1", command, ":::", "echo $$", "echo $$", "echo $$").succeeded();
            assertEquals(3, out.lines().distinct().count(), out);
        }
        Outcome killed = each("-k", "sh -c {}", ":::", "kill -9 $$", "echo fine");
        assertEquals(new Outcome(1, "fine\n", "1 of 2 jobs failed:\n  job 1 (kill -9 $$): exit status 137\n"), killed);
    }

    @Test
    void aDryRunRunsNothing() {
        each("--dry-run", "touch", ":::", folder + "/made").succeeded();
        assertFalse(Files.exists(folder.resolve("made")));
    }

    @Test
    void wrongUsageIsExplained() {
        each(":::", "a").failed(2, "Give a command");
        each("-j", "many", "echo", ":::", "a").failed(2, "-j takes");
        each("-C", "(", "echo", ":::", "a").failed(2, "regular expression");
        each("-N3", "echo", ":::", "a").failed(2, "one item");
    }
}
