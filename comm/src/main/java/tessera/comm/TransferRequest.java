package tessera.comm;

import tessera.comm.transport.Endpoint;
import tessera.comm.transport.Transfer;

/** The request for one end of one message. */
final class TransferRequest implements Request {
    private final Endpoint endpoint;
    private final Transfer transfer;
    private boolean complete;

    TransferRequest(Endpoint endpoint, Transfer transfer) {
        this.endpoint = endpoint;
        this.transfer = transfer;
    }

    @Override
    public boolean test() {
        if (!complete && endpoint.test(transfer::advance)) {
            await();
        }
        return complete;
    }

    @Override
    public void await() {
        if (!complete) {
            endpoint.finish(transfer);
            complete = true;
        }
    }
}
