package tessera.io.arrow;

import static tessera.io.ipc.BatchSequence.ARROW;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.binary.Sink;
import tessera.io.binary.StoredLevels;
import tessera.io.ipc.ArrowBatch;
import tessera.io.ipc.ArrowColumn;
import tessera.io.ipc.BatchSequence;
import tessera.io.ipc.MessageReader;
import tessera.io.ipc.SchemaFlattener;
import tessera.table.Categories;
import tessera.table.Column;
import tessera.table.TextColumn;
import tessera.table.text.Excerpt;

/**
 * Reads an Arrow IPC stream a batch at a time, on one rank, as from a child process. It never reads ahead and never
 * communicates. Bad input is a {@link tessera.comm.TesseraException} on this rank.
 */
public final class ArrowStreamReader {
    private final String name;
    private final MessageReader messages;
    private final List<ArrowColumn> schema;

    /** So that thousands of small batches share one copy of a factor's levels. */
    private final Map<Categories, Categories> knownLevels = new HashMap<>();

    /**
     * Reads the schema.
     *
     * @param name what messages call the stream
     */
    public ArrowStreamReader(InputStream in, String name) {
        this.name = name;
        messages = new MessageReader(in);
        schema = ARROW.guard(name, () -> supported(SchemaFlattener.of(messages.schema())));
    }

    public List<String> names() {
        return schema.stream().map(column -> column.field().name()).toList();
    }

    /**
     * The columns of the next batch, or empty at the stream's end mark. Integers are plain numbers unless one in this batch
     * is beyond 2^53.
     */
    public Optional<List<Column>> next() {
        return ARROW.guard(name, () -> {
            Optional<ArrowBatch> batch = messages.nextBatch();
            return batch.isEmpty() ? Optional.empty() : Optional.of(columns(batch.get()));
        });
    }

    private List<Column> columns(ArrowBatch batch) throws IOException {
        int rows = Limits.check(batch.rows(), Limits.MAX_ROWS_PER_RANK, "rows in a batch");
        List<Sink> sinks = schema.stream()
                .map(column -> new Sink(column.field().kind(), rows))
                .toList();
        var file = new BatchSequence(schema, List.of(batch));
        file.readInto(sinks, IntStream.range(0, sinks.size()).toArray(), 0, rows, 0);
        var columns = new ArrayList<Column>();
        for (int j = 0; j < sinks.size(); j++) {
            DeclaredColumn field = file.fields().get(j);
            Column column = sinks.get(j).finish();
            if (field.levels() != DeclaredColumn.Levels.NONE) {
                TextColumn factor = new StoredLevels(field.kind(), field.levels())
                        .add(file, j)
                        .factor(column);
                column = factor.withCategories(
                        knownLevels.computeIfAbsent(factor.categories().orElseThrow(), levels -> levels));
            }
            columns.add(column);
        }
        return List.copyOf(columns);
    }

    private static List<ArrowColumn> supported(List<ArrowColumn> schema) throws Fault {
        for (ArrowColumn column : schema) {
            if (column.field().kind() == DeclaredColumn.Kind.UNSUPPORTED) {
                throw new Fault("its column '" + Excerpt.of(column.field().name()) + "' holds "
                        + column.field().storedAs() + ", which a table cannot");
            }
        }
        return schema;
    }
}
