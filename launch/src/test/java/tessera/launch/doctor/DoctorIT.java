package tessera.launch.doctor;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Cli;
import tessera.launch.Command;

/** The causes that {@code doctor} can see only in a process of its own. */
@EnabledOnOs(OS.LINUX)
class DoctorIT {
    private static Command inSlurmStep() {
        return Command.of(Cli.TESSERA, "doctor", "-n", 1)
                .env("SLURM_STEP_NUM_TASKS", 4)
                .env("SLURM_PROCID", 0);
    }

    @Test
    void inTheShellOfSrunItRunsAlone() {
        String report = inSlurmStep().env("SLURM_PTY_PORT", 4000).run().succeeded();
        assertTrue(report.contains("srun --pty: Tessera runs alone"), report);
    }

    @Test
    void itGivesTheReasonForWhichAJobWouldBeRefused() {
        inSlurmStep().run().failed(1, "4 tasks with no way to reach each other", "--mpi=pmix");
        Command.of(Cli.TESSERA, "doctor")
                .env("FLUX_TASK_RANK", 0)
                .env("FLUX_JOB_SIZE", 2)
                .env("TESSERA_MPI_LIBRARY", "/nowhere/libmpi.so")
                .run()
                .failed(1, "no MPI library could be loaded", "/nowhere/libmpi.so");
    }

    @Test
    void aScratchFolderThatForbidsExecutionIsNamed(@TempDir Path scratch) {
        Command.require("unshare");
        String report = Command.of("unshare", "--map-root-user", "--mount", "sh", "-c")
                .with("mount -t tmpfs -o noexec tmpfs \"$TMPDIR\" && ./tessera doctor -n 1")
                .env("TMPDIR", scratch)
                .run()
                .succeeded();
        assertTrue(report.split("To fix:", -1)[1].contains(scratch + " must be writable and allow execution"), report);
    }
}
