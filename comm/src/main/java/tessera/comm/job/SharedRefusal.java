package tessera.comm.job;

/** A reason not to join a job that every task finds alike, so that only the first need show it. */
public final class SharedRefusal extends JobError {
    public SharedRefusal(String message) {
        super(message);
    }
}
