package tessera.launch.start;

import java.io.IOException;
import tessera.comm.TesseraException;

/** How the ranks of a command are started. */
public enum Via {
    EMBEDDED,
    MPJ,
    MPI;

    /** Runs the job's command line again as ranks in other processes, and returns the job's exit status. */
    public int start(JobRequest job) {
        try {
            return switch (this) {
                case EMBEDDED -> throw new IllegalStateException("Embedded ranks need no other process");
                case MPI -> Mpirun.run(job);
                case MPJ -> job.hosts() == null ? MpjMulticore.run(job) : MpjCluster.run(job, job.hosts());
            };
        } catch (IOException | InterruptedException e) {
            throw new TesseraException("Cannot start the ranks: " + e.getMessage(), e);
        }
    }
}
