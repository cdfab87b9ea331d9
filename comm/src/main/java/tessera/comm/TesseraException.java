package tessera.comm;

import org.jspecify.annotations.Nullable;

/**
 * A failure that is the user's to mend: bad data, mismatched shapes, a singular system. Its message is a sentence or two
 * that names the cause, the place and the way out. A collective operation throws it on every rank, so a program can
 * catch it and go on.
 */
public class TesseraException extends RuntimeException {
    public TesseraException(String message) {
        super(message);
    }

    public TesseraException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
