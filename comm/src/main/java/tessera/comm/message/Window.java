package tessera.comm.message;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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

    /**
     * Writes the elements, in this machine's byte order, from byte {@code at} of a buffer on. Buffers cost the JIT compiler
     * far less than memory segments, and it shares the core of a bound rank.
     */
    public void copyTo(ByteBuffer buffer, int at) {
        ByteBuffer bytes = within(buffer, at);
        switch (type) {
            case DOUBLE -> bytes.asDoubleBuffer().put(0, (double[]) array, offset, length);
            case LONG -> bytes.asLongBuffer().put(0, (long[]) array, offset, length);
            case INT -> bytes.asIntBuffer().put(0, (int[]) array, offset, length);
            case BYTE -> bytes.put(0, (byte[]) array, offset, length);
        }
    }

    /** The reverse of {@link #copyTo(ByteBuffer, int)}. */
    public void copyFrom(ByteBuffer buffer, int at) {
        ByteBuffer bytes = within(buffer, at);
        switch (type) {
            case DOUBLE -> bytes.asDoubleBuffer().get(0, (double[]) array, offset, length);
            case LONG -> bytes.asLongBuffer().get(0, (long[]) array, offset, length);
            case INT -> bytes.asIntBuffer().get(0, (int[]) array, offset, length);
            case BYTE -> bytes.get(0, (byte[]) array, offset, length);
        }
    }

    private ByteBuffer within(ByteBuffer buffer, int at) {
        return buffer.slice(at, (int) bytes()).order(ByteOrder.nativeOrder());
    }

    @Override
    public String toString() {
        return type.describe(length);
    }
}
