package tessera.launch.command;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tessera.comm.TesseraException;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.Ranks;
import tessera.launch.frame.Subcommand;
import tessera.launch.shell.Shell;
import tessera.launch.start.StandardStreams;

/** {@code tessera shell}: a Java prompt at which every line runs on all ranks. */
@Command(
        name = "shell",
        description = "Type Java at a prompt, and run each line on all ranks.",
        footer = "%nA script goes on after a mistake, and then ends with status 1.%n%nExample:%n  tessera shell -n 4")
public final class ShellCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "SCRIPT", description = "Lines to run in place of standard input.")
    private @Nullable Path script;

    @Option(names = "--prompt", description = "Show a prompt although the input is no terminal, as under mpirun.")
    private boolean prompt;

    @Override
    protected boolean isInteractive() {
        return script == null;
    }

    @Override
    protected boolean runsUsersCode() {
        return true;
    }

    @Override
    protected void prepare() {
        if (script != null && (!Files.isReadable(script) || Files.isDirectory(script))) {
            throw new TesseraException("Cannot read the script " + script + ".");
        }
    }

    @Override
    protected ExitStatus execute(Ranks ranks) {
        var shell = new Shell(script, prompt || (isInteractive() && StandardStreams.isTyped()));
        if (ranks.areEmbedded()) {
            return status(shell.runOn(ranks.session()));
        }
        return ranks.run(world -> status(shell.runOn(world)));
    }

    private static ExitStatus status(boolean flawless) {
        return flawless ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
