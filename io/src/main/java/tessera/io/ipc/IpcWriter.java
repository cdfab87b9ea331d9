package tessera.io.ipc;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import tessera.io.binary.StoredColumn;
import tessera.io.ipc.MetadataEncoder.Extent;
import tessera.table.Categories;
import tessera.table.Column;

/**
 * Writes an Arrow IPC stream on one rank, as to a child process: {@link #start}, any batches, and {@link #finish}. It
 * never communicates, and neither flushes nor closes its stream.
 */
public final class IpcWriter {
    private final OutputStream out;
    private final List<StoredColumn> schema;
    private final Optional<BufferCodec> codec;
    private final List<Extent> dictionaries = new ArrayList<>();
    private long written;

    /** The schema is {@link StoredColumn#of} the table, or of the columns, that the batches come from. */
    public IpcWriter(OutputStream out, List<StoredColumn> schema) {
        this(out, schema, Optional.empty());
    }

    IpcWriter(OutputStream out, List<StoredColumn> schema, Optional<BufferCodec> codec) {
        this.out = out;
        this.schema = schema;
        this.codec = codec;
    }

    /** Writes the schema, and the levels of its factors. */
    public void start() throws IOException {
        writeSchema();
        for (int j = 0; j < schema.size(); j++) {
            Optional<Column> levels = schema.get(j).levels().map(Categories::values);
            if (levels.isPresent()) {
                List<StoredColumn> type = List.of(schema.get(j).dictionary());
                dictionaries.add(
                        write(type, List.of(levels.get()), 0, levels.get().size(), OptionalInt.of(j)));
            }
        }
    }

    void writeSchema() throws IOException {
        message(MetadataEncoder.schema(schema));
    }

    /** Where {@link #start} put the dictionaries, among all that this writer wrote. */
    List<Extent> dictionaries() {
        return dictionaries;
    }

    /** Writes all the rows of some columns as one batch. */
    public void write(List<Column> columns) throws IOException {
        write(columns, 0, columns.isEmpty() ? 0 : columns.getFirst().size());
    }

    /** Writes the mark of the stream's end. */
    public void finish() throws IOException {
        message(new byte[0]);
    }

    /** Returns where the batch is among all that this writer wrote. */
    Extent write(List<Column> columns, int from, int to) throws IOException {
        return write(schema, columns, from, to, OptionalInt.empty());
    }

    private Extent write(List<StoredColumn> types, List<Column> columns, int from, int to, OptionalInt dictionaryId)
            throws IOException {
        var buffers = new ArrayList<byte[]>();
        var encoder = new ArrayEncoder(from, to, length -> {
            buffers.add(new byte[length]);
            return ByteBuffer.wrap(buffers.getLast());
        });
        var nullCounts = new int[columns.size()];
        for (int j = 0; j < nullCounts.length; j++) {
            nullCounts[j] = encoder.encode(types.get(j), columns.get(j));
        }
        for (int k = 0; codec.isPresent() && k < buffers.size(); k++) {
            buffers.set(k, compress(buffers.get(k), codec.get()));
        }
        long start = written;
        message(MetadataEncoder.batch(to - from, nullCounts, buffers, codec, dictionaryId));
        var extent = new Extent(start, written - start, MetadataEncoder.bodyLength(buffers));
        for (byte[] buffer : buffers) {
            writePadded(buffer);
        }
        return extent;
    }

    private static byte[] compress(byte[] plain, BufferCodec codec) throws IOException {
        if (plain.length == 0) {
            return plain;
        }
        byte[] packed = codec.compress(plain);
        return littleEndian(Long.BYTES + packed.length)
                .putLong(plain.length)
                .put(packed)
                .array();
    }

    private void message(byte[] metadata) throws IOException {
        writePadded(littleEndian(Long.BYTES)
                .putInt(MessageReader.CONTINUATION)
                .putInt((int) MetadataEncoder.padded(metadata.length))
                .array());
        writePadded(metadata);
    }

    private void writePadded(byte[] bytes) throws IOException {
        out.write(bytes);
        out.write(new byte[(int) (MetadataEncoder.padded(bytes.length) - bytes.length)]);
        written += MetadataEncoder.padded(bytes.length);
    }

    static ByteBuffer littleEndian(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
