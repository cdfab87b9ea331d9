package tessera.glm.fit;

import tessera.comm.TesseraException;

/** A model for which no valid coefficients were found to start from. Thrown on every rank. */
final class NoStartException extends TesseraException {
    NoStartException(String message) {
        super(message);
    }
}
