package tessera.table;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import tessera.table.text.ByteMessages;
import tessera.table.text.Utf8List;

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
        var parts = new ArrayList<MemorySegment>();
        for (Column column : columns) {
            addInt(TYPES.indexOf(column.type()), parts);
            switch (column) {
                case NumberColumn numbers -> {
                    addArray(column.size(), MemorySegment.ofArray(numbers.values()), parts);
                    addInts(numbers.extraNanos(), parts);
                    addInt(numbers.isDuration() ? 1 : 0, parts);
                    TextColumn zones = numbers.zones().ids();
                    addBytes(zones == null ? new byte[0] : pack(List.of(zones)), parts);
                    addInt(numbers.zones().showsOffsets() ? 1 : 0, parts);
                }
                case IntegerColumn integers -> {
                    addArray(column.size(), MemorySegment.ofArray(integers.values()), parts);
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
                parts.stream().mapToLong(MemorySegment::byteSize).sum());
        MemorySegment whole = MemorySegment.ofArray(message);
        long at = 0;
        for (MemorySegment part : parts) {
            // With layouts, for the reason that ScratchFile.copy gives.
            MemorySegment.copy(part, ValueLayout.JAVA_BYTE, 0, whole, ValueLayout.JAVA_BYTE, at, part.byteSize());
            at += part.byteSize();
        }
        return message;
    }

    private void add(Categories categories, List<MemorySegment> parts) {
        int known = shared.indexOf(categories);
        addInt(known >= 0 ? known : LEVELS_FOLLOW, parts);
        if (known < 0) {
            addBytes(ByteMessages.encode(categories.levels()), parts);
            addInt(categories.isOrdered() ? 1 : 0, parts);
            addInt(TYPES.indexOf(categories.valueType()), parts);
        }
    }

    private static void addInt(int value, List<MemorySegment> parts) {
        parts.add(MemorySegment.ofArray(new int[] {value}));
    }

    private static void addInts(int[] values, List<MemorySegment> parts) {
        addArray(values.length, MemorySegment.ofArray(values), parts);
    }

    private static void addBytes(byte[] bytes, List<MemorySegment> parts) {
        addArray(bytes.length, MemorySegment.ofArray(bytes), parts);
    }

    private static void addArray(int count, MemorySegment values, List<MemorySegment> parts) {
        addInt(count, parts);
        parts.add(values);
    }

    List<Column> unpack(byte[] message) {
        var columns = new ArrayList<Column>();
        for (var in = ByteBuffer.wrap(message).order(ByteOrder.nativeOrder()); in.hasRemaining(); ) {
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
        var text = new TextColumn(new TextCoding(ints(in), Utf8List.decode(bytes(in), true), true), null);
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
        ByteBuffer passed = in.slice(in.position(), length).order(in.order());
        in.position(in.position() + length);
        return passed;
    }
}
