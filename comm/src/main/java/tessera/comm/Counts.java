package tessera.comm;

import java.util.Arrays;
import tessera.comm.collective.Blocks;
import tessera.comm.message.ElementType;
import tessera.comm.message.Window;

/** The checks on the counts of a collective that has one block for each rank. */
final class Counts {
    private Counts() {}

    static Blocks blocks(int[] counts, int ranks) {
        if (counts.length != ranks) {
            throw new TesseraException("Expected a count for each of " + ranks + " ranks, not " + counts.length + ".");
        }
        long total = 0;
        for (int r = 0; r < ranks; r++) {
            if (counts[r] < 0) {
                throw new TesseraException("The count for rank " + r + " is negative: " + counts[r] + ".");
            }
            total += counts[r];
        }
        if (total > Integer.MAX_VALUE) {
            throw new TesseraException("The ranks' blocks add up to more elements than one array can hold.");
        }
        return Blocks.of(counts);
    }

    static Blocks equalBlocks(int count, int ranks) {
        int[] counts = new int[ranks];
        Arrays.fill(counts, count);
        return blocks(counts, ranks);
    }

    static void requireWhole(Blocks blocks, Window all, ElementType type) {
        if (all.length != blocks.total() || all.type != type) {
            throw new TesseraException("The ranks' blocks add up to " + type.describe(blocks.total())
                    + ", but their window holds " + all + ".");
        }
    }

    static void requireBlock(Blocks blocks, Window mine, int rank) {
        if (mine.length != blocks.count(rank)) {
            throw new TesseraException("The count for rank " + rank + " is " + blocks.count(rank)
                    + ", but its window holds " + mine + ".");
        }
    }

    static Window[] cut(Blocks blocks, Window all) {
        requireWhole(blocks, all, all.type);
        return blocks.cut(all);
    }
}
