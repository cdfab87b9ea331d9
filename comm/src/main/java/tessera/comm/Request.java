package tessera.comm;

/**
 * An operation under way. Its slice must be left alone (a sender may read it) until {@link #await} returns or {@link
 * #test} returns true, and one of them must happen before the program ends.
 */
public interface Request {
    /** Tells, without waiting for other ranks, whether the operation is complete. */
    boolean test();

    /** Waits until the operation is complete. Returns at once if it already is. */
    void await();
}
