package tessera.comm.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tessera.comm.job.Launch.Kind.EMBEDDED;
import static tessera.comm.job.Launch.Kind.MPI;
import static tessera.comm.job.Launch.Kind.MPJ;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LaunchTest {
    private static final List<String> ARGS = List.of("glm", "data.csv", "niodev");

    private static void assertDetects(Launch.Kind kind, int rank, Map<String, String> environment) {
        assertEquals(new Launch(kind, rank, ARGS), Launch.detect(ARGS, environment));
    }

    @Test
    void knowsTheMpiLaunchers() {
        assertDetects(EMBEDDED, 0, Map.of());
        assertDetects(MPI, 3, Map.of("OMPI_COMM_WORLD_RANK", "3", "OMPI_COMM_WORLD_SIZE", "4"));
        assertDetects(MPI, 1, Map.of("PMI_RANK", "1", "PMI_SIZE", "2"));
        assertDetects(MPI, 2, Map.of("PMIX_RANK", "2"));
    }

    @Test
    void tellsSlurmsTasksFromItsScripts() {
        assertDetects(EMBEDDED, 0, Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "8"));
        assertDetects(EMBEDDED, 0, Map.of("SLURM_PROCID", "0", "SLURM_STEP_NUM_TASKS", "1", "PMIX_RANK", "0"));
        assertDetects(MPI, 5, Map.of("SLURM_PROCID", "5", "SLURM_STEP_NUM_TASKS", "8"));
        assertDetects(
                MPI,
                7,
                Map.of("SLURM_PROCID", "0", "SLURM_STEP_NUM_TASKS", "1", "MPI_LOCALNRANKS", "8", "PMI_RANK", "7"));
    }

    @Test
    void dropsTheArgumentsThatMpjAdds() {
        assertEquals(new Launch(MPJ, 2, List.of("x")), Launch.detect(List.of("2", "4", "smpdev", "x"), Map.of()));
        assertEquals(
                new Launch(MPJ, 3, List.of("x")),
                Launch.detect(List.of("1", "2", "hybdev", "4", "2", "1", "conf", "niodev", "x"), Map.of()));
    }
}
