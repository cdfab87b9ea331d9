package tessera.grid.redistribution;

import java.util.function.IntPredicate;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.grid.Axis;
import tessera.grid.Layout;
import tessera.grid.Team;

/**
 * Copies a matrix from any layout to any other. A rank receives each entry that it needs at most once, and none that it
 * holds already. An instance keeps its message buffers, of a few MB, for the next copy.
 */
public final class Redistribution {
    /** About how many entries a rank sends in one round: so many for each rank, which stay in cache, up to a limit. */
    private static final int ROUND_PER_RANK = 1 << 15;

    private static final int LARGEST_ROUND = 1 << 19;

    private Slice outgoing = Slice.Type.DOUBLE.allocate(0);
    private Slice incoming = outgoing;

    /** Overwrites {@code to} with {@code from}, whose entries are of the same type. Collective over the grid. */
    public void copy(LocalArray from, LocalArray to) {
        Layout source = from.layout();
        Layout target = to.layout();
        if (source.rows().length() != target.rows().length()
                || source.cols().length() != target.cols().length()) {
            throw new IllegalArgumentException("The shapes of " + source + " and " + target + " differ");
        }
        if (!source.rows().team().world().equals(target.rows().team().world())) {
            throw new TesseraException("The matrices live on different communicators.");
        }
        Slice.Type type = from.data().type();
        if (outgoing.type() != type) {
            outgoing = type.allocate(0);
            incoming = outgoing;
        }
        if (isLocal(source.rows(), target.rows()) && isLocal(source.cols(), target.cols())) {
            int rank = source.rows().team().world().rank();
            new Intersections(from, target).sharedWith(rank).copyTo(new Intersections(to, source).sharedWith(rank));
        } else if (target.copies().size() == 1) {
            exchange(from, to);
        } else if (isWithinTeam(source, target)) {
            allgather(from, to);
        } else {
            LocalArray once = withoutCopies(target, type);
            exchange(from, once);
            allgather(once, to);
        }
    }

    private static boolean isLocal(Axis source, Axis target) {
        return source.isWhole() || source.matches(target);
    }

    /** Whether each team of copies in the target holds, between its members, one copy of what it needs. */
    private static boolean isWithinTeam(Layout source, Layout target) {
        Team team = target.copies();
        boolean rowsDealt = source.rows().team().equals(team);
        boolean colsDealt = source.cols().team().equals(team);
        return (rowsDealt && isLocal(source.cols(), target.cols()))
                || (colsDealt && isLocal(source.rows(), target.rows()))
                || (team.size() == team.world().size() && source.copies().size() == 1);
    }

    /** Room for one copy of the target, distributed within each of its teams of copies. */
    private static LocalArray withoutCopies(Layout target, Slice.Type type) {
        Layout layout = target.cols().isWhole()
                ? new Layout(
                        target.rows(),
                        Axis.balanced(target.copies(), target.cols().length()))
                : new Layout(Axis.balanced(target.copies(), target.rows().length()), target.cols());
        int rows = layout.rows().localLength();
        return new LocalArray(layout, type.allocate(rows * layout.cols().localLength()), 0, 1, rows);
    }

    /** Each rank sends every other rank its piece. Of a source with copies, a rank asks the nearest. */
    private void exchange(LocalArray from, LocalArray to) {
        Team copies = from.layout().copies();
        Communicator world = copies.world();
        IntPredicate isPartner = rank -> copies.memberOf(rank) == copies.member();
        var sent = new Intersections(from, to.layout());
        var received = new Intersections(to, from.layout());
        sent.sharedWith(world.rank()).copyTo(received.sharedWith(world.rank()));

        int rounds = rounds(Math.max(from.layout().largestPart(), to.layout().largestPart()), world);
        for (int round = 0; round < rounds; round++) {
            var sends = new Submatrix[world.size()];
            var receives = new Submatrix[world.size()];
            for (int rank = 0; rank < world.size(); rank++) {
                boolean talks = rank != world.rank() && isPartner.test(rank);
                sends[rank] = talks ? sent.sharedWith(rank).share(round, rounds) : Submatrix.NOTHING;
                receives[rank] = talks ? received.sharedWith(rank).share(round, rounds) : Submatrix.NOTHING;
            }
            int[] sendCounts = sizes(sends);
            int[] receiveCounts = sizes(receives);
            world.alltoall(pack(sends), sendCounts, inbox(receiveCounts), receiveCounts);
            unpack(receives);
        }
    }

    /** The members of each team of copies pool their pieces. */
    private void allgather(LocalArray from, LocalArray to) {
        Team team = to.layout().copies();
        int rank = team.world().rank();
        Submatrix mine = new Intersections(from, to.layout()).sharedWith(rank);
        var received = new Intersections(to, from.layout());

        int rounds = rounds(to.layout().largestPart(), team.world());
        for (int round = 0; round < rounds; round++) {
            var receives = new Submatrix[team.size()];
            for (int member = 0; member < team.size(); member++) {
                receives[member] = received.sharedWith(team.rankOf(member)).share(round, rounds);
            }
            int[] counts = sizes(receives);
            team.comm().allgather(pack(mine.share(round, rounds)), inbox(counts), counts);
            unpack(receives);
        }
    }

    private static int rounds(double entries, Communicator world) {
        return (int) Math.ceil(entries / Math.min(LARGEST_ROUND, (double) ROUND_PER_RANK * world.size()));
    }

    private Slice pack(Submatrix... pieces) {
        int total = sum(sizes(pieces));
        outgoing = atLeast(total, outgoing);
        int start = 0;
        for (Submatrix piece : pieces) {
            start = piece.pack(outgoing.array(), start);
        }
        return outgoing.slice(0, total);
    }

    private Slice inbox(int[] counts) {
        incoming = atLeast(sum(counts), incoming);
        return incoming.slice(0, sum(counts));
    }

    private void unpack(Submatrix[] pieces) {
        int start = 0;
        for (Submatrix piece : pieces) {
            start = piece.unpack(incoming.array(), start);
        }
    }

    private static Slice atLeast(int length, Slice buffer) {
        return buffer.length() >= length ? buffer : buffer.type().allocate(length + length / 4);
    }

    private static int[] sizes(Submatrix[] pieces) {
        int[] sizes = new int[pieces.length];
        for (int k = 0; k < pieces.length; k++) {
            sizes[k] = pieces[k].size();
        }
        return sizes;
    }

    private static int sum(int[] counts) {
        int sum = 0;
        for (int count : counts) {
            sum += count;
        }
        return sum;
    }
}
