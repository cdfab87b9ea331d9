package tessera.dmat.view;

import java.util.Locale;
import tessera.comm.Communicator;
import tessera.comm.JobOption;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.dmat.local.Tile;
import tessera.grid.Layout;

/** Makes room for a rank's part of a matrix, or tells all ranks why there is none. */
final class Allocation {
    /** The longest array that every JVM allows. */
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    /** Parts with fewer entries are made without asking the other ranks. */
    private static final int SMALL = 1 << 20;

    private Allocation() {}

    static Tile zeros(Layout layout) {
        double rows = (double) layout.rows().longestPart();
        double cols = (double) layout.cols().longestPart();
        if (Math.max(rows, cols) < SMALL && rows * cols < SMALL) {
            return allocate(layout);
        }
        Communicator world = layout.rows().team().world();
        if (Math.max(rows, cols) > LONGEST_ARRAY || Tile.capacity((long) rows, (long) cols) > LONGEST_ARRAY) {
            throw refusal(layout, "one rank can hold at most 16 GiB of one matrix", 8.0 * LONGEST_ARRAY);
        }
        return world.agree(() -> allocateWithin(layout, world.resources().heapBytes()));
    }

    private static Tile allocateWithin(Layout layout, long heap) {
        Remedy remedy = Remedy.of(JobOption.MEMORY).when("For more memory");
        if (8.0 * layout.rows().localLength() * layout.cols().localLength() > heap) {
            throw refusal(layout, "a rank has " + size((double) heap), (double) heap, remedy);
        }
        try {
            return allocate(layout);
        } catch (OutOfMemoryError _) {
            throw refusal(
                    layout,
                    "too little of a rank's " + size((double) heap) + " is free",
                    4 * layout.largestPart(),
                    remedy);
        }
    }

    private static Tile allocate(Layout layout) {
        return Tile.zeros(layout.rows().localLength(), layout.cols().localLength());
    }

    private static TesseraException refusal(Layout layout, String limit, double bytesPerRank, Remedy... remedies) {
        long rows = layout.rows().length();
        long cols = layout.cols().length();
        double bytes = 8.0 * rows * cols;
        int ranks = layout.rows().team().world().size();
        String wayOut = ranks > 1 && layout.copies().size() == ranks
                ? "Leave it distributed instead of gathering it"
                : String.format(
                        Locale.ROOT,
                        "Use at least %.0f such ranks",
                        Math.max(ranks + 1, Math.ceil(bytes / bytesPerRank)));
        return new TesseraException(
                "A " + rows + " x " + cols + " matrix takes " + size(bytes) + ", of which "
                        + size(8 * layout.largestPart()) + " would be on one rank, but " + limit + ". " + wayOut + ".",
                remedies);
    }

    private static String size(double bytes) {
        return bytes < 0x1p30
                ? String.format(Locale.ROOT, "%.0f MiB", bytes / 0x1p20)
                : String.format(Locale.ROOT, "%,.1f GiB", bytes / 0x1p30);
    }
}
