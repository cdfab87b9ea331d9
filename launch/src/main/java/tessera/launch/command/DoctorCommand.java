package tessera.launch.command;

import picocli.CommandLine.Command;
import tessera.comm.Communicator;
import tessera.launch.doctor.Diagnosis;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;

/** {@code tessera doctor}: what a job would run on, how fast that is, and what to fix. */
@Command(
        name = "doctor",
        description = "Show what Tessera runs on, measure its speed, and say what to fix.",
        footer = "%nStart it as you would start a job, such as: srun tessera doctor")
public final class DoctorCommand extends RankCommand {
    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) {
        Diagnosis diagnosis;
        try (var _ = terminal.progress("measuring")) {
            diagnosis = Diagnosis.of(world);
        }
        terminal.out().print(diagnosis.report());
        return ExitStatus.DONE;
    }
}
