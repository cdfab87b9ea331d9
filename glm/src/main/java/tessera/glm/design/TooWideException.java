package tessera.glm.design;

import tessera.comm.Remedy;
import tessera.comm.TesseraException;

/** The p x p matrices of a design do not fit the memory of the ranks that were to fit it. */
public final class TooWideException extends TesseraException {
    public TooWideException(String problem) {
        super(problem);
    }

    TooWideException(String problem, Remedy[] remedies) {
        super(problem, remedies);
    }
}
