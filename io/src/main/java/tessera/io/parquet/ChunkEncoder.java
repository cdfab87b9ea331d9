package tessera.io.parquet;

import dev.hardwood.InMemoryOutputFile;
import dev.hardwood.OutputFile;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnBatch;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import tessera.io.binary.StoredColumn;
import tessera.table.Column;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;

/**
 * Encodes some rows of one column. Hardwood writes only whole files, so it is given a file in memory with just that
 * column. A missing value becomes a null.
 */
final class ChunkEncoder {
    /** How much is converted and handed over at a time. */
    private static final int STEP_BYTES = 4 << 20;

    private final CompressionCodec codec;
    private final WriterConfig config;

    ChunkEncoder(CompressionCodec codec) {
        this.codec = codec;
        config = WriterConfig.builder()
                .codec(codec)
                .rowGroupTargetRows(Integer.MAX_VALUE)
                .rowGroupBufferTargetBytes(Integer.MAX_VALUE)
                .build();
    }

    /** The footer of a file with these columns and no rows. */
    FileMetaData emptyFooter(List<StoredColumn> stored) throws IOException {
        InMemoryOutputFile file = OutputFile.inMemory();
        try (var writer = ParquetFileWriter.create(file, schema(stored), config)) {
            stored.stream()
                    .filter(column -> column.type() == StoredColumn.Type.CODES)
                    .forEach(column -> writer.keyValueMetadata(StoredColumn.CODES_KEY + ":" + column.name(), "true"));
        }
        return Footers.of(file.buffer());
    }

    /** Of one or more rows. */
    Chunk encode(StoredColumn stored, Column column, int from, int to) throws IOException {
        if (stored.type() == StoredColumn.Type.DOUBLE) {
            Optional<Chunk> coded =
                    DictionaryEncoder.encode(stored.name(), ((NumberColumn) column).values(), from, to, codec);
            if (coded.isPresent()) {
                return coded.get();
            }
        }
        InMemoryOutputFile file = OutputFile.inMemory();
        try (var writer = ParquetFileWriter.create(file, schema(List.of(stored)), config)) {
            for (int next = from; next < to; ) {
                int start = next;
                int end = StoredColumn.endOfBatch(List.of(column), start, to, STEP_BYTES);
                writer.columnWriter().writeBatch(batch -> add(batch, stored, column, start, end));
                next = end;
            }
        }
        ByteBuffer bytes = file.buffer();
        ColumnChunk chunk = Footers.of(bytes).rowGroups().getFirst().columns().getFirst();
        if (chunk.metaData().numValues() != to - from) {
            throw new IOException("a value of column '" + stored.name() + "' is too large for Parquet");
        }
        return new Chunk(
                bytes.slice(
                        (int) chunk.chunkStartOffset(), (int) chunk.metaData().totalCompressedSize()),
                Footers.moved(chunk.metaData(), -chunk.chunkStartOffset()));
    }

    private static FileSchema schema(List<StoredColumn> stored) {
        FileSchema.Builder builder = FileSchema.builder("schema");
        stored.forEach(column -> declare(builder, column));
        return builder.build();
    }

    /** Parquet has no durations, so they are stored as seconds. */
    private static FileSchema.Builder declare(FileSchema.Builder builder, StoredColumn column) {
        String name = column.name();
        var unit = LogicalType.TimeUnit.valueOf(column.unit().name());
        RepetitionType optional = RepetitionType.OPTIONAL;
        return switch (column.type()) {
            case DOUBLE, DURATION -> builder.addColumn(name, PhysicalType.DOUBLE, optional);
            case LONG -> builder.addColumn(name, PhysicalType.INT64, optional);
            case BOOLEAN -> builder.addColumn(name, PhysicalType.BOOLEAN, optional);
            case TEXT, CODES -> builder.addColumn(name, PhysicalType.BYTE_ARRAY, optional, LogicalType.string());
            case DATE -> builder.addColumn(name, PhysicalType.INT32, optional, LogicalType.date());
            case TIMESTAMP -> builder.addColumn(name, PhysicalType.INT64, optional, LogicalType.timestamp(true, unit));
            case TIME_OF_DAY -> builder.addColumn(name, PhysicalType.INT64, optional, LogicalType.time(false, unit));
        };
    }

    private static ColumnBatch add(ColumnBatch batch, StoredColumn stored, Column column, int from, int to) {
        var nulls = new boolean[to - from];
        for (int k = 0; k < nulls.length; k++) {
            nulls[k] = column.isMissing(from + k);
        }
        double[] values =
                column instanceof NumberColumn numbers ? Arrays.copyOfRange(numbers.values(), from, to) : new double[0];
        return switch (stored.type()) {
            case DOUBLE, DURATION -> batch.doubles(0, values, nulls);
            case LONG -> batch.longs(0, Arrays.copyOfRange(((IntegerColumn) column).values(), from, to), nulls);
            case BOOLEAN -> batch.booleans(0, truths(values), nulls);
            case TEXT, CODES -> batch.bytes(0, StoredColumn.utf8(column, from, to), nulls);
            case DATE ->
                batch.ints(0, Arrays.stream(values).mapToInt(days -> (int) days).toArray(), nulls);
            case TIMESTAMP, TIME_OF_DAY ->
                batch.longs(
                        0,
                        Arrays.stream(values)
                                .mapToLong(stored.unit()::fromSeconds)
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
