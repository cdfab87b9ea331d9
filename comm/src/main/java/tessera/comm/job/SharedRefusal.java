package tessera.comm.job;

import tessera.comm.TesseraException;

/** A reason not to join a job that every task finds alike, so that only the first need show it. */
public final class SharedRefusal extends TesseraException {
    public SharedRefusal(String message) {
        super(message);
    }
}
