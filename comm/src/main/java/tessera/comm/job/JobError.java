package tessera.comm.job;

import org.jspecify.annotations.Nullable;

/**
 * A reason why a job cannot start or go on, whose message tells the user all there is to know. Where it leaves the job,
 * it becomes a {@code TesseraException}.
 */
public class JobError extends RuntimeException {
    public JobError(String message) {
        super(message);
    }

    public JobError(@Nullable String message, Throwable cause) {
        super(message, cause);
    }
}
