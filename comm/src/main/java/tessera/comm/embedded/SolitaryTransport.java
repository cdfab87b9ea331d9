package tessera.comm.embedded;

import java.util.function.BooleanSupplier;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.comm.message.Envelope;
import tessera.comm.transport.EagerMessage;
import tessera.comm.transport.Mailbox;
import tessera.comm.transport.Receive;
import tessera.comm.transport.Transfer;
import tessera.comm.transport.Transport;
import tessera.comm.transport.Wait;

/** The transport of an isolated communicator: one rank, whose only messages are to itself. */
public final class SolitaryTransport implements Transport {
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
        var eager = new EagerMessage(envelope, data.copy());
        mailbox.arrive(eager);
        return eager;
    }

    @Override
    public void post(Receive receive) {
        mailbox.post(receive);
    }

    @Override
    public void poll() {}

    @Override
    public void await(BooleanSupplier done, Wait cause) {
        if (!done.getAsBoolean()) {
            throw new TesseraException(
                    "An isolated rank " + cause.message().describeWait(0) + ", but nobody else can send.");
        }
    }
}
