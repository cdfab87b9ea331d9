package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's and the tutorial's commands run as written, and the manual's links lead somewhere. */
class ManualIT {
    private static final Path ROOT = Path.of(System.getProperty("tessera.root"));
    private static final Pattern BLOCK = Pattern.compile("(?sm)^```(\\w+)\n(.*?)^```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    @TempDir
    Path folder;

    @Test
    void theReadmeRuns() throws IOException {
        String printed = follow("README.md");
        assertTrue(printed.matches("(?s).*intercept (0\\.[89]|1\\.[012])\\d+, slope (2\\.[6-9]|3\\.[0-4]).*"), printed);
    }

    @Test
    void theTutorialRuns() throws IOException {
        Command.require("mpirun");
        String printed = follow("docs/tutorial.md");
        List<String> answers = Pattern.compile("(x\\[0] = \\S+), residual")
                .matcher(printed)
                .results()
                .map(found -> found.group(1))
                .toList();
        assertTrue(answers.size() == 2 && answers.get(0).equals(answers.get(1)), printed);
        assertTrue(Files.size(folder.resolve("late.html")) > 0 && Files.size(folder.resolve("forecast.html")) > 0);
    }

    @Test
    void everyLinkLeadsToAFileAndItsHeading() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                for (MatchResult link :
                        LINK.matcher(Files.readString(page)).results().toList()) {
                    Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    assertTrue(
                            Files.exists(target)
                                    && (link.group(2).isEmpty()
                                            || anchors(target).contains(link.group(2))),
                            page + " has the broken link " + link.group());
                }
            }
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(Files.readString(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("(?U)[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    /** Does what a page's blocks say, in a folder that looks like the checkout, and returns all that was printed. */
    private String follow(String page) throws IOException {
        Files.createSymbolicLink(folder.resolve("tessera"), ROOT.resolve("tessera"));
        Files.createSymbolicLink(folder.resolve("examples"), ROOT.resolve("examples"));
        var printed = new StringBuilder();
        for (MatchResult block :
                BLOCK.matcher(Files.readString(ROOT.resolve(page))).results().toList()) {
            String text = block.group(2);
            switch (block.group(1)) {
                // The build is what runs this test.
                case "sh" ->
                    printed.append(Command.of("bash", "-ec", text.replaceAll("(?m)^\\./build verify.*", ""))
                            .in(folder)
                            .env("OMPI_ALLOW_RUN_AS_ROOT", 1)
                            .env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", 1)
                            .env("OMPI_MCA_rmaps_base_oversubscribe", 1)
                            .env("OMPI_MCA_btl", "self,vader")
                            .env("OMPI_MCA_oob_tcp_if_include", "lo")
                            .run()
                            .succeeded());
                case "output" -> ManualCommandsTest.assertShows(text, printed.toString());
                case "java" -> saveOrFind(text);
                default -> fail(page + " has a block that is not checked:\n" + text);
            }
        }
        assertFalse(printed.isEmpty());
        return printed.toString();
    }

    /** A block that starts with a file's name is a whole program. Any other is an excerpt of the library example. */
    private void saveOrFind(String code) throws IOException {
        if (code.startsWith("// ")) {
            Files.writeString(folder.resolve(code.substring(3, code.indexOf('\n'))), code);
        } else {
            assertTrue(Files.readString(ROOT.resolve("examples/LogisticRegression.java"))
                    .contains(code.indent(8).replaceAll("(?m)^ +$", "")));
        }
    }
}
