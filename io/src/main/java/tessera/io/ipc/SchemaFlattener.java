package tessera.io.ipc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.DeclaredColumn.Levels;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.binary.Scalar;
import tessera.io.binary.StoredColumn;
import tessera.io.binary.TickUnit;
import tessera.io.ipc.ArrowColumn.Indices;
import tessera.io.ipc.ArrowColumn.Place;
import tessera.io.ipc.ArrowColumn.RunEnds;

/** Flattens an Arrow schema into a table's columns. The members of a struct are named {@code struct.member}. */
public final class SchemaFlattener {
    private static final int MAX_ARRAYS = 4 * Limits.MAX_COLUMNS;
    private static final int MAX_DEPTH = 64;
    private static final int MAX_SCALE = 400;

    private record Meaning(Kind kind, ValueLayout values) {}

    private final List<ArrowColumn> columns = new ArrayList<>();
    private final boolean fromPandas;
    private Place next = Place.FIRST;

    private SchemaFlattener(Schema schema) {
        fromPandas = IntStream.range(0, schema.customMetadataLength())
                .anyMatch(k -> "pandas".equals(schema.customMetadata(k).key()));
    }

    public static List<ArrowColumn> of(Schema schema) throws IOException {
        if (schema.endianness() != Endianness.Little) {
            throw new Fault("its numbers are big-endian. Write it again on a little-endian machine");
        }
        var walk = new SchemaFlattener(schema);
        for (int j = 0; j < schema.fieldsLength(); j++) {
            walk.add(schema.fields(j), name(schema.fields(j)), List.of(), List.of(), 1);
        }
        return List.copyOf(walk.columns);
    }

    private static String name(Field field) {
        return Objects.requireNonNullElse(field.name(), "");
    }

    private static TickUnit ticks(short unit) throws IOException {
        return switch (unit) {
            case TimeUnit.SECOND -> TickUnit.SECONDS;
            case TimeUnit.MILLISECOND -> TickUnit.MILLIS;
            case TimeUnit.MICROSECOND -> TickUnit.MICROS;
            case TimeUnit.NANOSECOND -> TickUnit.NANOS;
            default -> throw new IOException("a unit of time is unknown");
        };
    }

    private void add(Field field, String name, List<RunEnds> runs, List<Place> structs, int depth) throws IOException {
        DictionaryEncoding dictionary = field.dictionary();
        List<Place> path = append(structs, next);
        if (field.typeType() == Type.Struct_ && dictionary == null) {
            advance(field, depth);
            for (int j = 0; j < field.childrenLength(); j++) {
                add(field.children(j), name + "." + name(field.children(j)), runs, path, depth + 1);
            }
        } else if (field.typeType() == Type.RunEndEncoded && dictionary == null) {
            if (field.childrenLength() != 2 || field.children(0).typeType() != Type.Int) {
                throw new IOException("a run-end encoded column lacks its ends or its values");
            }
            advance(field, depth);
            var ends = new RunEnds(structs, next, scalar((Int) field.children(0).type(new Int())));
            skip(field.children(0), depth + 1);
            add(field.children(1), name, append(runs, ends), List.of(), depth + 1);
        } else {
            Meaning meaning = meaning(field, dictionary == null ? next.views() : 0);
            Optional<Indices> indices = Optional.ofNullable(dictionary)
                    .map(used ->
                            new Indices(used.id(), used.indexType() == null ? Scalar.INT32 : scalar(used.indexType())));
            String storedAs = "Arrow's " + Type.name(field.typeType()).toLowerCase(Locale.ROOT) + " type";
            String zone = meaning.kind == Kind.DATE_TIME ? ((Timestamp) field.type(new Timestamp())).timezone() : null;
            var declared = new DeclaredColumn(
                    name, meaning.kind, storedAs, levels(field, meaning.kind), Objects.requireNonNullElse(zone, ""));
            columns.add(new ArrowColumn(declared, runs, path, meaning.values, indices));
            skip(field, depth);
        }
    }

    /** A dictionary is a factor, except that one of fractional numbers may only be saving space, unless its writer says more. */
    private Levels levels(Field field, Kind kind) {
        DictionaryEncoding dictionary = field.dictionary();
        boolean isFactor = dictionary != null
                && (kind != Kind.NUMBER
                        || dictionary.isOrdered()
                        || fromPandas
                        || hasKey(field, StoredColumn.FACTOR_KEY));
        return isFactor ? Levels.of(dictionary.isOrdered()) : Levels.NONE;
    }

    private static <T> List<T> append(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }

    private void skip(Field field, int depth) throws IOException {
        advance(field, depth);
        for (int j = 0; field.dictionary() == null && j < field.childrenLength(); j++) {
            skip(field.children(j), depth + 1);
        }
    }

    private void advance(Field field, int depth) throws IOException {
        Limits.check(depth, MAX_DEPTH, "levels of nesting");
        byte type = field.dictionary() != null ? Type.Int : field.typeType();
        int buffers = switch (type) {
            case Type.Null, Type.RunEndEncoded -> 0;
            case Type.Struct_, Type.FixedSizeList -> 1;
            case Type.Union -> ((Union) field.type(new Union())).mode() == UnionMode.Dense ? 2 : 1;
            case Type.Utf8, Type.Binary, Type.LargeUtf8, Type.LargeBinary, Type.ListView, Type.LargeListView -> 3;
            default -> 2;
        };
        next = new Place(
                Limits.check(next.node() + 1L, MAX_ARRAYS, "arrays"),
                next.buffers() + buffers,
                next.views() + (type == Type.Utf8View || type == Type.BinaryView ? 1 : 0));
    }

    private static Meaning meaning(Field field, int views) throws IOException {
        return switch (field.typeType()) {
            case Type.Null -> new Meaning(Kind.EMPTY, new ValueLayout.None());
            case Type.Bool -> new Meaning(Kind.LOGICAL, new ValueLayout.Booleans());
            case Type.Int -> new Meaning(Kind.INTEGER, new ValueLayout.Numbers(scalar((Int) field.type(new Int()))));
            case Type.FloatingPoint -> {
                int bytes = Short.BYTES << ((FloatingPoint) field.type(new FloatingPoint())).precision();
                yield new Meaning(
                        Kind.NUMBER,
                        new ValueLayout.Numbers(Scalar.of('f', bytes).orElseThrow()));
            }
            case Type.Decimal -> decimal((Decimal) field.type(new Decimal()));
            case Type.Utf8 -> new Meaning(textKind(field), new ValueLayout.Strings(Integer.BYTES));
            case Type.LargeUtf8 -> new Meaning(textKind(field), new ValueLayout.Strings(Long.BYTES));
            case Type.Utf8View -> new Meaning(textKind(field), new ValueLayout.Views(views));
            case Type.Date ->
                new Meaning(
                        Kind.DATE,
                        ((Date) field.type(new Date())).unit() == DateUnit.DAY
                                ? new ValueLayout.Numbers(Scalar.INT32)
                                : new ValueLayout.DatesInMillis());
            case Type.Time -> {
                var time = (Time) field.type(new Time());
                yield times(Kind.TIME, time.bitWidth() == Long.SIZE ? Long.BYTES : Integer.BYTES, time.unit());
            }
            case Type.Duration -> times(Kind.DURATION, Long.BYTES, ((Duration) field.type(new Duration())).unit());
            case Type.Timestamp -> times(Kind.DATE_TIME, Long.BYTES, ((Timestamp) field.type(new Timestamp())).unit());
            default -> new Meaning(Kind.UNSUPPORTED, new ValueLayout.None());
        };
    }

    private static Scalar scalar(Int type) {
        return Scalar.of(type.isSigned() ? 'i' : 'u', type.bitWidth() / Byte.SIZE)
                .orElseThrow();
    }

    private static Meaning decimal(Decimal type) throws IOException {
        Limits.check(Math.abs((long) type.scale()), MAX_SCALE, "decimal places");
        int width = Limits.check(type.bitWidth(), 256, "bits in a decimal") / Byte.SIZE;
        return new Meaning(
                type.scale() == 0 ? Kind.INTEGER : Kind.NUMBER, new ValueLayout.Decimals(width, type.scale()));
    }

    private static Meaning times(Kind kind, int width, short unit) throws IOException {
        return new Meaning(kind, new ValueLayout.Times(width, ticks(unit)));
    }

    private static Kind textKind(Field field) {
        return hasKey(field, StoredColumn.CODES_KEY) ? Kind.CODES : Kind.TEXT;
    }

    private static boolean hasKey(Field field, String key) {
        return IntStream.range(0, field.customMetadataLength())
                .anyMatch(k -> key.equals(field.customMetadata(k).key()));
    }
}
