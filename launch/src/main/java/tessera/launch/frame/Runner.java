package tessera.launch.frame;

import tessera.comm.Spmd;

/** Runs a command's body on ranks. Tests put in one that does not end the process. */
@FunctionalInterface
public interface Runner {
    /** Runs on the ranks that this process was started with, and ends the process unless all of them are done. */
    Runner SPMD = (arguments, body) -> {
        Spmd.run(arguments, (world, _) -> world.setExitStatus(body.run(world).code()));
        return ExitStatus.DONE;
    };

    /** Returns the highest status of any rank. */
    ExitStatus run(String[] arguments, Spmd.Task<ExitStatus> body);
}
