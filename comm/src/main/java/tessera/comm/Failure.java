package tessera.comm;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/**
 * Why a job ended badly.
 *
 * @param rank where it happened, or {@link #WHOLE_JOB} if no one rank is to blame
 */
record Failure(int rank, Throwable cause) {
    static final int WHOLE_JOB = -1;

    /** The text for standard error. */
    String report() {
        String place = rank == WHOLE_JOB ? "" : "Rank " + rank + " failed: ";
        if (Settings.brief() && cause instanceof TesseraException) {
            return place + cause.getMessage();
        }
        if (Settings.brief() && cause instanceof OutOfMemoryError) {
            return place + "out of memory (" + cause.getMessage() + "). Raise --memory, or use more nodes.";
        }
        var trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        return place + trace.toString().stripTrailing();
    }

    /** The cause itself, unless it is a checked exception. */
    RuntimeException unchecked() {
        return switch (cause) {
            case Error error -> throw error;
            case RuntimeException unchecked -> unchecked;
            case IOException io -> new UncheckedIOException(io);
            default -> new IllegalStateException(cause);
        };
    }
}
