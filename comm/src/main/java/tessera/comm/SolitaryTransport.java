package tessera.comm;

import java.util.function.BooleanSupplier;

/** The transport of {@link Communicator#isolated}: one rank, whose only messages are to itself. */
final class SolitaryTransport implements Transport {
    private final Mailbox mailbox = new Mailbox();

    @Override
    public String name() {
        return "isolated";
    }

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public Transfer send(Envelope envelope, Slice data) {
        var parcel = new Parcel(envelope, data.copy());
        mailbox.arrive(parcel);
        return parcel;
    }

    @Override
    public void post(Receive receive) {
        mailbox.post(receive);
    }

    @Override
    public void poll() {}

    @Override
    public void await(BooleanSupplier done, Envelope awaited) {
        if (!done.getAsBoolean()) {
            throw new TesseraException("An isolated rank " + awaited.describeWait(0) + ", but nobody else can send.");
        }
    }
}
