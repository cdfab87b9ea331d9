package tessera.comm;

import static org.junit.jupiter.api.Assertions.fail;

import java.nio.ByteBuffer;
import java.util.function.IntToLongFunction;
import tessera.comm.message.ElementType;
import tessera.comm.message.Window;

/** Windows of any type in the middle of larger arrays, whose margins show a write out of bounds. */
final class Windows {
    private static final int MARGIN = 3;
    private static final long UNTOUCHED = -77;

    private Windows() {}

    static Slice blank(ElementType type, int length) {
        return filled(type, length, _ -> UNTOUCHED);
    }

    static Slice filled(ElementType type, int length, IntToLongFunction value) {
        Window whole = type.allocate(length + 2 * MARGIN);
        for (int k = 0; k < whole.length; k++) {
            long v = k < MARGIN || k >= MARGIN + length ? UNTOUCHED : value.applyAsLong(k - MARGIN);
            switch (type) {
                case DOUBLE -> ((double[]) whole.array)[k] = (double) v;
                case LONG -> ((long[]) whole.array)[k] = v;
                case INT -> ((int[]) whole.array)[k] = (int) v;
                case BYTE -> ((byte[]) whole.array)[k] = (byte) v;
            }
        }
        return new Slice(whole.slice(MARGIN, length));
    }

    /** Checks a window from {@link #filled}, and its margins. */
    static void assertHolds(Slice slice, IntToLongFunction value) {
        Window window = slice.window;
        Window expected = filled(window.type, window.length, value).window;
        int at = bytesOf(expected.array).mismatch(bytesOf(window.array));
        if (at >= 0) {
            fail("element " + (at / window.type.bytes - MARGIN) + " of " + window + " is wrong");
        }
    }

    static ByteBuffer bytesOf(Object array) {
        Window whole = Window.ofArray(array);
        var bytes = ByteBuffer.allocate((int) whole.bytes());
        whole.copyTo(bytes, 0);
        return bytes;
    }
}
