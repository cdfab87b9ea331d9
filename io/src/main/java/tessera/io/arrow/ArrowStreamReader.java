package tessera.io.arrow;

import static tessera.io.arrow.BatchSequence.ARROW;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.binary.Sink;
import tessera.table.Column;
import tessera.table.text.Excerpt;

/**
 * Reads an Arrow IPC stream a batch at a time, on one rank, as from a child process. It never reads ahead and never
 * communicates. Bad input is a {@link tessera.comm.TesseraException} on this rank.
 */
public final class ArrowStreamReader {
    private final String name;
    private final MessageReader messages;
    private final List<ArrowColumn> leaves;

    /**
     * Reads the schema.
     *
     * @param name what messages call the stream
     */
    public ArrowStreamReader(InputStream in, String name) {
        this.name = name;
        messages = new MessageReader(new Source(in));
        leaves = ARROW.guard(name, () -> supported(SchemaFlattener.of(messages.schema())));
    }

    public List<String> names() {
        return leaves.stream().map(leaf -> leaf.field().name()).toList();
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
        List<Sink> sinks =
                leaves.stream().map(leaf -> new Sink(leaf.field().kind(), rows)).toList();
        new BatchSequence(leaves, List.of(batch), () -> {})
                .readInto(sinks, IntStream.range(0, sinks.size()).toArray(), 0, rows, 0);
        return sinks.stream().map(Sink::finish).toList();
    }

    private static List<ArrowColumn> supported(List<ArrowColumn> leaves) throws Fault {
        for (ArrowColumn leaf : leaves) {
            if (leaf.field().kind() == DeclaredColumn.Kind.UNSUPPORTED) {
                throw new Fault("its column '" + Excerpt.of(leaf.field().name()) + "' holds "
                        + leaf.field().storedAs() + ", which a table cannot");
            }
        }
        return leaves;
    }

    record Source(InputStream in) implements MessageReader.Source {
        @Override
        public byte[] next(int length) throws IOException {
            return in.readNBytes(length);
        }

        @Override
        public IpcBatch.Body body(long length) throws IOException {
            byte[] bytes = next(Limits.check(length, Limits.MAX_BLOCK_BYTES, "bytes in a batch"));
            if (bytes.length < length) {
                throw new EOFException();
            }
            return (offset, count) ->
                    ByteBuffer.wrap(bytes).slice((int) offset, count).order(ByteOrder.LITTLE_ENDIAN);
        }
    }
}
