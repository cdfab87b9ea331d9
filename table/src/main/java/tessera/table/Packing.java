package tessera.table;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import tessera.table.text.ByteMessages;

/** Columns as the bytes of a message between ranks. The columns may differ in length. */
final class Packing {
    /** For columns whose levels the receiver does not have. */
    static final Packing PLAIN = new Packing(List.of());

    private static final int NO_LEVELS = -1;
    private static final int LEVELS_FOLLOW = -2;
    private static final List<ColumnType> TYPES = List.of(ColumnType.values());

    /** Levels that both ends have. They travel as their index here, so a few rows of a large factor make a short message. */
    private final List<Categories> shared;

    /** For rows that come from these columns of a table. Both ends must name the same ones. */
    Packing(List<Column> sources) {
        shared =
                sources.stream().flatMap(column -> column.categories().stream()).toList();
    }

    byte[] pack(List<Column> columns) {
        var parts = new ArrayList<byte[]>();
        for (Column column : columns) {
            addInt(TYPES.indexOf(column.type()), parts);
            switch (column) {
                case NumberColumn numbers -> {
                    addArray(column.size(), Double.BYTES, parts)
                            .asDoubleBuffer()
                            .put(numbers.values());
                    addInts(numbers.extraNanos(), parts);
                    addInt(numbers.isDuration() ? 1 : 0, parts);
                    TextColumn zones = numbers.zones().ids();
                    addBytes(zones == null ? new byte[0] : pack(List.of(zones)), parts);
                    addInt(numbers.zones().showsOffsets() ? 1 : 0, parts);
                }
                case IntegerColumn integers -> {
                    addArray(column.size(), Long.BYTES, parts).asLongBuffer().put(integers.values());
                    addBytes(integers.missing().toByteArray(), parts);
                    addInt(integers.width(), parts);
                }
                case TextColumn text -> {
                    addInts(text.codes(), parts);
                    addBytes(ByteMessages.encode(text.dictionary()), parts);
                    text.categories().ifPresentOrElse(levels -> add(levels, parts), () -> addInt(NO_LEVELS, parts));
                }
            }
        }
        byte[] message = ByteMessages.allocate(
                parts.stream().mapToLong(part -> part.length).sum());
        parts.forEach(ByteBuffer.wrap(message)::put);
        return message;
    }

    private void add(Categories categories, List<byte[]> parts) {
        int known = shared.indexOf(categories);
        addInt(known >= 0 ? known : LEVELS_FOLLOW, parts);
        if (known < 0) {
            addBytes(ByteMessages.encode(categories.levels()), parts);
            addInt(categories.isOrdered() ? 1 : 0, parts);
            addInt(TYPES.indexOf(categories.valueType()), parts);
        }
    }

    private static void addInt(int value, List<byte[]> parts) {
        parts.add(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
    }

    private static void addInts(int[] values, List<byte[]> parts) {
        addArray(values.length, Integer.BYTES, parts).asIntBuffer().put(values);
    }

    private static void addBytes(byte[] bytes, List<byte[]> parts) {
        addInt(bytes.length, parts);
        parts.add(bytes);
    }

    /** Adds a count, and returns the room after it for that many values. */
    private static ByteBuffer addArray(int count, int bytesEach, List<byte[]> parts) {
        parts.add(ByteMessages.allocate(Integer.BYTES + (long) count * bytesEach));
        return ByteBuffer.wrap(parts.getLast()).putInt(count);
    }

    List<Column> unpack(byte[] message) {
        var columns = new ArrayList<Column>();
        for (var in = ByteBuffer.wrap(message); in.hasRemaining(); ) {
            ColumnType type = TYPES.get(in.getInt());
            columns.add(
                    switch (type) {
                        case TEXT -> text(in);
                        case INTEGER -> integers(in);
                        case NUMBER, LOGICAL, DATE, DATE_TIME, TIME -> numbers(type, in);
                    });
        }
        return columns;
    }

    private Column text(ByteBuffer in) {
        TextColumn text = TextColumn.ofCodes(ints(in), ByteMessages.decode(bytes(in)));
        int levels = in.getInt();
        return switch (levels) {
            case NO_LEVELS -> text;
            case LEVELS_FOLLOW ->
                text.withCategories(
                        new Categories(ByteMessages.decode(bytes(in)), in.getInt() == 1, TYPES.get(in.getInt())));
            default -> text.withCategories(shared.get(levels));
        };
    }

    private Column numbers(ColumnType type, ByteBuffer in) {
        var values = new double[in.getInt()];
        advance(in, values.length * Double.BYTES).asDoubleBuffer().get(values);
        return new NumberColumn(type, values, ints(in), in.getInt() == 1, zones(in));
    }

    private RowZones zones(ByteBuffer in) {
        List<Column> ids = unpack(bytes(in));
        return new RowZones(ids.isEmpty() ? null : (TextColumn) ids.getFirst(), in.getInt() == 1);
    }

    private static Column integers(ByteBuffer in) {
        var values = new long[in.getInt()];
        advance(in, values.length * Long.BYTES).asLongBuffer().get(values);
        return IntegerColumn.of(values, BitSet.valueOf(bytes(in)), in.getInt());
    }

    private static int[] ints(ByteBuffer in) {
        var values = new int[in.getInt()];
        advance(in, values.length * Integer.BYTES).asIntBuffer().get(values);
        return values;
    }

    private static byte[] bytes(ByteBuffer in) {
        var bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes;
    }

    private static ByteBuffer advance(ByteBuffer in, int length) {
        ByteBuffer passed = in.slice(in.position(), length);
        in.position(in.position() + length);
        return passed;
    }
}
