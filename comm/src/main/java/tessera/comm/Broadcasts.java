package tessera.comm;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Barrier and broadcasts. In each, a rank receives the data exactly once. */
final class Broadcasts {
    private Broadcasts() {}

    /** Dissemination: after step k, a rank has heard from the 2^k ranks before it. */
    static void barrier(Round round) {
        Slice nothing = round.call.type().allocate(0);
        for (int d = 1; d < round.size; d *= 2) {
            round.exchange(nothing, round.after(round.rank, d), nothing, round.after(round.rank, -d));
        }
    }

    static void broadcast(Round round, Slice data, int root) {
        if (round.size > 4 && data.bytes() > 2 * Round.SEGMENT_BYTES) {
            pipeline(round, data, root);
            return;
        }
        if (round.rank != root) {
            round.receive(data, parent(round, root));
        }
        round.finish(sendToChildren(round, data, root));
    }

    /** The root's {@code data}, which the others receive into a new array. */
    static Slice broadcastAnyLength(Round round, Slice data, int root) {
        Slice result = round.rank == root ? data : round.receiveAnyLength(parent(round, root));
        round.finish(sendToChildren(round, result, root));
        return result;
    }

    /** Segments flow down a binary tree, so that no rank sends the data more than twice. */
    private static void pipeline(Round round, Slice data, int root) {
        int place = round.distanceFrom(root);
        List<Transfer> sends = List.of();
        for (Slice segment : Round.segments(data)) {
            if (place > 0) {
                round.receive(segment, round.after(root, (place - 1) / 2));
            }
            round.finish(sends);
            sends = new ArrayList<>();
            for (int child = 2 * place + 1; child <= 2 * place + 2 && child < round.size; child++) {
                sends.add(round.startSend(segment, round.after(root, child)));
            }
        }
        round.finish(sends);
    }

    private static int parent(Round round, int root) {
        return round.after(round.rank, -round.span(round.distanceFrom(root)));
    }

    private static List<Transfer> sendToChildren(Round round, Slice data, int root) {
        int place = round.distanceFrom(root);
        List<Transfer> sends = new ArrayList<>();
        for (int d = round.span(place) / 2; d > 0; d /= 2) {
            if (place + d < round.size) {
                sends.add(round.startSend(data, round.after(round.rank, d)));
            }
        }
        return sends;
    }

    /** A binomial broadcast under way. An inner node passes the data on during whichever wait sees it arrive. */
    static final class Started implements Request {
        private final Round round;
        private final Slice data;
        private final int root;
        private @Nullable Receive receive;
        private @Nullable List<Transfer> sends;

        Started(Round round, Slice data, int root) {
            this.round = round;
            this.data = data;
            this.root = root;
            int place = round.distanceFrom(root);
            if (place > 0) {
                receive = round.startReceive(data, parent(round, root));
            }
            if (place == 0) {
                relay();
            } else if (round.span(place) > 1 && place + 1 < round.size) {
                round.endpoint.relay(this::relay);
            }
        }

        private boolean relay() {
            if (sends == null && (receive == null || receive.advance())) {
                sends = sendToChildren(round, data, root);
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
}
