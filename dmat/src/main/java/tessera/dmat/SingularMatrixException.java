package tessera.dmat;

import tessera.comm.Remedy;
import tessera.comm.TesseraException;

/** A system has no unique solution, or none that doubles can tell from many others. Thrown on all ranks. */
public final class SingularMatrixException extends TesseraException {
    public SingularMatrixException(String message) {
        super(message);
    }

    private SingularMatrixException(String problem, Remedy remedy) {
        super(problem, remedy);
    }

    /** The refusal of a system, for a cause such as "The 3 x 3 matrix is exactly singular". */
    static SingularMatrixException notUnique(String cause) {
        return new SingularMatrixException(
                cause + ", so the system has no unique solution.",
                Remedy.of(SolveOption.MINIMUM_NORM).when("For the shortest one"));
    }
}
