package tessera.dmat;

import tessera.comm.TesseraException;

/** A system has no unique solution, or none that doubles can tell from many others. Thrown on all ranks. */
public final class SingularMatrixException extends TesseraException {
    public SingularMatrixException(String message) {
        super(message);
    }
}
