package tessera.comm;

/** A reason not to join a job that every task finds alike, so that only the first need show it. */
final class SharedRefusal extends TesseraException {
    SharedRefusal(String message) {
        super(message);
    }
}
