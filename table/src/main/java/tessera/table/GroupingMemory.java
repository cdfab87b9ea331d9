package tessera.table;

import java.util.Locale;
import tessera.comm.memory.Heap;

/**
 * Refuses a step of {@link Table#partitionBy} that would run out of memory. Rows that are in order need no copy, so each step
 * asks for its own room, while the error names the memory that would do for all. Its methods are collective.
 */
final class GroupingMemory {
    /** The rows are copied when they move to their ranks, and again when they are sorted there. */
    private static final int COPIES = 2;

    /** For finding the keys and their order. */
    private static final int INDEX_BYTES_PER_ROW = 24;

    /** For the rows' origins, which no longer follow one another in a copy. */
    private static final int ORIGIN_BYTES_PER_ROW = 40;

    private static final int ALL_BYTES_PER_ROW = COPIES * (INDEX_BYTES_PER_ROW + ORIGIN_BYTES_PER_ROW);

    private final Table table;
    private final String work;

    GroupingMemory(Table table) {
        this.table = table;
        work = String.format(Locale.ROOT, "Grouping %,d rows, which cannot be done in pieces,", table.rowCount());
    }

    /** The table in memory, with room to index its keys. */
    Table load() {
        Table whole = table.inMemory(work, COPIES, ALL_BYTES_PER_ROW);
        require(whole, (double) INDEX_BYTES_PER_ROW * whole.localRowCount());
        return whole;
    }

    void requireCopy(Table rows) {
        require(rows, rows.bytes() + (double) ORIGIN_BYTES_PER_ROW * rows.localRowCount());
    }

    private void require(Table rows, double bytes) {
        var heap = new Heap(table.communicator());
        table.communicator().agree(() -> {
            if (!heap.canHold(bytes)) {
                throw heap.shortage(work, COPIES * rows.bytes() + (double) ALL_BYTES_PER_ROW * rows.localRowCount());
            }
        });
    }
}
