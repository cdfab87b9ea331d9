package tessera.io.parquet;

import dev.hardwood.InMemoryOutputFile;
import dev.hardwood.OutputFile;
import dev.hardwood.metadata.CompressionCodec;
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
import java.util.stream.IntStream;
import tessera.io.binary.StoredColumn;
import tessera.table.Column;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;

/** Has Hardwood write some of a table's rows as a small Parquet file in memory. A missing value becomes a null. */
final class RowGroupEncoder {
    /** How much is converted and handed over at a time. */
    private static final int STEP_BYTES = 4 << 20;

    private final List<StoredColumn> stored;
    private final List<Column> columns;
    private final FileSchema schema;
    private final WriterConfig config;

    RowGroupEncoder(List<StoredColumn> stored, List<Column> columns, CompressionCodec codec) {
        this.stored = stored;
        this.columns = columns;
        FileSchema.Builder builder = FileSchema.builder("schema");
        stored.forEach(column -> declare(builder, column));
        schema = builder.build();
        config = WriterConfig.builder().codec(codec).build();
    }

    ByteBuffer encode(int from, int to) throws IOException {
        InMemoryOutputFile file = OutputFile.inMemory();
        try (var writer = ParquetFileWriter.create(file, schema, config)) {
            stored.stream()
                    .filter(column -> column.type() == StoredColumn.Type.CODES)
                    .forEach(column -> writer.keyValueMetadata(StoredColumn.CODES_KEY + ":" + column.name(), "true"));
            for (int next = from; next < to; ) {
                int start = next;
                int end = StoredColumn.endOfBatch(columns, start, to, STEP_BYTES);
                writer.columnWriter()
                        .writeBatch(
                                batch -> IntStream.range(0, columns.size()).forEach(j -> add(batch, j, start, end)));
                next = end;
            }
        }
        return file.buffer();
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

    private ColumnBatch add(ColumnBatch batch, int j, int from, int to) {
        Column column = columns.get(j);
        var nulls = new boolean[to - from];
        for (int k = 0; k < nulls.length; k++) {
            nulls[k] = column.isMissing(from + k);
        }
        double[] values =
                column instanceof NumberColumn numbers ? Arrays.copyOfRange(numbers.values(), from, to) : new double[0];
        return switch (stored.get(j).type()) {
            case DOUBLE, DURATION -> batch.doubles(j, values, nulls);
            case LONG -> batch.longs(j, Arrays.copyOfRange(((IntegerColumn) column).values(), from, to), nulls);
            case BOOLEAN -> batch.booleans(j, truths(values), nulls);
            case TEXT, CODES -> batch.bytes(j, StoredColumn.utf8(column, from, to), nulls);
            case DATE ->
                batch.ints(j, Arrays.stream(values).mapToInt(days -> (int) days).toArray(), nulls);
            case TIMESTAMP, TIME_OF_DAY ->
                batch.longs(
                        j,
                        Arrays.stream(values)
                                .mapToLong(stored.get(j).unit()::fromSeconds)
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
