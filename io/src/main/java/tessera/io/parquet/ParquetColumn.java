package tessera.io.parquet;

import dev.hardwood.internal.reader.Page;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.Limits;
import tessera.io.binary.Sink;
import tessera.io.binary.StoredColumn;
import tessera.io.binary.TickUnit;

/** A column of a Parquet file, and how its stored values become a table's. A struct's member is {@code struct.member}. */
record ParquetColumn(DeclaredColumn field, ColumnSchema schema, Conversion conversion) {
    /** The Julian day of 1970-01-01. */
    private static final int EPOCH_DAY = 2_440_588;

    private static final int MAX_SCALE = 400;

    /** Puts the value at an index of a page, which is not null, into a row. */
    interface Conversion {
        void put(Page page, int index, Sink sink, int row) throws IOException;
    }

    private record Meaning(Kind kind, Conversion conversion) {
        static final Meaning UNSUPPORTED = new Meaning(Kind.UNSUPPORTED, (_, _, sink, row) -> sink.setMissing(row));
    }

    private interface Reading {
        double of(Page page, int index);
    }

    static ParquetColumn of(ColumnSchema column, Map<String, String> metadata, Map<String, TickUnit> durations) throws IOException {
        if (column.maxRepetitionLevel() > 0) {
            var field = new DeclaredColumn(column.fieldPath().topLevelName(), Kind.UNSUPPORTED, "lists or maps");
            return new ParquetColumn(field, column, Meaning.UNSUPPORTED.conversion);
        }
        String name = String.join(".", column.fieldPath().elements());
        TickUnit duration = durations.get(name);
        Meaning meaning = duration != null ? times(Kind.TIME, duration) : meaning(column);
        boolean codes = meaning.kind == Kind.TEXT && metadata.containsKey(StoredColumn.CODES_KEY + ":" + name);
        String type = String.valueOf(column.logicalType() == null ? column.type() : column.logicalType());
        var field = new DeclaredColumn(
                name, codes ? Kind.CODES : meaning.kind, "Parquet's " + type.toLowerCase(Locale.ROOT) + " type");
        return new ParquetColumn(field, column, meaning.conversion);
    }

    private static Meaning meaning(ColumnSchema column) throws IOException {
        return switch (column.logicalType()) {
            case null -> plain(column.type());
            case LogicalType.NullType _ -> new Meaning(Kind.EMPTY, Meaning.UNSUPPORTED.conversion);
            case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _ ->
                plain(PhysicalType.BYTE_ARRAY);
            case LogicalType.IntType type ->
                type.isSigned() ? plain(PhysicalType.INT64) : new Meaning(Kind.INTEGER, ParquetColumn::putUnsigned);
            case LogicalType.DecimalType type -> decimal(Limits.check(type.scale(), MAX_SCALE, "decimal places"));
            case LogicalType.DateType _ -> numbers(Kind.DATE, (page, i) -> (double) integer(page, i));
            case LogicalType.TimeType type ->
                times(Kind.TIME, TickUnit.valueOf(type.unit().name()));
            case LogicalType.TimestampType type
            when column.type() == PhysicalType.INT64 ->
                times(Kind.DATE_TIME, TickUnit.valueOf(type.unit().name()));
            case LogicalType.Float16Type _ ->
                numbers(
                        Kind.NUMBER,
                        (page, i) -> Float.float16ToFloat(littleEndian(page, i).getShort()));
            case LogicalType.UuidType _ -> new Meaning(Kind.TEXT, ParquetColumn::putUuid);
            default -> Meaning.UNSUPPORTED;
        };
    }

    private static Meaning plain(PhysicalType type) {
        return switch (type) {
            case BOOLEAN -> numbers(Kind.LOGICAL, (page, i) -> ((Page.BooleanPage) page).get(i) ? 1 : 0);
            case INT32, INT64 ->
                new Meaning(Kind.INTEGER, (page, i, sink, row) -> sink.setInteger(row, integer(page, i)));
            case FLOAT -> numbers(Kind.NUMBER, (page, i) -> ((Page.FloatPage) page).get(i));
            case DOUBLE -> numbers(Kind.NUMBER, (page, i) -> ((Page.DoublePage) page).get(i));
            case INT96 -> numbers(Kind.DATE_TIME, ParquetColumn::sparkTimestamp);
            // Hive and Impala mark no strings as such.
            case BYTE_ARRAY -> new Meaning(Kind.TEXT, ParquetColumn::putText);
            case FIXED_LEN_BYTE_ARRAY -> Meaning.UNSUPPORTED;
        };
    }

    private static Meaning numbers(Kind kind, Reading reading) {
        return new Meaning(kind, (page, i, sink, row) -> sink.numbers()[row] = reading.of(page, i));
    }

    private static Meaning times(Kind kind, TickUnit unit) {
        return numbers(kind, (page, i) -> unit.toSeconds(integer(page, i)));
    }

    private static Meaning decimal(int scale) {
        return new Meaning(scale == 0 ? Kind.INTEGER : Kind.NUMBER, (page, i, sink, row) -> {
            if (page instanceof Page.BinaryPage binary) {
                sink.setDecimal(row, new BigInteger(binary.get(i)), scale);
            } else {
                sink.setDecimal(row, integer(page, i), scale);
            }
        });
    }

    /** Nanoseconds since midnight, and then the Julian day. */
    private static double sparkTimestamp(Page page, int index) {
        ByteBuffer bytes = littleEndian(page, index);
        long midnight = ((long) bytes.getInt(Long.BYTES) - EPOCH_DAY) * TickUnit.SECONDS_PER_DAY;
        long nanos = bytes.getLong(0);
        return nanos % 1000 == 0
                ? TickUnit.MICROS.toSeconds(midnight * 1_000_000 + nanos / 1000)
                : (double) midnight + TickUnit.NANOS.toSeconds(nanos);
    }

    private static void putUnsigned(Page page, int index, Sink sink, int row) {
        sink.setUnsigned(
                row,
                page instanceof Page.IntPage ints ? Integer.toUnsignedLong(ints.get(index)) : integer(page, index));
    }

    private static void putText(Page page, int index, Sink sink, int row) throws IOException {
        byte[] text = ((Page.BinaryPage) page).get(index);
        sink.codes()[row] = sink.code(text, 0, text.length);
    }

    private static void putUuid(Page page, int index, Sink sink, int row) {
        var bytes = ByteBuffer.wrap(((Page.BinaryPage) page).get(index));
        sink.codes()[row] = sink.code(new UUID(bytes.getLong(), bytes.getLong()).toString());
    }

    private static long integer(Page page, int index) {
        return page instanceof Page.IntPage ints ? ints.get(index) : ((Page.LongPage) page).get(index);
    }

    private static ByteBuffer littleEndian(Page page, int index) {
        return ByteBuffer.wrap(((Page.BinaryPage) page).get(index)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
