package tessera.comm.transport;

import tessera.comm.message.Envelope;

/** One end of a message on its way. */
public interface Transfer {
    Envelope envelope();

    /** Moves what can be moved without waiting, and tells whether this end is done with its data. */
    boolean advance();
}
