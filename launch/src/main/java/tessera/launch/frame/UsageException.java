package tessera.launch.frame;

import tessera.comm.TesseraException;

/** A command line that makes no sense, whatever the files hold. It ends the command with status 2. */
public final class UsageException extends TesseraException {
    public UsageException(String message) {
        super(message);
    }

    /** For an option's value that a library has refused. */
    public UsageException(TesseraException refusal) {
        super(Wording.of(refusal), refusal);
    }
}
