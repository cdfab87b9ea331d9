package tessera.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.comm.TesseraException;

/** Columns as the bytes of a message between ranks. The columns may differ in length. */
final class Packing {
    private static final long LARGEST_BYTES = Integer.MAX_VALUE - 64;

    private Packing() {}

    static byte[] pack(List<Column> columns) {
        var parts = new ArrayList<byte[]>();
        for (Column column : columns) {
            addBytes(column.type().name().getBytes(UTF_8), parts);
            switch (column) {
                case NumberColumn numbers -> {
                    ByteBuffer values = counted(column.size(), Double.BYTES, parts);
                    values.asDoubleBuffer().put(numbers.values());
                }
                case IntegerColumn integers -> {
                    counted(column.size(), Long.BYTES, parts).asLongBuffer().put(integers.values());
                    counted(integers.width(), 0, parts);
                    addBytes(integers.missing().toByteArray(), parts);
                }
                case TextColumn text -> {
                    counted(column.size(), Integer.BYTES, parts).asIntBuffer().put(text.codes());
                    counted(text.dictionary().size(), 0, parts);
                    text.dictionary().forEach(entry -> addBytes(entry.getBytes(UTF_8), parts));
                }
            }
        }
        byte[] message = allocate(parts.stream().mapToLong(part -> part.length).sum());
        parts.forEach(ByteBuffer.wrap(message)::put);
        return message;
    }

    /** Sends each rank a message, and returns those that the ranks sent here. Collective. */
    static List<byte[]> exchange(Communicator world, List<byte[]> outgoing) {
        var lengths = new int[world.size()];
        world.alltoall(Slice.of(outgoing.stream().mapToInt(part -> part.length).toArray()), Slice.of(lengths));
        List<byte[]> incoming = IntStream.of(lengths).mapToObj(byte[]::new).toList();
        world.alltoall(slices(outgoing), slices(incoming));
        return incoming;
    }

    private static Slice[] slices(List<byte[]> messages) {
        return messages.stream().map(Slice::of).toArray(Slice[]::new);
    }

    /** Adds a count, and returns the room after it for that many values. */
    private static ByteBuffer counted(int count, int bytesEach, List<byte[]> parts) {
        byte[] part = allocate(Integer.BYTES + (long) count * bytesEach);
        parts.add(part);
        return ByteBuffer.wrap(part).putInt(count);
    }

    private static void addBytes(byte[] bytes, List<byte[]> parts) {
        counted(bytes.length, 1, parts).put(bytes);
    }

    private static byte[] allocate(long bytes) {
        if (bytes > LARGEST_BYTES) {
            throw new TesseraException("One rank cannot send another more than 2 GB of a column. Use more ranks.");
        }
        return new byte[(int) bytes];
    }

    static List<Column> unpack(byte[] message) {
        var columns = new ArrayList<Column>();
        for (var in = ByteBuffer.wrap(message); in.hasRemaining(); ) {
            ColumnType type = ColumnType.valueOf(new String(bytes(in, in.getInt()), UTF_8));
            int size = in.getInt();
            columns.add(
                    switch (type) {
                        case TEXT -> text(in, size);
                        case INTEGER -> integers(in, size);
                        case NUMBER, LOGICAL, DATE, DATE_TIME, TIME -> {
                            var values = new double[size];
                            advance(in, size * Double.BYTES).asDoubleBuffer().get(values);
                            yield NumberColumn.of(type, values);
                        }
                    });
        }
        return columns;
    }

    private static Column text(ByteBuffer in, int size) {
        var codes = new int[size];
        advance(in, size * Integer.BYTES).asIntBuffer().get(codes);
        var entries = new ArrayList<String>();
        for (int left = in.getInt(); left > 0; left--) {
            entries.add(new String(bytes(in, in.getInt()), UTF_8));
        }
        return TextColumn.ofCodes(codes, entries);
    }

    private static Column integers(ByteBuffer in, int size) {
        var values = new long[size];
        advance(in, size * Long.BYTES).asLongBuffer().get(values);
        int width = in.getInt();
        return IntegerColumn.of(values, BitSet.valueOf(bytes(in, in.getInt())), width);
    }

    private static ByteBuffer advance(ByteBuffer in, int length) {
        ByteBuffer passed = in.slice(in.position(), length);
        in.position(in.position() + length);
        return passed;
    }

    private static byte[] bytes(ByteBuffer in, int length) {
        var bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
