package tessera.dmat;

import tessera.comm.TesseraException;

/** A matrix has no Cholesky factor. Thrown on all ranks. */
public final class NotPositiveDefiniteException extends TesseraException {
    public NotPositiveDefiniteException(String message) {
        super(message);
    }
}
