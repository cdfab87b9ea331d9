package tessera.comm;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The members of a communicator, as one of them sees it. It turns their ranks into the world's. */
final class Group {
    static final int RUN_SHIFT = 40;

    final Endpoint endpoint;
    final int rank;
    final int size;

    /** The world's rank of each member. */
    final List<Integer> members;

    private final long context;
    private long sequence;

    private Group(Endpoint endpoint, long context, int[] members) {
        this.endpoint = endpoint;
        this.context = context;
        this.members = IntStream.of(members).boxed().toList();
        this.size = members.length;
        this.rank = rankOf(endpoint.transport.rank());
    }

    static Group world(Endpoint endpoint) {
        return everyone(endpoint, 0);
    }

    /** All ranks, for the messages that come before the program's. */
    static Group setup(Endpoint endpoint) {
        return everyone(endpoint, 1);
    }

    private static Group everyone(Endpoint endpoint, long context) {
        return new Group(
                endpoint, context, IntStream.range(0, endpoint.transport.size()).toArray());
    }

    Group alone() {
        return new Group(endpoint, childContext(0), new int[] {members.get(rank)});
    }

    /** The ranks with this rank's colour, given every rank's colour and key in turn. */
    Group split(int[] coloursAndKeys) {
        int[] chosen = IntStream.range(0, size)
                .filter(r -> coloursAndKeys[2 * r] == coloursAndKeys[2 * rank])
                .boxed()
                .sorted(Comparator.comparingInt(r -> coloursAndKeys[2 * r + 1]))
                .mapToInt(members::get)
                .toArray();
        return new Group(endpoint, childContext(sequence), chosen);
    }

    /**
     * A 64-bit hash (SplitMix64's finalizer), which members compute alike without a message or a table to free. The
     * parts of one split share it, since they share no rank.
     */
    private long childContext(long child) {
        long z = context + (child + 1) * 0x9e3779b97f4a7c15L;
        z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }

    /** Each run of a session counts from a base of its own, since a failed run leaves the ranks out of step. */
    private long next() {
        sequence = Math.max(sequence, (long) endpoint.run << RUN_SHIFT) + 1;
        return sequence;
    }

    int rankOf(int worldRank) {
        return members.indexOf(worldRank);
    }

    int checked(int other) {
        if (other < 0 || other >= size) {
            throw new TesseraException("There is no rank " + other + ": the ranks are 0 to " + (size - 1) + ".");
        }
        return other;
    }

    Envelope to(int destination, int tag, @Nullable Call call) {
        return new Envelope(context, members.get(rank), members.get(destination), tag, call);
    }

    Envelope from(int source, int tag, @Nullable Call call) {
        return new Envelope(
                context,
                source == Communicator.ANY_SOURCE ? source : members.get(source),
                members.get(rank),
                tag,
                call);
    }

    /** Begins a collective in which every rank has a window like {@code data}. */
    Round begin(Call.Kind kind, int root, Slice data, @Nullable Op op) {
        if (op != null) {
            op.requireDefinedOn(data);
        }
        return new Round(this, new Call(kind, next(), root, data.type, data.length, 0, op));
    }

    /** Begins a collective over one block per rank. */
    Round begin(Call.Kind kind, int root, ElementType type, Blocks blocks, @Nullable Op op) {
        return new Round(this, new Call(kind, next(), root, type, blocks.total(), Arrays.hashCode(blocks.starts), op));
    }

    /** Begins a collective whose lengths may differ from rank to rank. */
    Round begin(Call.Kind kind, int root, ElementType type) {
        return new Round(this, new Call(kind, next(), root, type, Call.NONE, 0, null));
    }
}
