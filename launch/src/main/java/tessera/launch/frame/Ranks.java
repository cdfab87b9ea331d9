package tessera.launch.frame;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tessera.comm.Remedy;
import tessera.comm.Session;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.comm.job.Launch;
import tessera.comm.job.Settings;

/** The ranks that a command may start, once. */
public final class Ranks {
    final Launch launch;

    private final Runner runner;
    private final String[] arguments;
    private Supplier<Settings> settings = () -> new CommonOptions().settings(Wording::of);

    Ranks(Runner runner, String[] arguments) {
        this.runner = runner;
        this.arguments = arguments;
        launch = Launch.detect(arguments);
    }

    /** Takes the settings from a command's options, once those are known. */
    void configureFor(Subcommand command) {
        settings = () -> command.common.settings(command.runsUsersCode() ? Remedy::inJava : Wording::of);
    }

    /** Runs {@code body} on every rank, as {@link Spmd#run} does. The highest status is the command's. */
    public ExitStatus run(Spmd.Task<ExitStatus> body) {
        return settings.get().applyTo(() -> runner.run(arguments, body));
    }

    /** Embedded ranks that run one task after another. */
    public Session session() {
        Settings chosen = settings.get();
        return chosen.applyTo(() -> Session.owningProcess(chosen.rankCount()));
    }

    /**
     * Leaves the ranks to another main method, which will call {@link Spmd#run}. It gets the settings as system properties,
     * and the arguments returned here: the launcher's, then {@code own}.
     */
    public String[] leaveToProgram(List<String> own) {
        settings.get().export();
        int added = arguments.length - launch.programArguments().size();
        return Stream.concat(Stream.of(arguments).limit(added), own.stream()).toArray(String[]::new);
    }

    /** Whether they are this process's threads, rather than processes that a launcher started. */
    public boolean areEmbedded() {
        return launch.kind() == Launch.Kind.EMBEDDED;
    }

    /**
     * Shows once what all of a job's processes find wrong with their command line. They join the job for it, since a
     * launcher that saw one of them end would kill rank 0 before it had spoken.
     */
    ExitStatus refuse(String message) {
        if (areEmbedded()) {
            System.err.println(message);
            return ExitStatus.WRONG_USAGE;
        }
        return run(world -> {
            if (world.rank() == 0) {
                System.err.println(message);
            }
            return ExitStatus.WRONG_USAGE;
        });
    }

    /** Ends a job that has nothing to run. On several hosts, mpjrun waits for ever for ranks that have not joined. */
    ExitStatus dismiss() {
        return launch.kind() == Launch.Kind.MPJ ? run(_ -> ExitStatus.DONE) : ExitStatus.DONE;
    }

    /** Shows once a failure that any number of a job's processes met before they started their ranks. */
    ExitStatus fail(TesseraException failure) {
        if (areEmbedded()) {
            throw failure;
        }
        return run(_ -> {
            throw failure;
        });
    }
}
