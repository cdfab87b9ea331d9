package tessera.comm.message;

import java.util.Locale;

/** What a message is made of. */
public enum ElementType {
    DOUBLE(Double.BYTES),
    LONG(Long.BYTES),
    INT(Integer.BYTES),
    BYTE(Byte.BYTES);

    public final int bytes;

    ElementType(int bytes) {
        this.bytes = bytes;
    }

    public Window allocate(int length) {
        return switch (this) {
            case DOUBLE -> Window.of(new double[length]);
            case LONG -> Window.of(new long[length]);
            case INT -> Window.of(new int[length]);
            case BYTE -> Window.of(new byte[length]);
        };
    }

    /** Such as "3 doubles". */
    public String describe(long count) {
        return count + " " + name().toLowerCase(Locale.ROOT) + (count == 1 ? "" : "s");
    }
}
