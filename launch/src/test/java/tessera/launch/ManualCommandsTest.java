package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows every page of docs/ that has a block marked {@code output}, except the tutorial, which is {@link ManualIT}'s.
 * Each line of its {@code sh} blocks must succeed, and an
 * {@code output} block must be part of what the block before it printed; a line {@code ...} stands for any lines, and … for any text. Tessera runs in
 * this JVM, and only the rest of a pipeline, or another program, in a shell. Files without a folder lie in a temporary one.
 */
class ManualCommandsTest {
    private static final Pattern BLOCK = Pattern.compile("(?sm)^```(sh|output)\n(.*?)^```");
    private static final Pattern TESSERA = Pattern.compile("(?:\\./)?tessera ((?:'[^']*'|\"[^\"]*\"|[^'\"|>#])*+)(.*)");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");
    private static final Pattern FILE = Pattern.compile("examples/.*|[\\w-]+\\.(json|csv|html|parquet|arrow)(\\.gz)?");

    @TestFactory
    Stream<DynamicTest> everyExamplePrintsWhatItsPageShows(@TempDir Path scratch) throws IOException {
        var tests = new ArrayList<DynamicTest>();
        try (Stream<Path> pages = Files.list(Cli.ROOT.resolve("docs"))) {
            for (Path page : pages.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                String text = Files.readString(page);
                if (text.contains("\n```output\n") && !page.endsWith("tutorial.md")) {
                    tests.add(dynamicTest(
                            page.getFileName().toString(),
                            () -> follow(text, Files.createTempDirectory(scratch, "page"))));
                }
            }
        }
        assertFalse(tests.isEmpty());
        return tests.stream();
    }

    private static void follow(String page, Path folder) throws IOException {
        Path examples = Files.createSymbolicLink(folder.resolve("examples"), Cli.ROOT.resolve("examples"));
        String printed = "";
        for (MatchResult block : BLOCK.matcher(page).results().toList()) {
            if (block.group(1).equals("sh")) {
                printed = block.group(2)
                        .replace("\\\n", " ")
                        .lines()
                        .map(line -> run(line, folder))
                        .collect(Collectors.joining());
            } else {
                assertShows(block.group(2), printed);
            }
        }
        Files.delete(examples); // or JUnit warns of a link that leaves its folder
    }

    static void assertShows(String outputBlock, String printed) {
        int seen = 0;
        for (String part : outputBlock.split("(?m)^\\.\\.\\.\n|…", -1)) {
            seen = printed.indexOf(part, seen);
            assertTrue(seen >= 0, "The page shows\n" + part + "but the command printed\n" + printed);
            seen += part.length();
        }
    }

    /** Standard output, and then standard error. */
    private static String run(String line, Path folder) {
        Matcher tessera = TESSERA.matcher(line);
        if (!tessera.matches()) {
            return shell(line, "", folder);
        }
        Outcome outcome = Cli.run(WORD.matcher(tessera.group(1))
                .results()
                .map(word ->
                        word.group(3) != null ? word.group(3) : word.group(1) != null ? word.group(1) : word.group(2))
                .map(word -> FILE.matcher(word).matches() ? folder.resolve(word).toString() : word)
                .toArray());
        String out = outcome.succeeded();
        return (tessera.group(2).isEmpty() ? out : shell("cat " + tessera.group(2), out, folder))
                + outcome.err().replace(folder + "/", "");
    }

    private static String shell(String script, String input, Path folder) {
        return Command.of("bash", "-ec", script).input(input).in(folder).run().succeeded();
    }
}
