package tessera.comm.transport;

import java.util.function.BooleanSupplier;
import tessera.comm.Slice;
import tessera.comm.job.JobAborted;
import tessera.comm.message.Envelope;

/** One rank's way to the others. All communication is built on these few calls. */
public interface Transport {
    /** As in "embedded" or "Open MPI 4.1.4". */
    String name();

    int rank();

    int size();

    /** Starts a send and returns at once. The data must stay unchanged until the transfer is done. */
    Transfer send(Envelope envelope, Slice data);

    /** Starts a receive and returns at once. */
    void post(Receive receive);

    /** Moves messages along without waiting. */
    void poll();

    /** Moves messages along until {@code done} holds, or throws {@link JobAborted}. */
    void await(BooleanSupplier done, Wait cause);
}
