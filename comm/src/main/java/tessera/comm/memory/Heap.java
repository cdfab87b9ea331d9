package tessera.comm.memory;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import tessera.comm.Communicator;
import tessera.comm.JobOption;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;

/**
 * The heap as one rank sees it. Sizes are for one rank, and every rank of the process is taken to need as much. A question
 * whose answer depends on the garbage runs the collector.
 */
public final class Heap {
    /** Work is planned to fill at most this share, which leaves room for buffers and for the collector. */
    private static final double COMFORTABLE = 0.8;

    /** Work that would fill more than this share is refused. */
    private static final double FULL = 0.92;

    private static final double MIB = 0x1p20;
    private static final double LARGEST = (double) Runtime.getRuntime().maxMemory();

    /** G1 divides the heap into about 2,048 regions, and gives whole ones to an array that fills half of one. */
    private static final double REGION =
            Math.clamp(Math.pow(2, Math.getExponent(LARGEST / 2048 - 1) + 1), MIB, 32 * MIB);

    private final double ranksInProcess;
    private final boolean hasOtherProcesses;

    public Heap(Communicator world) {
        ranksInProcess = Math.rint(LARGEST / (double) world.resources().heapBytes());
        hasOtherProcesses = world.size() > ranksInProcess;
    }

    /** What an array with this many bytes of values takes. */
    public static double ofArray(double bytes) {
        return bytes < REGION / 2 ? bytes : REGION * Math.floor(bytes / REGION + 1);
    }

    /** Whether this much more fits with room to spare. Work that can go to disk does so otherwise. */
    public boolean hasRoom(double bytes) {
        return fits(bytes, COMFORTABLE);
    }

    /** Throws a {@link #shortage} on this rank alone, unless this much more fits at all. */
    public void require(String work, double bytes) {
        if (!canHold(bytes)) {
            throw shortage(work, bytes);
        }
    }

    /** Whether this much more fits at all. */
    public boolean canHold(double bytes) {
        return fits(bytes, FULL);
    }

    /**
     * The error for work that needs this much more, with the size of a heap that would do.
     *
     * @param work the subject of the sentence, such as "Grouping 9,000 rows"
     */
    public TesseraException shortage(String work, double bytes) {
        double needed = Math.max(LARGEST, live() + ranksInProcess * bytes) / COMFORTABLE + 16 * MIB;
        long mebibytes = new BigDecimal(needed / MIB)
                .round(new MathContext(2, RoundingMode.CEILING))
                .longValue();
        return new TesseraException(
                String.format(
                        Locale.ROOT,
                        "%s needs about %,d MiB of memory%s, and the heap has %,.0f MiB.%s",
                        work,
                        mebibytes,
                        hasOtherProcesses ? " in each process" : "",
                        LARGEST / MIB,
                        hasOtherProcesses ? " More nodes would share the load." : ""),
                Remedy.of(JobOption.MEMORY, mebibytes + "m").when("For that much"));
    }

    private boolean fits(double bytes, double share) {
        double spare = share * LARGEST - ranksInProcess * bytes;
        // Less than this is no more than the buffers that all work takes without asking.
        if (ranksInProcess * bytes < LARGEST / 256 || used() <= spare) {
            return true;
        }
        return spare > 0 && live() <= spare;
    }

    private static double live() {
        System.gc();
        return used();
    }

    private static double used() {
        return (double)
                (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    }
}
