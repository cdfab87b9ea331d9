package tessera.launch.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;
import tessera.comm.TesseraException;
import tessera.comm.job.StandardOutput;
import tessera.launch.start.JobRequest;
import tessera.launch.start.Via;

/** Takes a command line from its words to its exit status. */
public final class Frame {
    private final Object main;
    private final Runner runner;

    /** Makes a frame for one command line of {@code main}, the annotated command that lists the {@link Subcommand}s. */
    public Frame(Object main, Runner runner) {
        this.main = main;
        this.runner = runner;
    }

    /** A parser for these words. It knows only the command that they name, or all commands if they name none and ask for more than the version. */
    public static CommandLine parser(Object main, List<String> words) {
        var parser = new CommandLine(main);
        Subcommands listed = parser.getCommand().getClass().getAnnotation(Subcommands.class);
        List<Class<?>> all = listed == null ? List.of() : List.of(listed.value());
        List<Class<?>> named = all.stream()
                .filter(type -> Subcommand.class.isAssignableFrom(type)
                        && words.indexOf(type.getAnnotation(Command.class).name()) == 0)
                .toList();
        (named.isEmpty() && !words.equals(List.of("--version")) ? all : named).forEach(parser::addSubcommand);
        parser.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .registerConverter(Path.class, Frame::path)
                .registerConverter(int.class, Frame::wholeNumber)
                .registerConverter(Integer.class, Frame::wholeNumber)
                .registerConverter(Double.class, Frame::number)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8));
        for (CommandLine command : parser.getSubcommands().values()) {
            if (command.getCommand() instanceof Subcommand subcommand) {
                command.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, Usage::listOptions);
                subcommand.configure(command);
            }
        }
        return parser;
    }

    /** Runs the command and returns its exit status, unless its ranks end the process with one first. */
    public int execute(String[] arguments) {
        var ranks = new Ranks(runner, arguments);
        return StandardOutput.exitStatus(execute(ranks), ranks.launch);
    }

    /** Shows what nothing has caught, unless it only says that standard output has failed. */
    public static ExitStatus crash(Throwable uncaught) {
        if (!StandardOutput.isFailure(uncaught)) {
            uncaught.printStackTrace(System.err);
        }
        return ExitStatus.FAILED;
    }

    private int execute(Ranks ranks) {
        CommandLine parser = parser(main, ranks.launch.programArguments());
        try {
            ParseResult parsed =
                    parser.parseArgs(ranks.launch.programArguments().toArray(String[]::new));
            if (ranks.launch.rank() != 0) {
                parser.setOut(new PrintWriter(Writer.nullWriter()));
            }
            if (CommandLine.printHelpIfRequested(parsed)) {
                return ranks.dismiss().code();
            }
            if (!parsed.hasSubcommand()) {
                return ranks.refuse(parser.getUsageMessage().stripTrailing()).code();
            }
            return execute(parsed.subcommand().commandSpec().commandLine(), ranks);
        } catch (ParameterException e) {
            return ranks.refuse(Usage.explain(e)).code();
        } catch (TesseraException e) {
            System.err.println(Wording.of(e));
            return ExitStatus.FAILED.code();
        } catch (RuntimeException | Error e) {
            // MPJ Express's starter would answer an exception from main with status 0.
            return crash(e).code();
        }
    }

    /** An empty word is most often a variable that was not set, and Java would take it for the working folder. */
    private static Path path(String word) {
        if (word.isEmpty()) {
            throw new TypeConversionException("an empty word names no file");
        }
        return Path.of(word);
    }

    private static int wholeNumber(String word) {
        try {
            return Integer.parseInt(word);
        } catch (NumberFormatException _) {
            throw new TypeConversionException("'" + word + "' is not a whole number");
        }
    }

    private static double number(String word) {
        try {
            return Double.parseDouble(word);
        } catch (NumberFormatException _) {
            throw new TypeConversionException("'" + word + "' is not a number");
        }
    }

    private static List<Path> filesBesideTheTrace(CommandLine chosen) {
        return chosen.getParseResult().matchedArgs().stream()
                .filter(argument -> argument.type() == Path.class
                        && !argument.equals(chosen.getCommandSpec().findOption("--trace")))
                .map(argument -> argument.<Path>getValue())
                .toList();
    }

    private static int execute(CommandLine chosen, Ranks ranks) {
        Subcommand command = chosen.getCommand();
        CommonOptions common = command.common;
        ranks.configureFor(command);
        try {
            common.validate(ranks.launch.kind());
            if (common.trace != null) {
                DistinctFiles.require(filesBesideTheTrace(chosen), List.of(common.trace));
            }
            if (ranks.areEmbedded() && common.via != null && common.via != Via.EMBEDDED) {
                List<String> words = ranks.launch.programArguments();
                return common.via.start(
                        new JobRequest(words, common.askedRanks(), common.hosts, command.isInteractive()));
            }
            command.prepare();
        } catch (UsageException e) {
            throw new ParameterException(chosen, Wording.of(e), e);
        } catch (TesseraException e) {
            return ranks.fail(e).code();
        }
        if (command.runsUsersCode()) {
            StandardOutput.throwOnFailure();
        }
        return command.execute(ranks).code();
    }
}
