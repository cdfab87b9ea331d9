package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import tessera.launch.Cli;
import tessera.launch.Command;
import tessera.launch.Outcome;

class EachCommandTest {
    @TempDir
    Path folder;

    private static Outcome each(Object... words) {
        return eachOn(3, words);
    }

    private static Outcome eachOn(int ranks, Object... words) {
        return Cli.run(
                Stream.concat(Stream.of("each", "-n", ranks), Stream.of(words)).toArray());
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
                "-a|/no/such/file|echo",
                "-j1|echo {%} {#} $PARALLEL_JOBSLOT $PARALLEL_SEQ {}|:::|a|b",
                "-k|-0|-a|NULS|printf '[%q]'",
                "--null|-k|--header|:|printf '[%q]' {one}|::::|NULS",
                "-k|-N2|printf '[%s]' {} / {1} / {2} {3} {-1} {#}; echo|:::|a|b c|d",
                "-k|-N|3|--dry-run|echo|x{}y|{.}|pre{1}-{2}|{/}{#}|:::|a.x|b c|d/e|f",
                "-k|-N2|--tag|echo {1} {4} x{}|:::|a|b|c|:::|1|2|3",
                "-k|-N2|-C|,|--header|:|echo {name} {3}|::::|TABLE",
                "-k|--max-replace-args|1|echo x{}y|:::|a|:::|1|2",
                "-k|echo|:::|a|b|c|:::+|1|2|:::|X|Y|:::+|11|22|33",
                "-k|echo {2}-{1}|:::|a|b|c|d|e|::::+|LINES|TABLE",
                "-k|echo|:::|x|y|:::|a|b|:::+",
                "-k|--header|:|echo {b} {a}|:::|a|1|2|:::+|b|3|4",
                "-k|--link|echo|:::|1|2|:::|I|II|III|:::|a|b|c|d|e|f|g",
                "-k|--xapply|echo|:::|a|b|c|:::+|1|2|:::|W|X|Y",
                "-k|--link|echo|:::|a|b|c|:::|1|2",
                "-k|--retries|3|echo {}; exit {}|:::|0|1|2",
                "-j1|--retries|0|echo >>COUNT; wc -l <COUNT; [ $(wc -l <COUNT) -ge {} ]|:::|4",
                "-k|--timeout|1.5|echo {}; sleep {}; echo end|:::|0|600",
                "-k|--timeout|1h30m|--delay|0.05s|echo|:::|a|b|c",
                "-k|--timeout|0|--delay|0.01auto|--bar|-P2|echo|:::|a|b|c",
                "-j1|--timeout|300%|echo {}; sleep {}|:::|0.1|0.1|0.1|600",
                "-j1|--timeout|0.2|--halt|now,fail=1|sleep|:::|600|0",
                "-j1|--halt|now,fail=1|echo {}; kill -9 $$|:::|a|b",
                "-j1|--halt-on-error|soon,fail=1|--retries|2|echo {}; exit 3|:::|a|b"
            })
    void matchesGnuParallel(String line) throws IOException {
        Path lines = Files.writeString(folder.resolve("lines"), "one\n\n two words \nlast");
        Path table = Files.writeString(folder.resolve("table"), "name,size\nd/a.txt, 1\nb c,2,3\nshort\n");
        Path nuls = Files.writeString(folder.resolve("nuls"), "one\0two\r\nlines\0\0last");
        Path count = folder.resolve("count");
        Object[] words = line.replace("LINES", lines.toString())
                .replace("TABLE", table.toString())
                .replace("NULS", nuls.toString())
                .replace("COUNT", count.toString())
                .split("\\|", -1);
        Outcome expected = parallel(words);
        for (int ranks : line.contains("sleep") ? List.of(3) : List.of(1, 3, 7)) {
            Files.deleteIfExists(count);
            Outcome actual = eachOn(ranks, words);
            assertEquals(expected.out(), actual.out(), actual::err);
            assertEquals(expected.status(), actual.status(), actual::err);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "never",
                "now,fail=1",
                "soon,fail=2",
                "soon,fail=9",
                "now,fail=40%",
                "now,fail=50%",
                "now,success=1",
                "soon,success=2",
                "now,success=50%",
                "now,success=9",
                "now,done=1",
                "soon,done=3",
                "now,done=50%",
                "0",
                "1",
                "2",
                "-1",
                "-2",
                "30%"
            })
    void haltsAsGnuParallelDoes(String when) throws IOException {
        matchesGnuParallel("-j1|--halt|" + when + "|echo {}; exit {}|:::|5|0|7|0|9|0");
    }

    /** Each program starts a log, and the other goes on with it. */
    @ParameterizedTest
    @ValueSource(strings = {"--resume", "--resume-failed"})
    void sharesJobLogsWithGnuParallel(String resume) throws IOException {
        Path items =
                Files.writeString(folder.resolve("items"), "true\0exit 3\0kill -9 $$\0exit 143\0echo 'a\tb'\necho é\0");
        Path ours = folder.resolve("ours");
        Path theirs = folder.resolve("theirs");
        String line = "-j1|-0|-a|" + items + "|--joblog|%s|%s|echo {#}; eval {}";
        assertEquals(3, each((Object[]) line.formatted(ours, "-k").split("\\|")).status());
        assertEquals(
                3,
                parallel((Object[]) line.formatted(theirs, "-k").split("\\|")).status());
        assertEquals(withoutTimes(theirs), withoutTimes(ours));

        Files.writeString(items, Files.readString(items) + "echo new\0");
        Outcome expected = parallel((Object[]) line.formatted(ours, resume).split("\\|"));
        Outcome actual = each((Object[]) line.formatted(theirs, resume).split("\\|"));
        assertEquals((resume.equals("--resume") ? "" : "2\n3\n4\n") + "6\nnew\n", actual.out());
        assertEquals(expected.out(), actual.out());
        assertEquals(expected.status(), actual.status());
        assertFalse(actual.err().contains("another command"), actual::err);
        assertEquals(withoutTimes(theirs), withoutTimes(ours));
    }

    private static String withoutTimes(Path log) throws IOException {
        return Files.readString(log).replaceAll("\t[0-9]{10}\\.[0-9]{3}\t[ 0-9]{6}\\.[0-9]{3}\t", "\tTIMES\t");
    }

    @Test
    void aJobLogIsReplacedAppendedToOrPrinted() throws IOException {
        Path log = folder.resolve("log");
        for (Object name : List.of(log, log, "+" + log)) {
            each("--jl", name, "true", ":::", "a").succeeded();
        }
        assertEquals(3, Files.readAllLines(log).size());
        assertTrue(each("--joblog", "-", "echo", ":::", "a").succeeded().matches("Seq\t.*\na\n1\t.*\techo a\n"));
        each("--joblog", log, "echo", "::::", log).failed(2, "would replace");
    }

    @Test
    void theBarIsDrawnOffATerminalToo() {
        each("--bar", "true", ":::", "a", "b").saidOnce("] 100% 2 of 2 jobs done\n");
    }

    @Test
    void durationsAreSumsOfUnits() {
        assertEquals(Duration.ofSeconds(100_000), LongRunOptions.duration("--delay", "1d3.5h16.6m4s"));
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
                "OUT|-N2|-C|,|echo|:::|a,b|c,d|e,f",
                "OUT/{%}-{}|-j1|echo|:::|a|b",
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

    /** The options are those of GNU Parallel's manual, as its shell completion lists them. */
    @Test
    void everyOtherOptionOfGnuParallelIsRefusedByName() {
        Set<String> ours =
                new CommandLine(new EachCommand()).getCommandSpec().optionsMap().keySet();
        List<String> others = Pattern.compile("(?<=[ \"'])--?\\w[\\w-]*")
                .matcher(parallel("--shell-completion", "bash").succeeded())
                .results()
                .map(MatchResult::group)
                .filter(option -> !ours.contains(option))
                .toList();
        assertTrue(others.containsAll(List.of("--pipe", "--retry-failed", "--tagstring", "-X")), others::toString);
        Stream.concat(others.stream(), Stream.of("-1", "-I{}", "--eof=x"))
                .forEach(
                        option -> each("-k", option, "echo", ":::", "a").failed(2, "Unknown option: '" + option + "'"));
        each("-kX", "echo", ":::", "a").failed(2, "Unknown option: '-X'. If it is GNU Parallel's");
    }

    @Test
    void wrongUsageIsExplained() {
        each(":::", "a").failed(2, "Give a command");
        each("-j", "many", "echo", ":::", "a").failed(2, "-j takes");
        each("-C", "(", "echo", ":::", "a").failed(2, "regular expression");
        each("-N", "-3", "echo", ":::", "a").failed(2, "cannot take -3 items");
        each("--halt", "now", "echo", ":::", "a").failed(2, "--halt", "not 'now'");
        each("--timeout", "1x", "echo", ":::", "a").failed(2, "--timeout takes a time");
        each("--resume", "echo", ":::", "a").failed(2, "Pass --joblog.");
        each("--results", "all.csv", "echo", ":::", "a").failed(2, "not to 'all.csv'");
        each("echo", "{=", "$_++", "=}", ":::", "a").failed(2, "{= $_++ =} is not supported");
    }
}
