package tessera.io.arrow;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tessera.io.binary.StoredColumn;
import tessera.io.ipc.IpcWriter;
import tessera.table.Column;
import tessera.table.Table;

/**
 * Writes an Arrow IPC stream on one rank, as to a child process: {@link #start}, any batches, and {@link #finish}. None of
 * those communicates, or flushes or closes the stream.
 */
public final class ArrowStreamWriter {
    private final IpcWriter writer;

    /** For batches of rows from a table, with the types that fit all its rows on all ranks. Collective. */
    public ArrowStreamWriter(OutputStream out, Table table) {
        writer = new IpcWriter(out, StoredColumn.of(table));
    }

    /** For batches of rows from these columns. Not collective. */
    public ArrowStreamWriter(OutputStream out, List<String> names, List<Column> columns) {
        writer = new IpcWriter(out, StoredColumn.of(names, columns));
    }

    /** Writes the schema, and the levels of its factors. */
    public void start() throws IOException {
        writer.start();
    }

    /** Writes all the rows of some columns as one batch. */
    public void write(List<Column> columns) throws IOException {
        writer.write(columns);
    }

    /** Writes the mark of the stream's end. */
    public void finish() throws IOException {
        writer.finish();
    }
}
