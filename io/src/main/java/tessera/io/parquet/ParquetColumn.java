package tessera.io.parquet;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.Limits;
import tessera.io.binary.Sink;
import tessera.io.binary.TickUnit;
import tessera.io.parquet.Hardwood.PageValues;

/** A column of a Parquet file, and how its stored values become a table's. A struct's member is {@code struct.member}. */
record ParquetColumn(DeclaredColumn field, ColumnSchema schema, Conversion conversion) {
    /** The Julian day of 1970-01-01. */
    private static final int EPOCH_DAY = 2_440_588;

    private static final int NANOS_PER_SECOND = 1_000_000_000;
    private static final int MAX_SCALE = 400;

    /** Puts the value at an index of a page, which is not null, into a row. */
    interface Conversion {
        void put(PageValues page, int index, Sink sink, int row) throws IOException;
    }

    /** The conversion of times, which a page of longs with no nulls can take in bulk. */
    record Ticks(TickUnit unit) implements Conversion {
        @Override
        public void put(PageValues page, int index, Sink sink, int row) {
            unit.put(page.integer(index), sink, row);
        }
    }

    private record Meaning(Kind kind, Conversion conversion) {
        static final Meaning UNSUPPORTED = new Meaning(Kind.UNSUPPORTED, (_, _, sink, row) -> sink.setMissing(row));
    }

    private interface Reading {
        double of(PageValues page, int index);
    }

    static ParquetColumn of(ColumnSchema column, TypeHints hints) throws IOException {
        if (column.maxRepetitionLevel() > 0) {
            var field = new DeclaredColumn(column.fieldPath().topLevelName(), Kind.UNSUPPORTED, "lists or maps");
            return new ParquetColumn(field, column, Meaning.UNSUPPORTED.conversion);
        }
        String name = String.join(".", column.fieldPath().elements());
        Optional<TickUnit> duration = hints.duration(name).filter(_ -> column.type() == PhysicalType.INT64);
        Meaning meaning = duration.isPresent() ? times(Kind.DURATION, duration.get()) : meaning(column);
        Kind kind = meaning.kind == Kind.TEXT && hints.holdsCodes(name) ? Kind.CODES : meaning.kind;
        String type = String.valueOf(column.logicalType() == null ? column.type() : column.logicalType());
        var field = new DeclaredColumn(
                name,
                kind,
                "Parquet's " + type.toLowerCase(Locale.ROOT) + " type",
                hints.levels(name),
                hints.zone(name));
        return new ParquetColumn(field, column, meaning.conversion);
    }

    private static Meaning meaning(ColumnSchema column) throws IOException {
        return switch (column.logicalType()) {
            case null -> plain(column.type());
            case LogicalType.NullType _ -> new Meaning(Kind.EMPTY, Meaning.UNSUPPORTED.conversion);
            case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _ ->
                plain(PhysicalType.BYTE_ARRAY);
            case LogicalType.IntType type -> type.isSigned() ? plain(PhysicalType.INT64) : unsigned(column.type());
            case LogicalType.DecimalType type ->
                decimal(column.type(), Limits.check(type.scale(), MAX_SCALE, "decimal places"));
            case LogicalType.DateType _ -> numbers(Kind.DATE, (page, i) -> (double) page.integer(i));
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
            case BOOLEAN -> numbers(Kind.LOGICAL, (page, i) -> page.truth(i) ? 1 : 0);
            case INT32, INT64 ->
                new Meaning(Kind.INTEGER, (page, i, sink, row) -> sink.setInteger(row, page.integer(i)));
            case FLOAT, DOUBLE -> numbers(Kind.NUMBER, PageValues::real);
            case INT96 -> new Meaning(Kind.DATE_TIME, ParquetColumn::putInt96);
            // Hive and Impala mark no strings as such.
            case BYTE_ARRAY -> new Meaning(Kind.TEXT, ParquetColumn::putText);
            case FIXED_LEN_BYTE_ARRAY -> Meaning.UNSUPPORTED;
        };
    }

    private static Meaning numbers(Kind kind, Reading reading) {
        return new Meaning(kind, (page, i, sink, row) -> sink.numbers()[row] = reading.of(page, i));
    }

    private static Meaning times(Kind kind, TickUnit unit) {
        return new Meaning(kind, new Ticks(unit));
    }

    private static Meaning unsigned(PhysicalType type) {
        long mask = type == PhysicalType.INT32 ? 0xffff_ffffL : -1L;
        return new Meaning(Kind.INTEGER, (page, i, sink, row) -> sink.setUnsigned(row, page.integer(i) & mask));
    }

    private static Meaning decimal(PhysicalType type, int scale) {
        return new Meaning(
                scale == 0 ? Kind.INTEGER : Kind.NUMBER,
                type == PhysicalType.INT32 || type == PhysicalType.INT64
                        ? (page, i, sink, row) -> sink.setDecimal(row, page.integer(i), scale)
                        : (page, i, sink, row) -> sink.setDecimal(row, new BigInteger(page.bytes(i)), scale));
    }

    /** Spark's timestamp: nanoseconds since midnight, and then the Julian day. */
    private static void putInt96(PageValues page, int index, Sink sink, int row) {
        ByteBuffer bytes = littleEndian(page, index);
        long midnight = ((long) bytes.getInt(Long.BYTES) - EPOCH_DAY) * TickUnit.SECONDS_PER_DAY;
        long nanos = bytes.getLong(0);
        sink.setTime(row, midnight + Math.floorDiv(nanos, NANOS_PER_SECOND), Math.floorMod(nanos, NANOS_PER_SECOND));
    }

    private static void putText(PageValues page, int index, Sink sink, int row) throws IOException {
        byte[] text = page.bytes(index);
        sink.codes()[row] = sink.code(text, 0, text.length);
    }

    private static void putUuid(PageValues page, int index, Sink sink, int row) {
        var bytes = ByteBuffer.wrap(page.bytes(index));
        sink.codes()[row] = sink.code(new UUID(bytes.getLong(), bytes.getLong()).toString());
    }

    private static ByteBuffer littleEndian(PageValues page, int index) {
        return ByteBuffer.wrap(page.bytes(index)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
