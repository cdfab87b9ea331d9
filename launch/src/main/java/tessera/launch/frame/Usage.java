package tessera.launch.frame;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** How a command's usage is put to people: in its help, and in the answer to a command line that is wrong. */
public final class Usage {
    private Usage() {}

    /** A command's options by {@link Heading}. Its own come first, under the empty one. */
    public static Map<String, List<OptionSpec>> sections(CommandSpec command) {
        List<OptionSpec> own = new ArrayList<>(command.options());
        Map<String, List<OptionSpec>> sections = new LinkedHashMap<>(Map.of("", own));
        // picocli lists the superclass's mixin, with the common options, first.
        for (CommandSpec mixin : List.copyOf(command.mixins().values()).reversed()) {
            Heading heading = mixin.userObject().getClass().getAnnotation(Heading.class);
            if (heading != null) {
                own.removeAll(mixin.options());
                sections.put(heading.value(), mixin.options());
            }
        }
        return sections;
    }

    /** The values that an argument takes, if its label lists them, as in {@code text|json}. */
    public static List<String> choices(ArgSpec argument) {
        return argument.paramLabel().contains("|")
                ? List.of(argument.paramLabel().split("\\|"))
                : List.of();
    }

    static String listOptions(Help help) {
        var text = new StringBuilder();
        sections(help.commandSpec())
                .forEach((heading, options) -> text.append(heading.isEmpty() ? "" : "\n" + heading + ":\n")
                        .append(help.optionListExcludingGroups(options)));
        return text.toString();
    }

    static String explain(ParameterException e) {
        String cause = cause(e);
        // A cause of several lines ends with a caret under the place.
        return cause + (cause.contains("\n") ? "\n" : " ") + "See '"
                + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.";
    }

    private static String cause(ParameterException e) {
        if (e instanceof UnmatchedArgumentException unmatched) {
            return unknownWord(unmatched);
        }
        if (e instanceof MissingParameterException incomplete) {
            // picocli stops at the first parameter that is missing.
            List<ArgSpec> wanted = incomplete.getMissing().stream().allMatch(ArgSpec::isOption)
                    ? incomplete.getMissing()
                    : e.getCommandLine().getCommandSpec().requiredArgs();
            return wanted.stream().map(Usage::synopsis).collect(joining(" and ", "Give ", "."));
        }
        if (e.getArgSpec() instanceof OptionSpec option
                && e.getValue() != null
                && !choices(option).isEmpty()) {
            return option.longestName() + " takes one of " + String.join(", ", choices(option)) + ", not '"
                    + e.getValue() + "'.";
        }
        if (e instanceof OverwrittenOptionException twice && twice.getOverwritten() instanceof OptionSpec option) {
            return "Give " + option.longestName() + " only once.";
        }
        if (e.getArgSpec() != null && e.getCause() instanceof TypeConversionException refusal) {
            String name = e.getArgSpec() instanceof OptionSpec option
                    ? option.longestName()
                    : e.getArgSpec().paramLabel();
            return "Invalid value for " + name + ": " + refusal.getMessage() + ".";
        }
        String message = String.valueOf(e.getMessage());
        return message.endsWith(".") || message.contains("\n") ? message : message + ".";
    }

    private static String synopsis(ArgSpec argument) {
        return (argument instanceof OptionSpec option ? option.longestName() + " " : "") + argument.paramLabel();
    }

    private static String unknownWord(UnmatchedArgumentException e) {
        CommandLine command = e.getCommandLine();
        String word = e.getUnmatched().getFirst();
        if (command.getParent() == null && e.isUnknownOption()) {
            return "Unknown option: '" + word + "'. A command's options go after its name.";
        }
        if (command.getParent() == null) {
            return "There is no command '" + word + "'." + guess(meantCommands(word, e));
        }
        if (isInsideAnotherCommand(command.getCommandSpec())) {
            return "Unknown option: '" + word + "'. Put -- before a command that has options of its own.";
        }
        return e.isUnknownOption()
                ? "Unknown option: '" + word + "'." + guess(e.getSuggestions())
                : "'" + word + "' is one argument too many. Quote a formula, a glob or a name that has spaces.";
    }

    /** Whether the words of a program to run have begun, as they do after the data of {@code apply}. */
    private static boolean isInsideAnotherCommand(CommandSpec command) {
        return command.positionalParameters().stream()
                .anyMatch(words ->
                        words.isMultiValue() && !words.originalStringValues().isEmpty());
    }

    private static List<String> meantCommands(String word, UnmatchedArgumentException e) {
        if (word.endsWith(".java") || word.endsWith(".jar")) {
            return List.of("run " + word);
        }
        return switch (word) {
            case "version" -> List.of("--version");
            case "fit", "lm" -> List.of("glm");
            default -> e.getSuggestions();
        };
    }

    private static String guess(List<String> near) {
        return near.isEmpty() ? "" : " Did you mean " + String.join(" or ", near) + "?";
    }
}
