package tessera.launch.frame;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tessera.comm.JobOption;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.launch.Main;

class WordingTest {
    private enum Reading implements Remedy.Option {
        HEADER_LINE;

        @Override
        public String inJava(String value) {
            return "withHeaderLine(" + value + ")";
        }
    }

    @Test
    void eachFrontWordsARemedyForItsUsers() {
        var failure = new TesseraException(
                        "Line 1 is odd.",
                        Remedy.of(Reading.HEADER_LINE, 0).when("If it is data"),
                        Remedy.of(Reading.HEADER_LINE, 2, 3))
                .withPrefix("a.csv: ");
        assertEquals(
                "a.csv: Line 1 is odd. If it is data, use withHeaderLine(0). Use withHeaderLine(2) or withHeaderLine(3).",
                failure.getMessage());
        assertEquals(
                "a.csv: Line 1 is odd. If it is data, pass --header-line 0. Pass --header-line 2 or --header-line 3.",
                Wording.of(failure));
        assertEquals("Pass --check.", Wording.of(Remedy.of(JobOption.CHECK)));
    }

    @Test
    void valuesAreWordsOfAShell() {
        assertEquals(
                "Pass --check ';' or --check '' or --check 'it'\\''s $HOME' or --check=-1 or --check $'\\t\\u001b'.",
                Wording.of(Remedy.of(JobOption.CHECK, ";", "", "it's $HOME", -1, "\t\033")));
    }

    @Test
    void everyOptionOfALibraryIsOneOfTheCommandLine() throws Exception {
        var commands = Frame.parser(Main.class, List.of()).getSubcommands().values();
        List<Remedy.Option> options = new ArrayList<>();
        try (Stream<Path> modules = Files.list(Path.of(System.getProperty("tessera.root")))) {
            for (Path module : modules.filter(path -> !path.endsWith("bench")).toList()) {
                options.addAll(optionsIn(module.resolve("target/classes")));
            }
        }
        assertFalse(options.isEmpty());
        for (Remedy.Option option : options) {
            String flag = Wording.flag(option);
            assertTrue(
                    commands.stream()
                            .anyMatch(command ->
                                    command.getCommandSpec().optionsMap().containsKey(flag)
                                            || command.getCommandSpec()
                                                    .negatedOptionsMap()
                                                    .containsKey(flag)),
                    option.getClass().getName() + " names " + flag);
        }
    }

    private static List<Remedy.Option> optionsIn(Path classes) throws IOException, ClassNotFoundException {
        List<Remedy.Option> options = new ArrayList<>();
        try (Stream<Path> files = Files.isDirectory(classes) ? Files.walk(classes) : Stream.empty()) {
            for (Path file : files.filter(path -> path.toString().matches(".*/[^-/]*\\.class"))
                    .toList()) {
                if (Files.readString(file, ISO_8859_1).contains("Remedy$Option")) {
                    String name = classes.relativize(file).toString().replace(".class", "");
                    Class<?> type = Class.forName(name.replace('/', '.'));
                    if (type.isEnum() && Remedy.Option.class.isAssignableFrom(type)) {
                        options.addAll(
                                List.of(type.asSubclass(Remedy.Option.class).getEnumConstants()));
                    }
                }
            }
        }
        return options;
    }
}
