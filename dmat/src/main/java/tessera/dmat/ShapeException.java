package tessera.dmat;

import tessera.comm.TesseraException;

/** The shapes of the operands do not fit the operation. Thrown on all ranks. */
public final class ShapeException extends TesseraException {
    public ShapeException(String message) {
        super(message);
    }
}
