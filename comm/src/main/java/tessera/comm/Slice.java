package tessera.comm;

import tessera.comm.message.Window;

/** A window on the caller's array of doubles, longs, ints or bytes. It holds no data of its own. */
public final class Slice {
    final Window window;

    Slice(Window window) {
        this.window = window;
    }

    public static Slice of(double[] array) {
        return new Slice(Window.of(array));
    }

    public static Slice of(double[] array, int offset, int length) {
        return of(array).slice(offset, length);
    }

    public static Slice of(long[] array) {
        return new Slice(Window.of(array));
    }

    public static Slice of(long[] array, int offset, int length) {
        return of(array).slice(offset, length);
    }

    public static Slice of(int[] array) {
        return new Slice(Window.of(array));
    }

    public static Slice of(int[] array, int offset, int length) {
        return of(array).slice(offset, length);
    }

    public static Slice of(byte[] array) {
        return new Slice(Window.of(array));
    }

    public static Slice of(byte[] array, int offset, int length) {
        return of(array).slice(offset, length);
    }

    /** The number of elements. */
    public int length() {
        return window.length;
    }

    /** The window of {@code count} elements that starts {@code from} elements into this one. */
    public Slice slice(int from, int count) {
        return new Slice(window.slice(from, count));
    }

    @Override
    public String toString() {
        return window.toString();
    }
}
