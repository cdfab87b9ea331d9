package tessera.launch.command;

import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.Frame;
import tessera.launch.frame.Ranks;
import tessera.launch.frame.Subcommand;
import tessera.launch.frame.UsageException;
import tessera.launch.program.UserProgram;

/** {@code tessera run}: a user's own program. It starts the ranks itself, by calling {@code Spmd.run}. */
@Command(
        name = "run",
        description = "Run your own program, from a .java source file or a .jar.",
        footer = "%nThe options above are Tessera's wherever they stand. Everything after -- is the program's."
                + "%n%nExample:%n  tessera run -n 4 examples/LogisticRegression.java 100000")
public final class RunCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "PROGRAM", description = "A program whose main method calls Spmd.run.")
    private Path file = Path.of("");

    @Parameters(
            index = "1..*",
            paramLabel = "ARG",
            parameterConsumer = Verbatim.class,
            description = "The program's arguments.")
    private List<String> arguments = new ArrayList<>();

    private @Nullable UserProgram program;

    @Override
    protected void configure(CommandLine parser) {
        // Without clustering, a program's -name is not taken for -n ame.
        parser.setUnmatchedOptionsArePositionalParams(true).setPosixClusteredShortOptionsAllowed(false);
    }

    @Override
    protected boolean runsUsersCode() {
        return true;
    }

    @Override
    protected void prepare() {
        if (file.toString().startsWith("-")) {
            throw new UsageException("Unknown option: '" + file + "'. A program's own options go after its name.");
        }
        program = UserProgram.load(file);
    }

    @Override
    protected ExitStatus execute(Ranks ranks) {
        try {
            Objects.requireNonNull(program).run(ranks.leaveToProgram(arguments));
            return ExitStatus.DONE;
        } catch (InvocationTargetException e) {
            return Frame.crash(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** Takes a word as it is, even one that starts like -n or -h. */
    static final class Verbatim implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> words, ArgSpec arguments, CommandSpec command) {
            arguments.<List<String>>getValue().add(words.pop());
        }
    }
}
