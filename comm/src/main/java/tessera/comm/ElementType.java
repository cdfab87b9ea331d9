package tessera.comm;

import java.util.Locale;

/** What a message is made of. */
enum ElementType {
    DOUBLE(Double.BYTES),
    LONG(Long.BYTES),
    INT(Integer.BYTES),
    BYTE(Byte.BYTES);

    final int bytes;

    ElementType(int bytes) {
        this.bytes = bytes;
    }

    Slice allocate(int length) {
        return switch (this) {
            case DOUBLE -> Slice.of(new double[length]);
            case LONG -> Slice.of(new long[length]);
            case INT -> Slice.of(new int[length]);
            case BYTE -> Slice.of(new byte[length]);
        };
    }

    /** Such as "3 doubles". */
    String describe(long count) {
        return count + " " + name().toLowerCase(Locale.ROOT) + (count == 1 ? "" : "s");
    }
}
