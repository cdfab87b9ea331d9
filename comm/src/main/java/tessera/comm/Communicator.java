package tessera.comm;

import static tessera.comm.message.Call.NONE;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tessera.comm.collective.Group;
import tessera.comm.collective.Round;
import tessera.comm.message.Call.Kind;
import tessera.comm.message.ElementType;
import tessera.comm.message.Envelope;
import tessera.comm.message.Window;
import tessera.comm.profile.Profiler;
import tessera.comm.transport.Counters;

/**
 * A set of ranks that exchange messages, as one of them sees it.
 *
 * <p>The barrier, the broadcasts, reductions, scans, gathers, scatters and alltoalls, {@link #split}, {@link #agree} and
 * {@link #onRoot} are <em>collective</em>: every rank must call them in the same order, with the same root, operator and
 * counts, or the job fails with a message that says how they differed. They work in place on the caller's windows, with
 * at most a few hundred kB of scratch space, in O(log P) steps unless stated. Whatever ends up on every rank has the same
 * bits on every rank. Where there is a block for each rank, the blocks lie end to end in rank order.
 *
 * <p>All the communicators of one rank are for one thread at a time.
 */
public final class Communicator extends Gathering {
    /** As the source of a receive: whichever rank's message comes first. */
    public static final int ANY_SOURCE = Envelope.ANY_SOURCE;

    private record Cached(Object value, int run) {}

    private final Map<Object, Cached> cache = new HashMap<>();
    private @Nullable Communicator alone;

    Communicator(LocalRank local, Group group) {
        super(local, group);
    }

    /** Prints a line to standard output if this is rank 0. */
    public void println(@Nullable Object line) {
        if (rank() == 0) {
            System.out.println(line);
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

    /** The communicator of this rank alone. */
    public Communicator alone() {
        if (alone == null) {
            alone = size() == 1 ? this : new Communicator(local, group.alone());
        }
        return alone;
    }

    /**
     * A communicator of this rank alone for one job among many, such as the fit of a group. Unlike {@link #alone} it shares
     * no state with the rank's other communicators, so a second thread may use it, and it reports one BLAS thread, so
     * results do not depend on the rank's share of the cores.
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
        Round round = group.begin(Kind.SPLIT, NONE, ElementType.INT);
        local.collectives.allgather(
                round, Window.of(new int[] {colour, key}), Window.of(all), Counts.equalBlocks(2, size()));
        return new Communicator(local, group.split(all));
    }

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
            Agreement.settle(group, e);
            throw new AssertionError("settle throws when any rank has an error", e);
        }
        Agreement.settle(group, null);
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

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size() + " (" + transport() + ")";
    }
}
