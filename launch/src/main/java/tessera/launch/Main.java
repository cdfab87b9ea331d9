package tessera.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import tessera.comm.job.Launch;
import tessera.comm.job.StandardOutput;
import tessera.launch.command.ApplyCommand;
import tessera.launch.command.ConvertCommand;
import tessera.launch.command.DescribeCommand;
import tessera.launch.command.DoctorCommand;
import tessera.launch.command.EachCommand;
import tessera.launch.command.EvaluateCommand;
import tessera.launch.command.ForecastCommand;
import tessera.launch.command.GlmCommand;
import tessera.launch.command.KMeansCommand;
import tessera.launch.command.PcaCommand;
import tessera.launch.command.PredictCommand;
import tessera.launch.command.RunCommand;
import tessera.launch.command.ShellCommand;
import tessera.launch.command.SolveCommand;
import tessera.launch.frame.Frame;
import tessera.launch.frame.Runner;
import tessera.launch.frame.Subcommands;

/** The {@code tessera} command. */
@Command(
        name = "tessera",
        description = "Distributed dense linear algebra and regression.",
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        descriptionHeading = "%n",
        parameterListHeading = "%n",
        abbreviateSynopsis = true,
        sortOptions = false,
        usageHelpWidth = 100,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:done", "1:failed", "2:wrong usage", "3:a fit found no trustworthy estimate"})
@Subcommands({
    DescribeCommand.class,
    GlmCommand.class,
    PredictCommand.class,
    EvaluateCommand.class,
    ForecastCommand.class,
    PcaCommand.class,
    KMeansCommand.class,
    SolveCommand.class,
    ConvertCommand.class,
    ApplyCommand.class,
    EachCommand.class,
    RunCommand.class,
    ShellCommand.class,
    DoctorCommand.class,
    HelpCommand.class,
})
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    Main() {}

    public static void main(String[] args) throws IOException {
        String training = System.getProperty(TrainingRun.FOLDER);
        int status = training == null
                ? new Frame(new Main(), Runner.SPMD).execute(args)
                : TrainingRun.run(Path.of(training));
        // Success just returns: a program's own threads may still be at work, or other ranks in this process.
        if (status != 0) {
            System.exit(status);
        }
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> failIfOutputIsLost(Launch.detect(args))));
        } catch (IllegalStateException _) {
            // One of them is ending the process already.
        }
    }

    /** For what those threads print. */
    private static void failIfOutputIsLost(Launch launch) {
        int status = StandardOutput.exitStatus(0, launch);
        if (status != 0) {
            Runtime.getRuntime().halt(status);
        }
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"tessera " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
