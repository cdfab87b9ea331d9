package tessera.comm.message;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A stretch of an array of doubles, longs, ints or bytes. It holds no data of its own. */
public final class Window {
    public final Object array;
    public final ElementType type;
    public final int offset;
    public final int length;

    private Window(Object array, ElementType type, int offset, int length) {
        this.array = array;
        this.type = type;
        this.offset = offset;
        this.length = length;
    }

    public static Window of(double[] array) {
        return new Window(array, ElementType.DOUBLE, 0, array.length);
    }

    public static Window of(long[] array) {
        return new Window(array, ElementType.LONG, 0, array.length);
    }

    public static Window of(int[] array) {
        return new Window(array, ElementType.INT, 0, array.length);
    }

    public static Window of(byte[] array) {
        return new Window(array, ElementType.BYTE, 0, array.length);
    }

    public static Window ofArray(Object array) {
        return switch (array) {
            case double[] doubles -> of(doubles);
            case long[] longs -> of(longs);
            case int[] ints -> of(ints);
            case byte[] bytes -> of(bytes);
            default ->
                throw new IllegalArgumentException("Ranks exchange double[], long[], int[] and byte[], not "
                        + array.getClass().getSimpleName() + ".");
        };
    }

    /** The window of {@code count} elements that starts {@code from} elements into this one. */
    public Window slice(int from, int count) {
        Objects.checkFromIndexSize(from, count, length);
        return new Window(array, type, offset + from, count);
    }

    /** Like {@link #slice}, but stops at the end of this window. */
    public Window atMost(int from, int count) {
        return slice(from, Math.min(count, length - from));
    }

    public long bytes() {
        return (long) length * type.bytes;
    }

    public void copyTo(Window target) {
        System.arraycopy(array, offset, target.array, target.offset, length);
    }

    public Window copy() {
        Window copy = type.allocate(length);
        copyTo(copy);
        return copy;
    }

    public MemorySegment segment() {
        MemorySegment whole = switch (type) {
            case DOUBLE -> MemorySegment.ofArray((double[]) array);
            case LONG -> MemorySegment.ofArray((long[]) array);
            case INT -> MemorySegment.ofArray((int[]) array);
            case BYTE -> MemorySegment.ofArray((byte[]) array);
        };
        return whole.asSlice((long) offset * type.bytes, bytes());
    }

    @Override
    public String toString() {
        return type.describe(length);
    }
}
