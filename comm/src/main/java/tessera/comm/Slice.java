package tessera.comm;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A window on the caller's array of doubles, longs, ints or bytes. It holds no data of its own. */
public final class Slice {
    final Object array;
    final ElementType type;
    final int offset;
    final int length;

    private Slice(Object array, ElementType type, int offset, int length) {
        this.array = array;
        this.type = type;
        this.offset = offset;
        this.length = length;
    }

    public static Slice of(double[] array) {
        return new Slice(array, ElementType.DOUBLE, 0, array.length);
    }

    public static Slice of(double[] array, int offset, int length) {
        return of(array).slice(offset, length);
    }

    public static Slice of(long[] array) {
        return new Slice(array, ElementType.LONG, 0, array.length);
    }

    public static Slice of(long[] array, int offset, int length) {
        return of(array).slice(offset, length);
    }

    public static Slice of(int[] array) {
        return new Slice(array, ElementType.INT, 0, array.length);
    }

    public static Slice of(int[] array, int offset, int length) {
        return of(array).slice(offset, length);
    }

    public static Slice of(byte[] array) {
        return new Slice(array, ElementType.BYTE, 0, array.length);
    }

    public static Slice of(byte[] array, int offset, int length) {
        return of(array).slice(offset, length);
    }

    static Slice ofArray(Object array) {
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

    /** The number of elements. */
    public int length() {
        return length;
    }

    /** The window of {@code count} elements that starts {@code from} elements into this one. */
    public Slice slice(int from, int count) {
        Objects.checkFromIndexSize(from, count, length);
        return new Slice(array, type, offset + from, count);
    }

    /** Like {@link #slice}, but stops at the end of this window. */
    Slice atMost(int from, int count) {
        return slice(from, Math.min(count, length - from));
    }

    long bytes() {
        return (long) length * type.bytes;
    }

    void copyTo(Slice target) {
        System.arraycopy(array, offset, target.array, target.offset, length);
    }

    Slice copy() {
        Slice copy = type.allocate(length);
        copyTo(copy);
        return copy;
    }

    MemorySegment segment() {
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
