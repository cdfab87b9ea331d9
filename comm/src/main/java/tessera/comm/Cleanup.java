package tessera.comm;

/** An action registered with {@link Communicator#onFailure}. */
public interface Cleanup extends AutoCloseable {
    /** Withdraws the action without running it. */
    @Override
    void close();
}
