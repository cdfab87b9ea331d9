package tessera.comm.collective;

import java.util.Arrays;
import tessera.comm.Slice;
import tessera.comm.TesseraException;

/** The division of a slice into consecutive blocks, one for each rank. */
public final class Blocks {
    /** Block r is from {@code starts[r]} up to {@code starts[r + 1]}. */
    public final int[] starts;

    private Blocks(int[] starts) {
        this.starts = starts;
    }

    public static Blocks of(int[] counts, int ranks) {
        if (counts.length != ranks) {
            throw new TesseraException("Expected a count for each of " + ranks + " ranks, not " + counts.length + ".");
        }
        int[] starts = new int[ranks + 1];
        for (int r = 0; r < ranks; r++) {
            if (counts[r] < 0) {
                throw new TesseraException("The count for rank " + r + " is negative: " + counts[r] + ".");
            }
            if (counts[r] > Integer.MAX_VALUE - starts[r]) {
                throw new TesseraException("The ranks' blocks add up to more elements than one array can hold.");
            }
            starts[r + 1] = starts[r] + counts[r];
        }
        return new Blocks(starts);
    }

    public static Blocks equal(int count, int ranks) {
        int[] counts = new int[ranks];
        Arrays.fill(counts, count);
        return of(counts, ranks);
    }

    public void requireWhole(Slice all, Slice.Type type) {
        if (all.length() != total() || all.type() != type) {
            throw new TesseraException(
                    "The ranks' blocks add up to " + type.describe(total()) + ", but their slice holds " + all + ".");
        }
    }

    public void requireBlock(Slice mine, int rank) {
        if (mine.length() != count(rank)) {
            throw new TesseraException(
                    "The count for rank " + rank + " is " + count(rank) + ", but its slice holds " + mine + ".");
        }
    }

    public int total() {
        return starts[starts.length - 1];
    }

    public int count(int rank) {
        return starts[rank + 1] - starts[rank];
    }

    public Slice block(Slice all, int rank) {
        return range(all, rank, rank + 1);
    }

    Slice range(Slice all, int from, int to) {
        return all.slice(starts[from], starts[to] - starts[from]);
    }

    public Slice[] cut(Slice all) {
        requireWhole(all, all.type());
        Slice[] blocks = new Slice[starts.length - 1];
        Arrays.setAll(blocks, r -> block(all, r));
        return blocks;
    }
}
