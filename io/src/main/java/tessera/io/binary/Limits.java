package tessera.io.binary;

import java.util.Locale;
import tessera.io.binary.FileKind.Fault;
import tessera.io.file.RankCapacity;

/** What a binary file may claim. Each limit is checked before the memory is taken. */
public final class Limits {
    public static final int MAX_COLUMNS = 100_000;
    public static final int MAX_ROWS_PER_RANK = RankCapacity.MAX_ROWS;

    /** The most rows that the origin of a row can count. */
    public static final long MAX_ROWS_PER_FILE = (1L << 40) - 1;

    /** The size of a schema or an index. */
    public static final int MAX_METADATA_BYTES = 256 << 20;

    /** The size, decompressed, of what must be read in one piece: a page, a buffer or a chunk. */
    public static final int MAX_BLOCK_BYTES = Integer.MAX_VALUE - 64;

    /** No codec makes more bytes than this of one: zstd's limit, for a run of equal ones. */
    public static final int MAX_GROWTH = 1 << 15;

    private Limits() {}

    /** Returns a count that a file states, unless it is negative or above the limit. */
    public static long check(long count, long limit, String what) throws Fault {
        if (count < 0) {
            throw new Fault("it is damaged: it claims " + count + " " + what);
        }
        if (count > limit) {
            throw new Fault(String.format(Locale.ROOT, "it claims %,d %s, and the limit is %,d", count, what, limit));
        }
        return count;
    }

    public static int check(long count, int limit, String what) throws Fault {
        return (int) check(count, (long) limit, what);
    }
}
