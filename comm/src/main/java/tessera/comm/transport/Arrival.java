package tessera.comm.transport;

import tessera.comm.Slice;
import tessera.comm.message.Envelope;

/** A message that is known at its destination. Its data may still be with the sender. */
public interface Arrival {
    Envelope envelope();

    Slice.Type type();

    int length();

    /** Directs the data to a receive whose slice fits it. */
    void deliverTo(Receive receive);

    /** After {@link #deliverTo}: moves what can be moved without waiting, and tells whether all data is there. */
    boolean deliver();
}
