package tessera.comm.message;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tessera.comm.Op;
import tessera.comm.Slice;

/**
 * What all ranks must agree on in one collective. It travels with each of the collective's messages, so that a
 * disagreement is reported instead of mixing up data.
 *
 * @param sequence how many collectives the communicator has begun, this one included
 * @param root the root's rank in the communicator, or {@link #NONE}
 * @param count the number of elements, or {@link #NONE} where ranks may differ
 * @param layout a hash of the counts per rank or of the reducing function, or 0
 */
public record Call(
        Kind kind,
        long sequence,
        int root,
        Slice.Type type,
        int count,
        int layout,
        @Nullable Op op) {
    public static final int NONE = -1;

    /** The bits of a sequence number from this one up count the runs of a session. */
    public static final int RUN_SHIFT = 40;

    public enum Kind {
        BARRIER,
        BROADCAST,
        START_BROADCAST,
        REDUCE,
        ALLREDUCE,
        COMBINE,
        REDUCE_SCATTER,
        SCAN,
        EXCLUSIVE_SCAN,
        GATHER,
        SCATTER,
        ALLGATHER,
        ALLTOALL,
        SPLIT,
        AGREE
    }

    /** The sequence number within its run. */
    public long number() {
        return sequence % (1L << RUN_SHIFT);
    }

    /** A hash that is the same in every process, unlike that of an enum. */
    public int fingerprint() {
        int names = (kind.name().hashCode() * 31 + type.name().hashCode()) * 31
                + (op == null ? 0 : op.name().hashCode());
        return ((names * 1_000_003 + root) * 1_000_003 + count) * 1_000_003 + layout;
    }

    /** Written out, since every job compares calls, and linking a record's own method adds 10 ms to its start. */
    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Call other
                && kind == other.kind
                && sequence == other.sequence
                && root == other.root
                && type == other.type
                && count == other.count
                && layout == other.layout
                && op == other.op;
    }

    @Override
    public int hashCode() {
        return 31 * fingerprint() + Long.hashCode(sequence);
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ')
                + (op == null ? "" : " (" + op + ")")
                + (count == NONE ? "" : " of " + type.describe(count))
                + (root == NONE ? "" : " with root " + root);
    }
}
