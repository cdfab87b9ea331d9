package tessera.comm;

import static tessera.comm.message.Call.NONE;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tessera.comm.collective.Blocks;
import tessera.comm.collective.Broadcasts;
import tessera.comm.collective.Gathers;
import tessera.comm.collective.ProcessGroup;
import tessera.comm.collective.Reductions;
import tessera.comm.collective.Round;
import tessera.comm.collective.StartedBroadcast;
import tessera.comm.job.BlasThreads;
import tessera.comm.job.RankThread;
import tessera.comm.job.Settings;
import tessera.comm.job.StandardOutput;
import tessera.comm.message.Call.Kind;
import tessera.comm.message.Envelope;
import tessera.comm.message.Strings;
import tessera.comm.profile.Profiler;
import tessera.comm.transport.Counters;
import tessera.comm.transport.Receive;

/**
 * A set of ranks that exchange messages, as one of them sees it.
 *
 * <p>The barrier, the broadcasts, reductions, scans, gathers, scatters and alltoalls, {@link #split}, {@link #agree},
 * {@link #onRoot} and {@link #decideOnRoot} are <em>collective</em>: every rank must call them in the same order, with the same root, operator and
 * counts, or the job fails with a message that says how they differed. They work in place on the caller's slices, with
 * at most a few hundred kB of scratch space, in O(log P) steps unless stated. Whatever ends up on every rank has the same
 * bits on every rank. Where there is a block for each rank, the blocks lie end to end in rank order.
 *
 * <p>All the communicators of one rank are for one thread at a time.
 */
public final class Communicator {
    /** As the source of a receive: whichever rank's message comes first. */
    public static final int ANY_SOURCE = Envelope.ANY_SOURCE;

    private record Cached(Object value, int run) {}

    final LocalRank local;
    final ProcessGroup group;
    private final Map<Object, Cached> cache = new HashMap<>();
    private @Nullable Communicator alone;

    Communicator(LocalRank local, ProcessGroup group) {
        this.local = local;
        this.group = group;
    }

    /** Runs a task as this rank's program. */
    <T extends @Nullable Object> T run(Settings settings, Spmd.Task<T> task) throws Exception {
        try {
            return settings.applyTo(() -> BlasThreads.forRank(local.resources.threads(), () -> task.run(this)));
        } finally {
            local.endpoint.end();
        }
    }

    // --- This rank and its job ---------------------------------------------------------------------------------------

    /** This rank's number, from 0. */
    public int rank() {
        return group.rank;
    }

    /** The number of ranks. */
    public int size() {
        return group.size;
    }

    /** Prints a line to standard output if this is rank 0. If it cannot be written, an error ends the job. */
    public void println(@Nullable Object line) {
        if (rank() == 0) {
            System.out.println(line);
            StandardOutput.requireWritten(System.out);
        }
    }

    /** What carries the messages, such as "embedded" or "Open MPI v4.1.4". */
    public String transport() {
        return group.endpoint.transport.name();
    }

    /** A snapshot of this rank's counters. */
    public Traffic traffic() {
        Counters now = group.endpoint.counters;
        return new Traffic(
                now.bytesSent(), now.bytesReceived(), now.messagesSent(), now.messagesReceived(), now.waitNanos());
    }

    /**
     * Runs {@code work}, and counts it under a name if a profile or a trace was asked for. Not collective.
     *
     * @param flops the floating-point operations of all these ranks together, or 0
     */
    public <T extends @Nullable Object> T measure(String operation, double flops, Supplier<T> work) {
        RankThread.checkCancelled();
        Profiler profiler = local.profiler;
        return profiler == null ? work.get() : profiler.measure(operation, flops / size(), work);
    }

    /** This rank's share of memory and cores. */
    public Resources resources() {
        return local.resources;
    }

    /** Registers a quick local action to run, on any thread, if the job fails or is stopped before it is withdrawn. */
    public Cleanup onFailure(Runnable action) {
        return local.cleanups.add(action)::run;
    }

    /**
     * Like {@link #onFailure} for deleting a temporary file. Under {@link Spmd#run}, rank 0's file is deleted even if the
     * process is killed outright.
     */
    public Cleanup deleteOnFailure(Path file) {
        return local.cleanups.delete(file, rank() == 0)::run;
    }

    /** Makes {@link Spmd#run} end the process with this status once all ranks have returned. The highest one wins. */
    public void setExitStatus(int status) {
        if (status < 0 || status > 255) {
            throw new TesseraException("An exit status is from 0 to 255, not " + status + ".");
        }
        local.exitStatus = status;
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size() + " (" + transport() + ")";
    }

    // --- Derived communicators ---------------------------------------------------------------------------------------

    /** The communicator of this rank alone. */
    public Communicator alone() {
        if (alone == null) {
            alone = size() == 1 ? this : new Communicator(local, group.alone());
        }
        return alone;
    }

    /**
     * A communicator of this rank alone for one job among many, such as the fit of a group. Unlike {@link #alone} it shares
     * no state with the rank's other communicators, so a second thread may use it. It reports one BLAS thread, which is
     * what the task farm and the groups give their functions.
     */
    public Communicator isolated() {
        return local.isolated();
    }

    /**
     * The value kept on this communicator under {@code key}, made on first use. This is how derived communicators are
     * reused; if {@code make} is collective, all ranks must ask for the same keys in the same order.
     */
    public <T> T cached(Object key, Class<T> type, Supplier<T> make) {
        Cached entry = cache.get(key);
        if (entry == null || local.failedRuns.get(entry.run)) {
            entry = new Cached(
                    make.get(), group.endpoint.run); // may itself use the cache, which computeIfAbsent forbids
            cache.put(key, entry);
        }
        return type.cast(entry.value);
    }

    /**
     * Returns the communicator of the ranks that pass the same colour, ordered by key and then by rank. It needs no
     * closing, but it costs an allgather: keep it with {@link #cached} rather than splitting in a loop.
     */
    public Communicator split(int colour, int key) {
        int[] all = new int[2 * size()];
        Round round = group.begin(Kind.SPLIT, NONE, Slice.Type.INT);
        local.collectives.allgather(round, Slice.of(new int[] {colour, key}), Slice.of(all), Blocks.equal(2, size()));
        return new Communicator(local, group.split(all));
    }

    // --- Agreement ---------------------------------------------------------------------------------------------------

    /**
     * Runs a step that does not communicate, and returns this rank's value. If it throws a {@link TesseraException} on
     * any rank, all ranks throw the lowest such rank's. A public subclass keeps its class if it has a public constructor
     * from the message alone.
     */
    public <T extends @Nullable Object> T agree(Supplier<T> step) {
        T value;
        try {
            value = step.get();
        } catch (TesseraException e) {
            Agreement.settle(this, e);
            throw new AssertionError("settle throws when any rank has an error", e);
        }
        Agreement.settle(this, null);
        return value;
    }

    /** {@link #agree(Supplier)} for a step with no value. */
    public void agree(Runnable step) {
        agree(() -> {
            step.run();
            return true;
        });
    }

    /** Runs a step on rank 0 alone, and waits for it. If it throws a {@link TesseraException}, all ranks do. */
    public void onRoot(Runnable step) {
        agree(rank() == 0 ? step : () -> {});
    }

    /**
     * Runs a step on rank 0 alone, and returns its value on all ranks, so that they take the same branch even if their BLAS
     * or their view of the files differs. The step must not communicate. If it throws a {@link TesseraException}, all
     * ranks do. It costs one broadcast for a single value, and two for an array or a list.
     *
     * @param <T> {@code Boolean}, {@code Integer}, {@code Long}, {@code Double}, {@code List<String>}, or an array of
     *     doubles, floats, longs, ints or bytes
     */
    public <T> T decideOnRoot(Supplier<T> step) {
        return Agreement.decide(this, step);
    }

    // --- Messages between two ranks ----------------------------------------------------------------------------------

    /** Sends, and returns when {@code data} may be changed. That can be as late as the matching receive. */
    public void send(Slice data, int to, int tag) {
        startSend(data, to, tag).await();
    }

    /** Receives a message of exactly the slice's type and length, and returns its sender's rank. */
    public int receive(Slice into, int from, int tag) {
        return startReceive(into, from, tag).source();
    }

    /** Sends and receives at once, so that ranks in a pair or a ring do not wait for each other. */
    public void sendReceive(Slice data, int to, Slice into, int from, int tag) {
        Request send = startSend(data, to, tag);
        startReceive(into, from, tag).await();
        send.await();
    }

    /** Starts a send. Messages from one rank to another with one tag (0 or more) arrive in order. */
    public Request startSend(Slice data, int to, int tag) {
        Envelope envelope = group.to(checked(to), checkedTag(tag), null);
        return new TransferRequest(group.endpoint, group.endpoint.send(envelope, data));
    }

    /** Starts a receive, from a rank or from {@link #ANY_SOURCE}. */
    public Incoming startReceive(Slice into, int from, int tag) {
        return new Incoming(group, Receive.into(envelopeFrom(from, tag), into, null));
    }

    /** Starts a receive of any number of bytes; see {@link Incoming#bytes}. */
    public Incoming startReceiveBytes(int from, int tag) {
        return new Incoming(group, Receive.anyLength(envelopeFrom(from, tag), Slice.Type.BYTE));
    }

    private Envelope envelopeFrom(int from, int tag) {
        return group.from(from == Envelope.ANY_SOURCE ? from : checked(from), checkedTag(tag), null);
    }

    private static int checkedTag(int tag) {
        if (tag < 0) {
            throw new TesseraException("A tag must be 0 or more, not " + tag + ".");
        }
        return tag;
    }

    private int checked(int other) {
        if (other < 0 || other >= size()) {
            throw new TesseraException("There is no rank " + other + ": the ranks are 0 to " + (size() - 1) + ".");
        }
        return other;
    }

    // --- Barrier and broadcasts --------------------------------------------------------------------------------------

    /** Returns when all ranks have called it. */
    public void barrier() {
        local.collectives.barrier(group.begin(Kind.BARRIER, NONE, Slice.Type.BYTE));
    }

    /** Copies the root's slice into every other rank's. */
    public void broadcast(Slice data, int root) {
        checked(root);
        RankThread.checkCancelled();
        if (size() > 1) {
            local.collectives.broadcast(group.begin(Kind.BROADCAST, root, data, null), data);
        }
    }

    public void broadcast(double[] data, int root) {
        broadcast(Slice.of(data), root);
    }

    public double broadcast(double value, int root) {
        return Double.longBitsToDouble(broadcast(Double.doubleToRawLongBits(value), root));
    }

    public long broadcast(long value, int root) {
        long[] box = {value};
        broadcast(Slice.of(box), root);
        return box[0];
    }

    public int broadcast(int value, int root) {
        return (int) broadcast((long) value, root);
    }

    public boolean broadcast(boolean value, int root) {
        return broadcast(value ? 1 : 0, root) == 1;
    }

    /** Returns the root's bytes, of any length. The other ranks' argument is ignored. */
    public byte[] broadcastBytes(byte[] bytes, int root) {
        Round round = group.begin(Kind.BROADCAST, checked(root), Slice.Type.BYTE);
        return (byte[]) Broadcasts.broadcastAnyLength(round, Slice.of(rank() == root ? bytes : new byte[0]), root)
                .array();
    }

    /** Returns the root's strings. The other ranks' argument is ignored. */
    public List<String> broadcastStrings(List<String> strings, int root) {
        return Strings.decode(broadcastBytes(Strings.encode(rank() == root ? strings : List.of()), root));
    }

    /** Starts a broadcast and returns at once, also on the root. Other collectives may run before it is awaited. */
    public Request startBroadcast(Slice data, int root) {
        Round round = group.begin(Kind.START_BROADCAST, checked(root), data, null);
        return new StartedBroadcast(round, data, root);
    }

    // --- Reductions and scans ----------------------------------------------------------------------------------------

    /** Replaces the root's slice with the reduction over all ranks. The others' are unchanged. */
    public void reduce(Slice data, Op op, int root) {
        local.collectives.reduce(group.begin(Kind.REDUCE, checked(root), data, checked(op, data)), data);
    }

    /** Replaces every rank's slice with the reduction over all ranks. */
    public void allreduce(Slice data, Op op) {
        checked(op, data);
        RankThread.checkCancelled();
        if (size() > 1) { // on a grid with one row or column, most calls have nothing to do
            local.collectives.allreduce(group.begin(Kind.ALLREDUCE, NONE, data, op), data);
        }
    }

    public void allreduce(double[] data, Op op) {
        allreduce(Slice.of(data), op);
    }

    public double allreduce(double value, Op op) {
        double[] box = {value};
        allreduce(box, op);
        return box[0];
    }

    public long allreduce(long value, Op op) {
        long[] box = {value};
        allreduce(Slice.of(box), op);
        return box[0];
    }

    public int allreduce(int value, Op op) {
        int[] box = {value};
        allreduce(Slice.of(box), op);
        return box[0];
    }

    /** Whether {@code value} is true on any rank. */
    public boolean any(boolean value) {
        return allreduce(value ? 1 : 0, Op.OR) == 1;
    }

    /** Whether {@code value} is true on all ranks. */
    public boolean all(boolean value) {
        return allreduce(value ? 1 : 0, Op.AND) == 1;
    }

    /** The least of the ranks' values, with the index that came with it. */
    public Located minLocation(double value, long index) {
        return locate(new Located(value, index), Op.MIN);
    }

    /** The greatest of the ranks' values, with the index that came with it. */
    public Located maxLocation(double value, long index) {
        return locate(new Located(value, index), Op.MAX);
    }

    private static Op checked(Op op, Slice data) {
        if (data.type().isFloatingPoint() && (op == Op.AND || op == Op.OR)) {
            throw new TesseraException(
                    op + " is bitwise: it reduces longs, ints and bytes, but not doubles or floats.");
        }
        return op;
    }

    private Located locate(Located mine, Op op) {
        long[] best = combine(mine.encode(), (a, b) -> Located.decode(b).beats(Located.decode(a), op) ? b : a);
        return Located.decode(best);
    }

    /**
     * Reduces whole vectors with an associative operator, and returns the result on every rank. Each step of a fixed tree
     * runs on one rank only, with the lower ranks' vector on the left, so the operator need not commute and may call BLAS.
     * Lengths may differ. The operator may overwrite and return either argument, {@code mine} included.
     *
     * @param <A> {@code double[]}, {@code long[]}, {@code int[]} or {@code byte[]}
     */
    public <A> A combine(A mine, BinaryOperator<A> operator) {
        Slice data = Slice.ofArray(mine);
        RankThread.checkCancelled();
        if (size() == 1) {
            return mine;
        }
        Round round = group.beginCombine(NONE, data.type(), operator);
        return arrayOf(Broadcasts.broadcastAnyLength(round, Reductions.combine(round, data, onSlices(operator), 0), 0));
    }

    /** Like {@link #combine(Object, BinaryOperator)}, but only the root gets the result. */
    public <A> Optional<A> combine(A mine, BinaryOperator<A> operator, int root) {
        Slice data = Slice.ofArray(mine);
        Round round = group.beginCombine(checked(root), data.type(), operator);
        Slice result = Reductions.combine(round, data, onSlices(operator), root);
        return rank() == root ? Optional.of(arrayOf(result)) : Optional.empty();
    }

    private static <A> BinaryOperator<Slice> onSlices(BinaryOperator<A> operator) {
        return (left, right) -> Slice.ofArray(operator.apply(arrayOf(left), arrayOf(right)));
    }

    // A receive has checked that the array is of the caller's own type.
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <A> A arrayOf(Slice whole) {
        return (A) whole.array();
    }

    /**
     * Reduces {@code data}, which is one block of {@code counts[r]} elements for each rank r, and returns this rank's
     * block of it, which holds the result. The other blocks are overwritten with partial results.
     */
    public Slice reduceScatter(Slice data, int[] counts, Op op) {
        var blocks = Blocks.of(counts, size());
        blocks.requireWhole(data, data.type());
        local.collectives.reduceScatter(
                group.begin(Kind.REDUCE_SCATTER, NONE, data.type(), blocks, checked(op, data)), data, blocks);
        return blocks.block(data, rank());
    }

    /** Replaces the slice with the reduction over ranks 0 to this one. */
    public void scan(Slice data, Op op) {
        local.collectives.scan(group.begin(Kind.SCAN, NONE, data, checked(op, data)), data, false);
    }

    /** Replaces the slice with the reduction over the ranks before this one; rank 0 gets the operator's identity. */
    public void exclusiveScan(Slice data, Op op) {
        local.collectives.scan(group.begin(Kind.EXCLUSIVE_SCAN, NONE, data, checked(op, data)), data, true);
    }

    /** With {@link Op#SUM}, turns this rank's count into its global offset. */
    public long exclusiveScan(long value, Op op) {
        long[] box = {value};
        exclusiveScan(Slice.of(box), op);
        return box[0];
    }

    // --- One block for each rank -------------------------------------------------------------------------------------

    /** Collects equal blocks in the root's {@code all}, which the other ranks ignore. */
    public void gather(Slice mine, Slice all, int root) {
        gather(mine, all, Blocks.equal(mine.length(), size()), root);
    }

    /** Collects blocks of {@code counts[r]} elements in the root's {@code all}, which the other ranks ignore. */
    public void gather(Slice mine, Slice all, int[] counts, int root) {
        gather(mine, all, Blocks.of(counts, size()), root);
    }

    private void gather(Slice mine, Slice all, Blocks blocks, int root) {
        local.collectives.gather(
                beginBlocks(Kind.GATHER, mine, all, blocks, checked(root)),
                mine,
                (rank() == root ? all : mine),
                blocks);
    }

    /** Deals out equal blocks of the root's {@code all}, which the other ranks ignore. */
    public void scatter(Slice all, Slice mine, int root) {
        scatter(all, mine, Blocks.equal(mine.length(), size()), root);
    }

    /** Deals out blocks of {@code counts[r]} elements of the root's {@code all}, which the other ranks ignore. */
    public void scatter(Slice all, Slice mine, int[] counts, int root) {
        scatter(all, mine, Blocks.of(counts, size()), root);
    }

    private void scatter(Slice all, Slice mine, Blocks blocks, int root) {
        local.collectives.scatter(
                beginBlocks(Kind.SCATTER, mine, all, blocks, checked(root)),
                (rank() == root ? all : mine),
                mine,
                blocks);
    }

    /** Collects equal blocks on every rank. {@code mine} may be this rank's block of {@code all}. */
    public void allgather(Slice mine, Slice all) {
        allgather(mine, all, Blocks.equal(mine.length(), size()));
    }

    /** Collects blocks of {@code counts[r]} elements on every rank. {@code mine} may be its block of {@code all}. */
    public void allgather(Slice mine, Slice all, int[] counts) {
        allgather(mine, all, Blocks.of(counts, size()));
    }

    private void allgather(Slice mine, Slice all, Blocks blocks) {
        local.collectives.allgather(beginBlocks(Kind.ALLGATHER, mine, all, blocks, NONE), mine, all, blocks);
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
        var blocks = Blocks.of(allgather(mine.length), size());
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
        blocks.requireBlock(mine, rank());
        if (root == NONE || root == rank()) {
            blocks.requireWhole(all, mine.type());
        }
        return group.begin(kind, root, mine.type(), blocks, null);
    }

    /** Sends the r-th of the equal blocks of {@code data} to rank r, and receives the r-th of {@code into} from it. */
    public void alltoall(Slice data, Slice into) {
        var blocks = Blocks.equal(data.length() / size(), size());
        alltoall(blocks.cut(data), blocks.cut(into));
    }

    /** The same with a count for each peer. What rank r sends to s must be as long as what s expects from r. */
    public void alltoall(Slice data, int[] sendCounts, Slice into, int[] receiveCounts) {
        alltoall(
                Blocks.of(sendCounts, size()).cut(data),
                Blocks.of(receiveCounts, size()).cut(into));
    }

    /** The same with a slice for each peer, in any arrays. It costs one message for each slice that is not empty. */
    public void alltoall(Slice[] outgoing, Slice[] incoming) {
        if (outgoing.length != size() || incoming.length != size()) {
            throw new TesseraException("An alltoall needs a slice to and from each of " + size() + " ranks.");
        }
        Slice sent = outgoing[rank()];
        Slice expected = incoming[rank()];
        if (sent.type() != expected.type() || sent.length() != expected.length()) {
            throw new TesseraException("Rank " + rank() + " sends itself " + sent + ", but expects " + expected + ".");
        }
        Gathers.alltoall(group.begin(Kind.ALLTOALL, NONE, sent.type()), outgoing, incoming);
    }
}
