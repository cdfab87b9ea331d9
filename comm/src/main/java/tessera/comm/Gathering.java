package tessera.comm;

import static tessera.comm.message.Call.NONE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tessera.comm.collective.Blocks;
import tessera.comm.collective.Gathers;
import tessera.comm.collective.Group;
import tessera.comm.collective.Round;
import tessera.comm.message.Call.Kind;
import tessera.comm.message.Strings;
import tessera.comm.message.Window;

/** A {@link Communicator}'s collectives that move one block for each rank. */
abstract class Gathering extends Reducing {
    Gathering(LocalRank local, Group group) {
        super(local, group);
    }

    /** Collects equal blocks in the root's {@code all}, which the other ranks ignore. */
    public void gather(Slice mine, Slice all, int root) {
        gather(mine, all, Counts.equalBlocks(mine.length(), size()), root);
    }

    /** Collects blocks of {@code counts[r]} elements in the root's {@code all}, which the other ranks ignore. */
    public void gather(Slice mine, Slice all, int[] counts, int root) {
        gather(mine, all, Counts.blocks(counts, size()), root);
    }

    private void gather(Slice mine, Slice all, Blocks blocks, int root) {
        local.collectives.gather(
                beginBlocks(Kind.GATHER, mine, all, blocks, checked(root)),
                mine.window,
                (rank() == root ? all : mine).window,
                blocks);
    }

    /** Deals out equal blocks of the root's {@code all}, which the other ranks ignore. */
    public void scatter(Slice all, Slice mine, int root) {
        scatter(all, mine, Counts.equalBlocks(mine.length(), size()), root);
    }

    /** Deals out blocks of {@code counts[r]} elements of the root's {@code all}, which the other ranks ignore. */
    public void scatter(Slice all, Slice mine, int[] counts, int root) {
        scatter(all, mine, Counts.blocks(counts, size()), root);
    }

    private void scatter(Slice all, Slice mine, Blocks blocks, int root) {
        local.collectives.scatter(
                beginBlocks(Kind.SCATTER, mine, all, blocks, checked(root)),
                (rank() == root ? all : mine).window,
                mine.window,
                blocks);
    }

    /** Collects equal blocks on every rank. {@code mine} may be this rank's block of {@code all}. */
    public void allgather(Slice mine, Slice all) {
        allgather(mine, all, Counts.equalBlocks(mine.length(), size()));
    }

    /** Collects blocks of {@code counts[r]} elements on every rank. {@code mine} may be its block of {@code all}. */
    public void allgather(Slice mine, Slice all, int[] counts) {
        allgather(mine, all, Counts.blocks(counts, size()));
    }

    private void allgather(Slice mine, Slice all, Blocks blocks) {
        local.collectives.allgather(
                beginBlocks(Kind.ALLGATHER, mine, all, blocks, NONE), mine.window, all.window, blocks);
    }

    public double[] allgather(double value) {
        double[] all = new double[size()];
        allgather(Slice.of(new double[] {value}), Slice.of(all));
        return all;
    }

    public long[] allgather(long value) {
        long[] all = new long[size()];
        allgather(Slice.of(new long[] {value}), Slice.of(all));
        return all;
    }

    public int[] allgather(int value) {
        int[] all = new int[size()];
        allgather(Slice.of(new int[] {value}), Slice.of(all));
        return all;
    }

    /** Every rank's bytes, of any lengths, in rank order. */
    public List<byte[]> allgatherBytes(byte[] mine) {
        var blocks = Counts.blocks(allgather(mine.length), size());
        byte[] all = new byte[blocks.total()];
        allgather(Slice.of(mine), Slice.of(all), blocks);
        List<byte[]> parts = new ArrayList<>();
        for (int r = 0; r < size(); r++) {
            parts.add(Arrays.copyOfRange(all, blocks.starts[r], blocks.starts[r + 1]));
        }
        return parts;
    }

    /** Every rank's strings, in rank order. */
    public List<List<String>> allgatherStrings(List<String> mine) {
        return allgatherBytes(Strings.encode(mine)).stream()
                .map(Strings::decode)
                .toList();
    }

    private Round beginBlocks(Kind kind, Slice mine, Slice all, Blocks blocks, int root) {
        Counts.requireBlock(blocks, mine.window, rank());
        if (root == NONE || root == rank()) {
            Counts.requireWhole(blocks, all.window, mine.window.type);
        }
        return group.begin(kind, root, mine.window.type, blocks, null);
    }

    /** Sends the r-th of the equal blocks of {@code data} to rank r, and receives the r-th of {@code into} from it. */
    public void alltoall(Slice data, Slice into) {
        var blocks = Counts.equalBlocks(data.length() / size(), size());
        alltoall(Counts.cut(blocks, data.window), Counts.cut(blocks, into.window));
    }

    /** The same with a count for each peer. What rank r sends to s must be as long as what s expects from r. */
    public void alltoall(Slice data, int[] sendCounts, Slice into, int[] receiveCounts) {
        alltoall(
                Counts.cut(Counts.blocks(sendCounts, size()), data.window),
                Counts.cut(Counts.blocks(receiveCounts, size()), into.window));
    }

    /** The same with a window for each peer, in any arrays. It costs one message for each window that is not empty. */
    public void alltoall(Slice[] outgoing, Slice[] incoming) {
        alltoall(windows(outgoing), windows(incoming));
    }

    private static Window[] windows(Slice[] slices) {
        Window[] windows = new Window[slices.length];
        Arrays.setAll(windows, r -> slices[r].window);
        return windows;
    }

    private void alltoall(Window[] outgoing, Window[] incoming) {
        if (outgoing.length != size() || incoming.length != size()) {
            throw new TesseraException("An alltoall needs a window to and from each of " + size() + " ranks.");
        }
        Window sent = outgoing[rank()];
        Window expected = incoming[rank()];
        if (sent.type != expected.type || sent.length != expected.length) {
            throw new TesseraException("Rank " + rank() + " sends itself " + sent + ", but expects " + expected + ".");
        }
        Gathers.alltoall(group.begin(Kind.ALLTOALL, NONE, sent.type), outgoing, incoming);
    }
}
