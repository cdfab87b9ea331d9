package tessera.comm.transport;

import tessera.comm.message.Envelope;

/**
 * Why a rank waits, for the search for deadlocks.
 *
 * @param relaying whether it also has a broadcast to pass on, so that a third rank's message may make it send
 */
public record Wait(Envelope message, boolean relaying) {
    /** The one rank that can make {@code rank} act again, or {@link Envelope#ANY_SOURCE}. */
    public int releaser(int rank) {
        return relaying ? Envelope.ANY_SOURCE : message.peerOf(rank);
    }
}
