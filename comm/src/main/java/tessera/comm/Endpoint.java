package tessera.comm;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What all communicators of one rank share: its transport, its counters and its unfinished broadcasts. */
final class Endpoint {
    final Collectives collectives;
    final Resources resources;
    Transport transport;
    Cleanups cleanups;
    int exitStatus;

    @Nullable
    Profiler profiler;

    /** The number of this run of a {@link Session}, and the earlier ones that failed part-way on some ranks. */
    int run;

    final BitSet failedRuns = new BitSet();

    private final List<BooleanSupplier> relays = new ArrayList<>();
    private @Nullable Communicator isolated;
    private long bytesSent;
    private long bytesReceived;
    private long messagesSent;
    private long messagesReceived;
    private long waitNanos;

    Endpoint(Transport transport, Collectives collectives, Resources resources, Cleanups cleanups) {
        this.transport = transport;
        this.collectives = collectives;
        this.resources = resources;
        this.cleanups = cleanups;
    }

    /** Moves on to a session's next run. */
    void restart(Transport fresh, Cleanups freshCleanups, boolean failed) {
        transport = fresh;
        cleanups = freshCleanups;
        failedRuns.set(run++, failed);
        relays.clear();
        if (isolated != null) {
            isolated.endpoint().cleanups = freshCleanups;
        }
    }

    /** See {@link Communicator#isolated}. */
    synchronized Communicator isolated() {
        if (isolated == null) {
            var own = new Endpoint(new SolitaryTransport(), new Collectives(), resources.withOneThread(), cleanups);
            isolated = new Communicator(Group.world(own));
            own.isolated = isolated;
        }
        return isolated;
    }

    Transfer send(Envelope envelope, Slice data) {
        if (envelope.destination() != envelope.source()) {
            countSent(data.bytes());
        }
        return transport.send(envelope, data);
    }

    Receive post(Receive receive) {
        transport.post(receive);
        return receive;
    }

    /** Waits for a transfer; call it once for each. */
    void finish(Transfer transfer) {
        await(transfer::advance, transfer.envelope());
        if (transfer instanceof Receive receive && receive.source() != transport.rank()) {
            countReceived(receive.window().bytes());
        }
    }

    void await(BooleanSupplier done, Envelope awaited) {
        BooleanSupplier step = relays.isEmpty() ? done : () -> relayThen(done);
        if (!step.getAsBoolean()) {
            long start = System.nanoTime();
            transport.await(step, awaited);
            countWait(System.nanoTime() - start);
        }
    }

    boolean test(BooleanSupplier done) {
        transport.poll();
        return relayThen(done);
    }

    /** Runs {@code step} in every wait until it returns true: other ranks depend on it, whatever this one waits for. */
    void relay(BooleanSupplier step) {
        relays.add(step);
    }

    private boolean relayThen(BooleanSupplier done) {
        runRelays();
        return done.getAsBoolean();
    }

    void runRelays() {
        relays.removeIf(BooleanSupplier::getAsBoolean);
    }

    void countSent(long bytes) {
        bytesSent += bytes;
        messagesSent++;
    }

    void countReceived(long bytes) {
        bytesReceived += bytes;
        messagesReceived++;
    }

    void countWait(long nanos) {
        waitNanos += nanos;
    }

    Traffic traffic() {
        return new Traffic(bytesSent, bytesReceived, messagesSent, messagesReceived, waitNanos);
    }
}
