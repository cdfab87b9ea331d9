package tessera.comm;

import tessera.comm.collective.Group;
import tessera.comm.message.ElementType;
import tessera.comm.message.Envelope;
import tessera.comm.transport.Receive;

/** A {@link Communicator}'s ranks, and the messages between two of them. */
abstract class Messaging {
    final LocalRank local;
    final Group group;

    Messaging(LocalRank local, Group group) {
        this.local = local;
        this.group = group;
    }

    /** This rank's number, from 0. */
    public int rank() {
        return group.rank;
    }

    /** The number of ranks. */
    public int size() {
        return group.size;
    }

    /** Sends, and returns when {@code data} may be changed. That can be as late as the matching receive. */
    public void send(Slice data, int to, int tag) {
        startSend(data, to, tag).await();
    }

    /** Receives a message of exactly the window's type and length, and returns its sender's rank. */
    public int receive(Slice into, int from, int tag) {
        return startReceive(into, from, tag).source();
    }

    /** Sends and receives at once, so that ranks in a pair or a ring do not wait for each other. */
    public void sendReceive(Slice data, int to, Slice into, int from, int tag) {
        Request send = startSend(data, to, tag);
        startReceive(into, from, tag).await();
        send.await();
    }

    /** Starts a send. Messages from one rank to another with one tag (0 or more) arrive in order. */
    public Request startSend(Slice data, int to, int tag) {
        Envelope envelope = group.to(checked(to), checkedTag(tag), null);
        return new TransferRequest(group.endpoint, group.endpoint.send(envelope, data.window));
    }

    /** Starts a receive, from a rank or from {@link Communicator#ANY_SOURCE}. */
    public Incoming startReceive(Slice into, int from, int tag) {
        return new Incoming(group, Receive.into(envelopeFrom(from, tag), into.window, null));
    }

    /** Starts a receive of any number of bytes; see {@link Incoming#bytes}. */
    public Incoming startReceiveBytes(int from, int tag) {
        return new Incoming(group, Receive.anyLength(envelopeFrom(from, tag), ElementType.BYTE));
    }

    private Envelope envelopeFrom(int from, int tag) {
        return group.from(from == Envelope.ANY_SOURCE ? from : checked(from), checkedTag(tag), null);
    }

    private static int checkedTag(int tag) {
        if (tag < 0) {
            throw new TesseraException("A tag must be 0 or more, not " + tag + ".");
        }
        return tag;
    }

    int checked(int other) {
        if (other < 0 || other >= size()) {
            throw new TesseraException("There is no rank " + other + ": the ranks are 0 to " + (size() - 1) + ".");
        }
        return other;
    }
}
