package tessera.launch.command;

import java.util.List;
import tessera.comm.Communicator;
import tessera.comm.farm.Failure;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.Terminal;

/** How a command over groups ends. */
final class GroupFailures {
    private GroupFailures() {}

    /** Lists any failures on standard error, after the other groups' results. */
    static ExitStatus report(Communicator world, Terminal terminal, List<Failure> failures, long groups) {
        terminal.out().flush();
        Failure.report(world, failures, groups, "groups");
        return failures.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
