package tessera.comm.collective;

import java.util.ArrayList;
import java.util.List;
import tessera.comm.Slice;
import tessera.comm.transport.Transfer;

/**
 * The collectives that move one block per rank. Short blocks take a binomial tree to or from the root. Long ones go
 * straight: the root's link is the limit either way, and a tree would make inner nodes hold others' data.
 */
public final class Gathers {
    /** How many peers an all-to-all has messages open with at once. */
    private static final int PEERS_AT_ONCE = 32;

    private Gathers() {}

    static void gather(Round round, Slice mine, Slice all, Blocks blocks, int root) {
        if (round.rank == root) {
            mine.copyTo(blocks.block(all, root));
        }
        if (goesStraight(round, blocks)) {
            if (round.rank != root) {
                round.send(mine, root);
                return;
            }
            for (int d = 1; d < round.size; d++) {
                round.receive(blocks.block(all, round.after(root, d)), round.after(root, d));
            }
            return;
        }
        var tree = new Subtree(round, blocks, root);
        mine.copyTo(tree.part(0, 1));
        for (int d = 1; d < tree.ranks; d *= 2) {
            round.receive(tree.part(d, 2 * d), round.after(round.rank, d));
        }
        if (round.rank != root) {
            round.send(tree.data, round.after(round.rank, -tree.span));
            return;
        }
        for (int d = 1; d < round.size; d++) {
            tree.part(d, d + 1).copyTo(blocks.block(all, round.after(root, d)));
        }
    }

    static void scatter(Round round, Slice all, Slice mine, Blocks blocks, int root) {
        if (goesStraight(round, blocks)) {
            if (round.rank != root) {
                round.receive(mine, root);
                return;
            }
            List<Transfer> sends = new ArrayList<>();
            for (int d = 1; d < round.size; d++) {
                sends.add(round.startSend(blocks.block(all, round.after(root, d)), round.after(root, d)));
                if (d % PEERS_AT_ONCE == 0) {
                    round.finish(sends);
                    sends.clear();
                }
            }
            round.finish(sends);
            blocks.block(all, root).copyTo(mine);
            return;
        }
        var tree = new Subtree(round, blocks, root);
        if (round.rank == root) {
            for (int d = 0; d < round.size; d++) {
                blocks.block(all, round.after(root, d)).copyTo(tree.part(d, d + 1));
            }
        } else {
            round.receive(tree.data, round.after(round.rank, -tree.span));
        }
        for (int d = tree.span / 2; d > 0; d /= 2) {
            if (d < tree.ranks) {
                round.send(tree.part(d, 2 * d), round.after(round.rank, d));
            }
        }
        tree.part(0, 1).copyTo(mine);
    }

    private static boolean goesStraight(Round round, Blocks blocks) {
        long bytes = (long) blocks.total() * round.call.type().bytes;
        return round.size <= 3 || bytes > Math.max(Round.SEGMENT_BYTES, 1024L * round.size);
    }

    /** Room for the blocks of this rank and of those below it in a binomial tree. */
    private static final class Subtree {
        final int span;
        final int ranks;
        final Slice data;
        private final Blocks layout;

        Subtree(Round round, Blocks blocks, int root) {
            int place = round.distanceFrom(root);
            span = round.span(place);
            ranks = Math.min(span, round.size - place);
            int[] counts = new int[ranks];
            for (int d = 0; d < ranks; d++) {
                counts[d] = blocks.count(round.after(round.rank, d));
            }
            layout = Blocks.of(counts, counts.length);
            data = round.call.type().allocate(layout.total());
        }

        Slice part(int from, int to) {
            return layout.range(data, from, Math.min(to, ranks));
        }
    }

    /**
     * Bruck's algorithm, in place: before the step at distance d, a rank holds the d blocks that start with its own. A
     * run of blocks that wraps around the end goes as two messages.
     */
    static void allgather(Round round, Slice mine, Slice all, Blocks blocks) {
        mine.copyTo(blocks.block(all, round.rank));
        for (int d = 1; d < round.size; d *= 2) {
            int count = Math.min(d, round.size - d);
            int from = round.after(round.rank, d);
            List<Transfer> transfers = new ArrayList<>();
            for (Slice run : runs(round, all, blocks, from, count)) {
                transfers.add(round.startReceive(run, from));
            }
            for (Slice run : runs(round, all, blocks, round.rank, count)) {
                transfers.add(round.startSend(run, round.after(round.rank, -d)));
            }
            round.finish(transfers);
        }
    }

    private static List<Slice> runs(Round round, Slice all, Blocks blocks, int first, int count) {
        int end = first + count;
        return end <= round.size
                ? List.of(blocks.range(all, first, end))
                : List.of(blocks.range(all, first, round.size), blocks.range(all, 0, end - round.size));
    }

    /** Pairwise exchange around the ring. Empty slices cost no message, so a sparse exchange is cheap. */
    public static void alltoall(Round round, Slice[] outgoing, Slice[] incoming) {
        outgoing[round.rank].copyTo(incoming[round.rank]);
        for (int first = 1; first < round.size; first += PEERS_AT_ONCE) {
            List<Transfer> receives = new ArrayList<>();
            List<Transfer> sends = new ArrayList<>();
            for (int d = first; d < Math.min(first + PEERS_AT_ONCE, round.size); d++) {
                int from = round.after(round.rank, -d);
                int to = round.after(round.rank, d);
                if (incoming[from].length() > 0) {
                    receives.add(round.startReceive(incoming[from], from));
                }
                if (outgoing[to].length() > 0) {
                    sends.add(round.startSend(outgoing[to], to));
                }
            }
            round.finish(receives);
            round.finish(sends);
        }
    }
}
