package tessera.glm.design;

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
    /** Collective. */
    static RowSet of(Communicator world, int count, BitSet incomplete) {
        long first = world.exclusiveScan((long) count, Op.SUM);
        long complete = world.allreduce((long) count - incomplete.cardinality(), Op.SUM);
        return new RowSet(world, first, count, incomplete, complete);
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
