package tessera.comm.collective;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tessera.comm.Request;
import tessera.comm.Slice;
import tessera.comm.transport.Receive;
import tessera.comm.transport.Transfer;

/** A binomial broadcast under way. An inner node passes the data on during whichever wait sees it arrive. */
public final class StartedBroadcast implements Request {
    private final Round round;
    private final Slice data;
    private final int root;
    private @Nullable Receive receive;
    private @Nullable List<Transfer> sends;

    public StartedBroadcast(Round round, Slice data, int root) {
        this.round = round;
        this.data = data;
        this.root = root;
        int place = round.distanceFrom(root);
        if (place > 0) {
            receive = round.startReceive(data, Broadcasts.parent(round, root));
        }
        if (place == 0) {
            relay();
        } else if (round.span(place) > 1 && place + 1 < round.size) {
            round.endpoint.relay(this::relay);
        }
    }

    private boolean relay() {
        if (sends == null && (receive == null || receive.advance())) {
            sends = Broadcasts.sendToChildren(round, data, root);
        }
        return sends != null;
    }

    @Override
    public boolean test() {
        boolean done = round.endpoint.test(
                () -> relay() && sends != null && sends.stream().allMatch(Transfer::advance));
        if (done) {
            await();
        }
        return done;
    }

    @Override
    public void await() {
        if (receive != null) {
            round.endpoint.finish(receive);
            receive = null;
        }
        relay();
        if (sends != null) {
            round.finish(sends);
        }
        sends = List.of();
    }
}
