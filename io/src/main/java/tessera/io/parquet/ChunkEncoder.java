package tessera.io.parquet;

import dev.hardwood.InMemoryOutputFile;
import dev.hardwood.OutputFile;
import dev.hardwood.metadata.ColumnOrder;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnBatch;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.io.binary.StoredColumn;
import tessera.io.ipc.EmbeddedSchema;
import tessera.table.Column;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.TextColumn;
import tessera.table.text.DistinctStrings;

/**
 * Encodes some rows of a few columns. Hardwood writes only whole files, so it is given a file in memory with just those
 * columns. A missing value becomes a null.
 */
final class ChunkEncoder {
    /** How much is converted and handed over at a time. */
    private static final int STEP_BYTES = 4 << 20;

    /** Hardwood takes buffers for each column of a file, however few its rows. */
    private static final int MOST_COLUMNS = 64;

    // Bounds on what Hardwood holds of a row group, with its dictionaries.
    private static final long MOST_BYTES_PER_VALUE = 96;
    private static final long MOST_COPIES_OF_TEXT = 6;

    private final CompressionCodec codec;

    ChunkEncoder(CompressionCodec codec) {
        this.codec = codec;
    }

    /** For exactly one row group of these rows. Hardwood sizes its buffers by the target, so the target must be tight. */
    private WriterConfig config(List<Column> columns, int from, int to) {
        long bytes = STEP_BYTES + MOST_BYTES_PER_VALUE * columns.size() * (to - from);
        for (Column column : columns) {
            bytes += MOST_COPIES_OF_TEXT * StoredColumn.textBytes(column, from, to);
        }
        return WriterConfig.builder()
                .codec(codec)
                .rowGroupTargetRows(Integer.MAX_VALUE)
                .rowGroupBufferTargetBytes(bytes)
                .build();
    }

    /** The footer of a file with these columns and no rows. */
    FileMetaData emptyFooter(List<StoredColumn> stored) throws IOException {
        var notes = new LinkedHashMap<String, String>();
        stored.stream()
                .filter(column -> column.type() == StoredColumn.Type.CODES)
                .forEach(column -> notes.put(StoredColumn.CODES_KEY + ":" + column.name(), "true"));
        if (stored.stream()
                .anyMatch(column -> column.levels().isPresent()
                        || column.type() == StoredColumn.Type.DURATION
                        || !column.zone().equals("UTC"))) {
            notes.put(EmbeddedSchema.KEY, EmbeddedSchema.encode(stored));
        }
        // A writer takes memory for each column, so the version and its own name come from a file of one.
        InMemoryOutputFile file = OutputFile.inMemory();
        ParquetFileWriter.create(file, schema(stored.subList(0, 1)), config(List.of(), 0, 0))
                .close();
        FileMetaData sample = Footers.of(file.buffer());
        return new FileMetaData(
                sample.version(),
                schema(stored).toSchemaElements(),
                0,
                List.of(),
                notes,
                sample.createdBy(),
                Collections.nCopies(stored.size(), ColumnOrder.TYPE_DEFINED_ORDER));
    }

    /** How many columns to encode at a time: enough for each of Hardwood's files to be worth its cost. */
    static int columnsAtOnce(int rows) {
        return Math.clamp(STEP_BYTES / Double.BYTES / Math.max(1, rows), 1, MOST_COLUMNS);
    }

    /** A chunk for each column. With no rows, it holds only the levels of a factor. */
    List<EncodedChunk> encode(List<StoredColumn> stored, List<Column> columns, int from, int to) throws IOException {
        List<Optional<EncodedChunk>> coded = IntStream.range(0, stored.size())
                .mapToObj(j -> byDictionary(stored.get(j), columns.get(j), from, to))
                .toList();
        int[] rest = IntStream.range(0, stored.size())
                .filter(j -> coded.get(j).isEmpty())
                .toArray();
        Iterator<EncodedChunk> others = byHardwood(
                        IntStream.of(rest).mapToObj(stored::get).toList(),
                        IntStream.of(rest).mapToObj(columns::get).toList(),
                        from,
                        to)
                .iterator();
        return coded.stream().map(chunk -> chunk.orElseGet(others::next)).toList();
    }

    private Optional<EncodedChunk> byDictionary(StoredColumn stored, Column column, int from, int to) {
        if (stored.levels().isPresent()) {
            return Optional.of(DictionaryEncoder.factor(
                    stored.name(), stored.levels().get().levels(), stored.indices(column, from, to), codec));
        }
        if (from == to) {
            PhysicalType type = schema(List.of(stored)).getColumn(0).type();
            return Optional.of(DictionaryEncoder.empty(stored.name(), type, codec));
        }
        if (column instanceof TextColumn text) {
            TextColumn rows = text.slice(from, to);
            if (2 * rows.dictionary().size() <= rows.size()
                    && DistinctStrings.bytes(rows.dictionary()) <= STEP_BYTES
                    && !rows.dictionary().isEmpty()) {
                return Optional.of(DictionaryEncoder.factor(stored.name(), rows.dictionary(), rows.codes(), codec));
            }
        }
        return stored.type() == StoredColumn.Type.DOUBLE
                ? DictionaryEncoder.doubles(stored.name(), ((NumberColumn) column).values(), from, to, codec)
                : Optional.empty();
    }

    private List<EncodedChunk> byHardwood(List<StoredColumn> stored, List<Column> columns, int from, int to)
            throws IOException {
        if (stored.isEmpty()) {
            return List.of();
        }
        InMemoryOutputFile file = OutputFile.inMemory();
        try (var writer = ParquetFileWriter.create(file, schema(stored), config(columns, from, to))) {
            for (int next = from; next < to; ) {
                int start = next;
                int end = StoredColumn.endOfBatch(columns, start, to, STEP_BYTES);
                writer.columnWriter()
                        .writeBatch(batch -> IntStream.range(0, columns.size())
                                .forEach(j -> add(batch, j, stored.get(j), columns.get(j), start, end)));
                next = end;
            }
        }
        ByteBuffer bytes = file.buffer();
        RowGroup group = Footers.of(bytes).rowGroups().getFirst();
        if (group.numRows() != to - from) {
            throw new IOException("a row is too large for Parquet");
        }
        return group.columns().stream()
                .map(chunk -> new EncodedChunk(
                        bytes.slice((int) chunk.chunkStartOffset(), (int)
                                chunk.metaData().totalCompressedSize()),
                        Footers.moved(chunk.metaData(), -chunk.chunkStartOffset())))
                .toList();
    }

    private static FileSchema schema(List<StoredColumn> stored) {
        FileSchema.Builder builder = FileSchema.builder("schema");
        stored.forEach(column -> declare(builder, column));
        return builder.build();
    }

    /** Parquet has no durations: they are plain integers, whose unit the embedded Arrow schema gives. */
    private static FileSchema.Builder declare(FileSchema.Builder builder, StoredColumn column) {
        String name = column.name();
        var unit = LogicalType.TimeUnit.valueOf(column.unit().name());
        RepetitionType optional = RepetitionType.OPTIONAL;
        return switch (column.type()) {
            case DOUBLE -> builder.addColumn(name, PhysicalType.DOUBLE, optional);
            case LONG, DURATION -> builder.addColumn(name, PhysicalType.INT64, optional);
            case BOOLEAN -> builder.addColumn(name, PhysicalType.BOOLEAN, optional);
            case TEXT, CODES -> builder.addColumn(name, PhysicalType.BYTE_ARRAY, optional, LogicalType.string());
            case DATE -> builder.addColumn(name, PhysicalType.INT32, optional, LogicalType.date());
            case TIMESTAMP -> builder.addColumn(name, PhysicalType.INT64, optional, LogicalType.timestamp(true, unit));
            case TIME_OF_DAY -> builder.addColumn(name, PhysicalType.INT64, optional, LogicalType.time(false, unit));
        };
    }

    private static ColumnBatch add(ColumnBatch batch, int j, StoredColumn stored, Column column, int from, int to) {
        var nulls = new boolean[to - from];
        for (int k = 0; k < nulls.length; k++) {
            nulls[k] = column.isMissing(from + k);
        }
        double[] values =
                column instanceof NumberColumn numbers ? Arrays.copyOfRange(numbers.values(), from, to) : new double[0];
        return switch (stored.type()) {
            case DOUBLE -> batch.doubles(j, values, nulls);
            case LONG -> batch.longs(j, Arrays.copyOfRange(((IntegerColumn) column).values(), from, to), nulls);
            case BOOLEAN -> batch.booleans(j, truths(values), nulls);
            case TEXT, CODES -> batch.bytes(j, StoredColumn.utf8(column, from, to), nulls);
            case DATE ->
                batch.ints(j, Arrays.stream(values).mapToInt(days -> (int) days).toArray(), nulls);
            case TIMESTAMP, TIME_OF_DAY, DURATION ->
                batch.longs(
                        j,
                        IntStream.range(from, to)
                                .mapToLong(row -> stored.unit().count((NumberColumn) column, row))
                                .toArray(),
                        nulls);
        };
    }

    private static boolean[] truths(double[] values) {
        var truths = new boolean[values.length];
        for (int k = 0; k < truths.length; k++) {
            truths[k] = values[k] != 0;
        }
        return truths;
    }
}
