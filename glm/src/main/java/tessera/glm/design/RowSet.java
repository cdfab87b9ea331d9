package tessera.glm.design;

import java.util.Arrays;
import java.util.BitSet;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.dmat.local.Tile;

/**
 * A rank's rows, and which of them lack a value.
 *
 * @param first the global index of the first
 * @param completeCount the number of complete rows on all ranks together
 */
public record RowSet(Communicator world, long first, int count, BitSet incomplete, long completeCount) {
    /** Rows are sampled in runs of this many, which share their cache lines. */
    private static final int RUN = 16;

    /** Collective. */
    static RowSet of(Communicator world, int count, BitSet incomplete) {
        long first = world.exclusiveScan((long) count, Op.SUM);
        long complete = world.allreduce((long) count - incomplete.cardinality(), Op.SUM);
        return new RowSet(world, first, count, incomplete, complete);
    }

    /** This rank's part of a sample of about one complete row in {@code rate}, which is the same on any layout. */
    public int[] sample(int rate) {
        var chosen = new int[Math.min(count, 1024)];
        int size = 0;
        for (long run = first / RUN; run * RUN < first + count; run++) {
            // Multiples of the golden ratio spread evenly, and fall in with no period that the data may have.
            if ((run * 0x9E3779B97F4A7C15L) >>> 1 <= Long.MAX_VALUE / rate) {
                chosen = size + RUN > chosen.length ? Arrays.copyOf(chosen, 2 * size + RUN) : chosen;
                for (long row = Math.max(run * RUN - first, 0); row < Math.min((run + 1) * RUN - first, count); row++) {
                    chosen[size] = (int) row;
                    size += incomplete.get((int) row) ? 0 : 1;
                }
            }
        }
        return Arrays.copyOf(chosen, size);
    }

    void clearIncomplete(int firstRow, Tile block) {
        int end = firstRow + block.rows();
        for (int row = incomplete.nextSetBit(firstRow); row >= 0 && row < end; row = incomplete.nextSetBit(row + 1)) {
            for (int j = 0; j < block.cols(); j++) {
                block.set(row - firstRow, j, 0);
            }
        }
    }
}
