package tessera.comm.collective;

import java.util.ArrayList;
import java.util.List;
import tessera.comm.Slice;
import tessera.comm.transport.Transfer;

/** Barrier and broadcasts. In each, a rank receives the data exactly once. */
public final class Broadcasts {
    private Broadcasts() {}

    /** Dissemination: after step k, a rank has heard from the 2^k ranks before it. */
    public static void barrier(Round round) {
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
    public static Slice broadcastAnyLength(Round round, Slice data, int root) {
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

    static int parent(Round round, int root) {
        return round.after(round.rank, -round.span(round.distanceFrom(root)));
    }

    static List<Transfer> sendToChildren(Round round, Slice data, int root) {
        int place = round.distanceFrom(root);
        List<Transfer> sends = new ArrayList<>();
        for (int d = round.span(place) / 2; d > 0; d /= 2) {
            if (place + d < round.size) {
                sends.add(round.startSend(data, round.after(round.rank, d)));
            }
        }
        return sends;
    }
}
