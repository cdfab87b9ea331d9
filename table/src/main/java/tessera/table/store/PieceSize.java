package tessera.table.store;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.memory.Heap;

/** Whether rows stay in memory, and how large their pieces are if not. */
public final class PieceSize {
    /** What a distinct string takes beside its characters, while a dictionary is being built. */
    public static final int BYTES_PER_STRING = 112;

    /** A column of doubles is then too small to need whole regions of the heap. */
    private static final int MOST_ROWS = 1 << 15;

    private static final long MOST_BYTES = 32 << 20;
    private static final int SHARE_OF_HEAP = 10;

    /** Room in each row for what is computed from it, such as the values of a formula. */
    private static final int WORKING_BYTES = 128;

    private static final ScopedValue<Integer> FORCED_ROWS = ScopedValue.newInstance();

    private PieceSize() {}

    /** Runs this rank's work as if no rows fitted in memory, in pieces of at most this many, so that tests can use small data. */
    public static <T extends @Nullable Object> T forced(int rows, Supplier<T> work) {
        return ScopedValue.where(FORCED_ROWS, rows).call(work::get);
    }

    /** Whether every rank has room for the bytes that it names. Collective. */
    public static boolean fitsWhole(Communicator world, double bytes) {
        return world.all(!FORCED_ROWS.isBound() && new Heap(world).hasRoom(bytes));
    }

    /** About how much memory one piece may take. */
    public static long bytes(Communicator world) {
        return Math.min(MOST_BYTES, world.resources().heapBytes() / SHARE_OF_HEAP);
    }

    /** How many rows of this size make a piece. */
    public static int rows(Communicator world, double bytesPerRow) {
        return FORCED_ROWS.orElse(
                Math.clamp((long) ((double) bytes(world) / (bytesPerRow + WORKING_BYTES)), 1, MOST_ROWS));
    }
}
