package tessera.grid.redistribution;

import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.grid.Axis;
import tessera.grid.Layout;
import tessera.grid.Team;

/**
 * Copies a matrix from any layout to any other. A rank receives each entry that it needs at most once, and none that it
 * holds already. Entries that are contiguous are sent and received where they lie. For the others, an instance keeps
 * its message buffers, of a few MB, for the next copy.
 */
public final class Redistribution {
    /** About how many entries a rank sends in one round: so many for each rank, which stay in cache, up to a limit. */
    private static final int ROUND_PER_RANK = 1 << 16;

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
        var sent = new Intersections(from, to.layout());
        var received = new Intersections(to, from.layout());
        var nothing = new Submatrix(from.data(), new Runs(1), new Runs(1));
        Submatrix own = sent.sharedWith(world.rank());
        Submatrix kept = received.sharedWith(world.rank());

        int rounds = rounds(Math.max(from.layout().largestPart(), to.layout().largestPart()), world);
        for (int round = 0; round < rounds; round++) {
            var sends = new Submatrix[world.size()];
            var receives = new Submatrix[world.size()];
            for (int rank = 0; rank < world.size(); rank++) {
                boolean talks = rank != world.rank() && copies.memberOf(rank) == copies.member();
                sends[rank] = talks ? sent.sharedWith(rank).share(round, rounds) : nothing;
                receives[rank] = talks ? received.sharedWith(rank).share(round, rounds) : nothing;
            }
            exchange(world, sends, receives);
            // A share in each round: its neighbours are in cache, and no rank waits while another copies all its own.
            own.share(round, rounds).copyTo(kept.share(round, rounds));
        }
    }

    private void exchange(Communicator world, Submatrix[] sends, Submatrix[] receives) {
        outgoing = atLeast(buffered(sends), outgoing);
        incoming = atLeast(buffered(receives), incoming);
        Slice[] sent = messages(sends, outgoing);
        Slice[] received = messages(receives, incoming);
        for (int rank = 0; rank < sends.length; rank++) {
            sends[rank].pack(sent[rank]);
        }
        world.alltoall(sent, received);
        for (int rank = 0; rank < receives.length; rank++) {
            receives[rank].unpack(received[rank]);
        }
    }

    private static int buffered(Submatrix[] pieces) {
        int total = 0;
        for (Submatrix piece : pieces) {
            total += piece.isContiguous() ? 0 : piece.size();
        }
        return total;
    }

    /** Each piece itself if it is contiguous, and otherwise room for it in the buffer. */
    private static Slice[] messages(Submatrix[] pieces, Slice buffer) {
        var messages = new Slice[pieces.length];
        for (int k = 0, start = 0; k < pieces.length; k++) {
            boolean inPlace = pieces[k].isContiguous();
            messages[k] = inPlace ? pieces[k].slice() : buffer.slice(start, pieces[k].size());
            start += inPlace ? 0 : pieces[k].size();
        }
        return messages;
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
            int[] counts = new int[team.size()];
            int[] starts = new int[team.size() + 1];
            for (int member = 0; member < team.size(); member++) {
                receives[member] = received.sharedWith(team.rankOf(member)).share(round, rounds);
                counts[member] = receives[member].size();
                starts[member + 1] = starts[member] + counts[member];
            }
            incoming = atLeast(starts[team.size()], incoming);
            Slice own = incoming.slice(starts[team.member()], counts[team.member()]);
            mine.share(round, rounds).pack(own);
            team.comm().allgather(own, incoming.slice(0, starts[team.size()]), counts);
            for (int member = 0; member < team.size(); member++) {
                receives[member].unpack(incoming.slice(starts[member], counts[member]));
            }
        }
    }

    private static int rounds(double entries, Communicator world) {
        return (int) Math.ceil(entries / Math.min(LARGEST_ROUND, (double) ROUND_PER_RANK * world.size()));
    }

    private static Slice atLeast(int length, Slice buffer) {
        return buffer.length() >= length ? buffer : buffer.type().allocate(length + length / 4);
    }
}
