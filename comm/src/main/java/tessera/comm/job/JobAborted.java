package tessera.comm.job;

/** Unwinds a rank after the job has failed. It is an error, so that a program's own handlers let it pass. */
public final class JobAborted extends Error {
    public JobAborted() {
        super("The job has failed.", null, false, false);
    }
}
