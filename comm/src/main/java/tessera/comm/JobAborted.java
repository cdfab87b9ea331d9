package tessera.comm;

/** Unwinds a rank after the job has failed. It is an error, so that a program's own handlers let it pass. */
final class JobAborted extends Error {
    JobAborted() {
        super("The job has failed.", null, false, false);
    }
}
