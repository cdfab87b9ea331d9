package tessera.comm;

import tessera.comm.collective.ProcessGroup;
import tessera.comm.transport.Receive;

/** A receive under way. */
public final class Incoming implements Request {
    private final ProcessGroup group;
    private final Receive receive;
    private final Request request;

    Incoming(ProcessGroup group, Receive receive) {
        this.group = group;
        this.receive = group.endpoint.post(receive);
        this.request = new TransferRequest(group.endpoint, receive);
    }

    @Override
    public boolean test() {
        return request.test();
    }

    @Override
    public void await() {
        request.await();
    }

    /** Waits for the message, and returns its sender's rank. */
    public int source() {
        await();
        return group.rankOf(receive.source());
    }

    /** Waits for a message from {@link Communicator#startReceiveBytes}, and returns it. */
    public byte[] bytes() {
        await();
        return (byte[]) receive.buffer().array();
    }
}
