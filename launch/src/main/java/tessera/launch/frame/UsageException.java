package tessera.launch.frame;

import tessera.comm.TesseraException;

/** A command line that makes no sense, whatever the files hold. It ends the command with status 2. */
public final class UsageException extends TesseraException {
    public UsageException(String message) {
        super(message);
    }
}
