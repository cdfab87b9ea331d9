package tessera.comm.message;

import org.jspecify.annotations.Nullable;

/**
 * The address of a message. Messages with the same context, source, destination and tag arrive in the order sent.
 *
 * @param context tells one communicator's messages from another's
 * @param source a rank of the world; a receive may have {@link #ANY_SOURCE}
 * @param destination a rank of the world
 * @param tag the caller's own, or negative in a collective
 * @param call the collective that the message is part of
 */
public record Envelope(
        long context,
        int source,
        int destination,
        int tag,
        @Nullable Call call) {
    public static final int ANY_SOURCE = -1;

    /** Whether a receive with this envelope takes {@code message}. */
    public boolean takes(Envelope message) {
        return context == message.context && tag == message.tag && (source == message.source || source == ANY_SOURCE);
    }

    /** The other end of a message that {@code rank} sends or receives. */
    public int peerOf(int rank) {
        return rank == destination ? source : destination;
    }

    /** What {@code rank} is doing while it waits for this message. */
    public String describeWait(int rank) {
        int peer = peerOf(rank);
        String other = peer == ANY_SOURCE ? "any rank" : "rank " + peer;
        if (call != null) {
            return "waits for " + other + " in " + call;
        }
        return (rank == destination ? "waits to receive from " : "waits to send to ") + other + " with tag " + tag;
    }

    /** The error for a message that its destination ended without receiving. */
    public String neverReceived() {
        return call == null
                ? "Rank %d ended without receiving the message that rank %d sent it with tag %d."
                        .formatted(destination, source, tag)
                : "Ranks disagree: rank %d called %s, but rank %d ended without a matching call."
                        .formatted(source, call, destination);
    }
}
