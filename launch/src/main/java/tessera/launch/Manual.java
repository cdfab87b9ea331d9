package tessera.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import tessera.launch.frame.Frame;
import tessera.launch.frame.Usage;

/** Writes the man pages and the shell completion of the archive from the commands' own help. The build runs it. */
final class Manual {
    private final StringBuilder page = new StringBuilder();

    private Manual() {}

    /** Takes the archive's {@code share} folder. */
    public static void main(String[] args) throws IOException {
        var tessera = Frame.parser(new Main(), List.of());
        Path pages = Files.createDirectories(Path.of(args[0], "man", "man1"));
        List<CommandLine> commands = new ArrayList<>(tessera.getSubcommands().values());
        commands.add(tessera);
        for (CommandLine command : commands) {
            String name = command.getCommandSpec().qualifiedName("-");
            Files.writeString(pages.resolve(name + ".1"), new Manual().describe(command, name));
        }

        commands.forEach(command -> offerChoices(command.getCommandSpec()));
        Path completions = Files.createDirectories(Path.of(args[0], "bash-completion", "completions"));
        Files.writeString(completions.resolve("tessera"), AutoComplete.bash("tessera", tessera));
    }

    /** picocli would complete to the names of Java's constants, in capitals. */
    private static void offerChoices(CommandSpec command) {
        for (OptionSpec option : List.copyOf(command.options())) {
            if (!Usage.choices(option).isEmpty()) {
                command.remove(option);
                command.add(option.toBuilder()
                        .completionCandidates(Usage.choices(option))
                        .build());
            }
        }
    }

    private static String label(OptionSpec option) {
        return String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "");
    }

    private String describe(CommandLine command, String name) {
        CommandSpec spec = command.getCommandSpec();
        page.append(".TH " + name.toUpperCase(Locale.ROOT) + " 1 \"\" \"" + spec.version()[0] + "\"\n");
        section("NAME");
        page.append(name + " \\- " + escape(summary(spec)) + "\n");
        section("SYNOPSIS");
        text(command.getHelp().synopsis(0));
        section("DESCRIPTION");
        text(format(spec.usageMessage().description()));
        section("OPTIONS");
        spec.positionalParameters().forEach(parameter -> item(parameter.paramLabel(), parameter));
        Usage.sections(spec).forEach((heading, options) -> {
            page.append(heading.isEmpty() ? "" : ".SS " + heading + "\n");
            options.forEach(option -> item(label(option), option));
        });
        if (!spec.subcommands().isEmpty()) {
            section("COMMANDS");
            spec.subcommands().forEach((word, sub) -> item(name + "-" + word + "(1)", summary(sub.getCommandSpec())));
        }
        section("EXIT STATUS");
        spec.usageMessage().exitCodeList().forEach(this::item);
        if (spec.usageMessage().footer().length > 0) {
            section("NOTES");
            page.append(".nf\n");
            text(format(spec.usageMessage().footer()));
            page.append(".fi\n");
        }
        return page.toString();
    }

    private static String summary(CommandSpec spec) {
        String[] header = spec.usageMessage().header();
        return format(header.length > 0 ? header : spec.usageMessage().description())
                .lines()
                .findFirst()
                .orElse("");
    }

    /** Help texts are format strings. */
    private static String format(String[] lines) {
        return String.join("\n", lines).replace("%n", "\n").replace("%%", "%").strip();
    }

    private void section(String title) {
        page.append(".SH " + title + "\n");
    }

    private void item(String label, ArgSpec argument) {
        if (!argument.hidden()) {
            item(label, format(argument.description()));
        }
    }

    private void item(String label, String description) {
        page.append(".TP\n\\fB" + escape(label) + "\\fR\n");
        text(description);
    }

    /** The zero-width character keeps a line that starts with a dot from being read as a request. */
    private void text(String text) {
        text.lines().forEach(line -> page.append("\\&" + escape(line) + "\n"));
    }

    private static String escape(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("~", "\\(ti");
    }
}
