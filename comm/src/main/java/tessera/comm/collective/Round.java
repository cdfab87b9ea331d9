package tessera.comm.collective;

import java.util.List;
import java.util.Objects;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.comm.message.Call;
import tessera.comm.transport.Endpoint;
import tessera.comm.transport.Receive;
import tessera.comm.transport.Transfer;

/** One rank's part in one collective: the messages that the algorithms are written in. */
public final class Round {
    /** Long vectors move in segments of this size, which bounds scratch space and lets the levels of a tree overlap. */
    public static final int SEGMENT_BYTES = 256 << 10;

    public final ProcessGroup group;
    public final Endpoint endpoint;
    public final Call call;
    public final int rank;
    public final int size;

    private final int tag;

    Round(ProcessGroup group, Call call) {
        this.group = group;
        this.call = call;
        this.endpoint = group.endpoint;
        this.rank = group.rank;
        this.size = group.size;
        // Blocking collectives share a tag, so a stray message from one is caught by the next. A non-blocking one
        // can be overtaken, and needs its own.
        this.tag = call.kind() == Call.Kind.START_BROADCAST ? -2 - (int) (call.sequence() % (1 << 30)) : -1;
    }

    /** The rank that comes {@code distance} after {@code origin}, around the ring. */
    int after(int origin, int distance) {
        return Math.floorMod(origin + distance, size);
    }

    /** How far this rank comes after {@code root}. */
    int distanceFrom(int root) {
        return Math.floorMod(rank - root, size);
    }

    /** In a binomial tree, the node at {@code place} heads the places up to {@code place + span}, exclusive. */
    int span(int place) {
        return place == 0 ? Integer.highestOneBit(2 * size - 1) : Integer.lowestOneBit(place);
    }

    Transfer startSend(Slice data, int to) {
        return endpoint.send(group.to(to, tag, call), data);
    }

    Receive startReceive(Slice into, int from) {
        return endpoint.post(Receive.into(group.from(from, tag, call), into, null));
    }

    public void send(Slice data, int to) {
        endpoint.finish(startSend(data, to));
    }

    void receive(Slice into, int from) {
        endpoint.finish(startReceive(into, from));
    }

    public Slice receiveAnyLength(int from) {
        Receive receive = endpoint.post(Receive.anyLength(group.from(from, tag, call), call.type()));
        endpoint.finish(receive);
        return receive.buffer();
    }

    /** Receives, and folds the message into {@code into} with the collective's operator. */
    void fold(Slice into, int from) {
        Op op = Objects.requireNonNull(call.op());
        endpoint.finish(endpoint.post(Receive.into(group.from(from, tag, call), into, op)));
    }

    void exchange(Slice data, int to, Slice into, int from) {
        Transfer send = startSend(data, to);
        receive(into, from);
        endpoint.finish(send);
    }

    void exchangeAndFold(Slice data, Slice into, int partner) {
        Transfer send = startSend(data, partner);
        fold(into, partner);
        endpoint.finish(send);
    }

    void finish(List<Transfer> transfers) {
        transfers.forEach(endpoint::finish);
    }

    /** The segments of {@code data}; an empty slice has one, so that the ranks still compare their calls. */
    public static Slice[] segments(Slice data) {
        int step = SEGMENT_BYTES / data.type().bytes;
        Slice[] segments = new Slice[Math.max(1, Math.ceilDiv(data.length(), step))];
        for (int s = 0; s < segments.length; s++) {
            segments[s] = data.atMost(s * step, step);
        }
        return segments;
    }
}
