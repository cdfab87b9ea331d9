package tessera.glm.design;

import java.util.BitSet;
import java.util.function.IntConsumer;
import tessera.comm.Communicator;
import tessera.comm.Op;

/**
 * A rank's rows, and which of them lack a value.
 *
 * @param first the global index of the first
 * @param completeCount the number of complete rows on all ranks together
 */
public record RowSet(Communicator world, long first, int count, BitSet incomplete, long completeCount) {
    /** Collective. */
    static RowSet of(Communicator world, int count, BitSet incomplete) {
        long first = world.exclusiveScan((long) count, Op.SUM);
        long complete = world.allreduce((long) count - incomplete.cardinality(), Op.SUM);
        return new RowSet(world, first, count, incomplete, complete);
    }

    /** Visits those among {@code count} rows that lack a value, by their distance from {@code firstRow}. */
    void forEachIncomplete(int firstRow, int count, IntConsumer action) {
        if (!incomplete.isEmpty()) {
            incomplete.get(firstRow, firstRow + count).stream().forEach(action);
        }
    }
}
