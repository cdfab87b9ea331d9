package tessera.launch.frame;

import java.util.List;
import tessera.comm.Spmd;

/** The ranks that a command may start, once. */
public final class Ranks {
    private final Runner runner;
    private final String[] arguments;

    Ranks(Runner runner, String[] arguments) {
        this.runner = runner;
        this.arguments = arguments;
    }

    /** Runs {@code body} on every rank, as {@link Spmd#run} does. The highest status is the command's. */
    public ExitStatus run(Spmd.Task<ExitStatus> body) {
        return runner.run(arguments, body);
    }

    /** The arguments for another main method that will call {@link Spmd#run}: the launcher's, then {@code own}. */
    public String[] argumentsFor(List<String> own) {
        return own.toArray(String[]::new);
    }
}
