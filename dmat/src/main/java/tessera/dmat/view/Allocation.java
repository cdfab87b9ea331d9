package tessera.dmat.view;

import java.util.Locale;
import java.util.function.Supplier;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.comm.memory.Heap;
import tessera.dmat.local.Tile;
import tessera.grid.Layout;

/** Makes room for a rank's part of a matrix, or tells all ranks why there is none. */
final class Allocation {
    /** The longest array that every JVM allows. */
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    /** Parts with fewer entries are made without asking the other ranks. */
    private static final int SMALL = 1 << 20;

    private Allocation() {}

    static Tile zeros(Layout layout, Slice.Type type) {
        return checked(
                layout,
                type,
                () -> Tile.zeros(
                        type, layout.rows().localLength(), layout.cols().localLength()));
    }

    /** An array of exactly this rank's entries. */
    static double[] doubles(Layout layout) {
        return checked(
                layout,
                Slice.Type.DOUBLE,
                () -> new double[layout.rows().localLength() * layout.cols().localLength()]);
    }

    private static <T> T checked(Layout layout, Slice.Type type, Supplier<T> allocation) {
        double rows = (double) layout.rows().longestPart();
        double cols = (double) layout.cols().longestPart();
        if (Math.max(rows, cols) < SMALL && rows * cols < SMALL) {
            return allocation.get();
        }
        Communicator world = layout.rows().team().world();
        if (Math.max(rows, cols) > LONGEST_ARRAY || Tile.capacity((long) rows, (long) cols) > LONGEST_ARRAY) {
            throw tooLong(layout);
        }
        return world.agree(() -> allocateWithin(layout, type, world, allocation));
    }

    private static <T> T allocateWithin(Layout layout, Slice.Type type, Communicator world, Supplier<T> allocation) {
        double bytes = (double) type.bytes
                * layout.rows().localLength()
                * layout.cols().localLength();
        try {
            if (bytes <= (double) world.resources().heapBytes()) {
                return allocation.get();
            }
        } catch (OutOfMemoryError _) {
            // Other objects have taken the room, and the advice counts them.
        }
        throw new Heap(world)
                .shortage(
                        describe(layout) + ". "
                                + (isGathered(layout) ? "Leave it distributed instead of gathering it. " : "")
                                + "Making it",
                        bytes);
    }

    private static TesseraException tooLong(Layout layout) {
        double ranks = Math.ceil(
                (double) layout.rows().length() * (double) layout.cols().length() / LONGEST_ARRAY);
        String wayOut = isGathered(layout)
                ? "Leave it distributed instead of gathering it"
                : String.format(
                        Locale.ROOT,
                        "Use at least %.0f such ranks",
                        Math.max(layout.rows().team().world().size() + 1, ranks));
        return new TesseraException(
                describe(layout) + ", but one rank can hold at most 16 GiB of one matrix. " + wayOut + ".");
    }

    private static boolean isGathered(Layout layout) {
        int ranks = layout.rows().team().world().size();
        return ranks > 1 && layout.copies().size() == ranks;
    }

    private static String describe(Layout layout) {
        long rows = layout.rows().length();
        long cols = layout.cols().length();
        return "A " + rows + " x " + cols + " matrix takes " + size(8.0 * rows * cols) + ", of which "
                + size(8 * layout.largestPart()) + " would be on one rank";
    }

    private static String size(double bytes) {
        return bytes < 0x1p30
                ? String.format(Locale.ROOT, "%.0f MiB", bytes / 0x1p20)
                : String.format(Locale.ROOT, "%,.1f GiB", bytes / 0x1p30);
    }
}
