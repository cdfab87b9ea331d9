package tessera.launch.command;

import java.util.List;
import tessera.comm.Communicator;
import tessera.comm.farm.Failure;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.Terminal;
import tessera.launch.frame.Wording;

/** How a command over groups ends. */
final class GroupFailures {
    private GroupFailures() {}

    /** Lists any failures on standard error, after the other groups' results. */
    static ExitStatus report(Communicator world, Terminal terminal, List<Failure> failures, long groups) {
        terminal.out().flush();
        List<Failure> worded =
                failures.stream().map(failure -> failure.worded(Wording::of)).toList();
        Failure.report(world, worded, groups, "groups");
        return failures.isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
