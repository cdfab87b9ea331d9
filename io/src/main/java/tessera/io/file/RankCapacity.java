package tessera.io.file;

import java.util.Locale;
import tessera.comm.JobOption;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;

/** Whether a rank can hold its share of a table, checked before the memory is taken. */
public final class RankCapacity {
    public static final int MAX_ROWS = Integer.MAX_VALUE - 64;

    private RankCapacity() {}

    /** Throws on this rank alone. */
    public static void require(String file, long rows, double bytes, long heapBytes) {
        if (rows > MAX_ROWS) {
            throw new TesseraException(String.format(
                    Locale.ROOT,
                    "%s is too large: each rank would get %,d rows, and can hold %,d. Use more ranks.",
                    FileFailure.subject(file),
                    rows,
                    MAX_ROWS));
        }
        if (bytes > (double) heapBytes) {
            throw new TesseraException(
                    String.format(
                            Locale.ROOT,
                            "%s is too large: each rank would get %,d rows, which take %,.0f MiB, but has room for %,d MiB."
                                    + " Use more nodes, or read fewer columns.",
                            FileFailure.subject(file),
                            rows,
                            bytes / 0x1p20,
                            heapBytes >> 20),
                    Remedy.of(JobOption.MEMORY).when("For more memory"));
        }
    }
}
