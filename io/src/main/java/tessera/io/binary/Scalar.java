package tessera.io.binary;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import tessera.io.binary.DeclaredColumn.Kind;

/** The machine types in which arrays store their entries, known by NumPy's codes. */
public enum Scalar {
    FLOAT64('f', 8),
    FLOAT32('f', 4),
    FLOAT16('f', 2),
    INT64('i', 8),
    INT32('i', 4),
    INT16('i', 2),
    INT8('i', 1),
    UINT64('u', 8),
    UINT32('u', 4),
    UINT16('u', 2),
    UINT8('u', 1),
    BOOLEAN('b', 1);

    private final char letter;
    private final int bytes;

    Scalar(char letter, int bytes) {
        this.letter = letter;
        this.bytes = bytes;
    }

    public static Optional<Scalar> of(char letter, int bytes) {
        return Arrays.stream(values())
                .filter(type -> type.letter == letter && type.bytes == bytes)
                .findFirst();
    }

    public int bytes() {
        return bytes;
    }

    public Kind kind() {
        return letter == 'f' ? Kind.NUMBER : letter == 'b' ? Kind.LOGICAL : Kind.INTEGER;
    }

    /** Converts {@code count} entries, from the buffer's entry {@code first} on and {@code step} entries apart. */
    public void decode(ByteBuffer from, int first, int step, double[] into, int at, int count) {
        if (this == FLOAT64 && step == 1) {
            from.asDoubleBuffer().get(first, into, at, count);
        } else {
            for (int k = 0; k < count; k++) {
                into[at + k] = get(from, (first + k * step) * bytes);
            }
        }
    }

    /** The same into a table's column, which keeps every digit of a 64-bit integer. */
    public void decode(ByteBuffer from, int first, int step, Sink into, int at, int count) {
        if (this != INT64 && this != UINT64) {
            decode(from, first, step, into.numbers(), at, count);
            return;
        }
        for (int k = 0; k < count; k++) {
            long bits = from.getLong((first + k * step) * bytes);
            if (this == INT64) {
                into.setInteger(at + k, bits);
            } else {
                into.setUnsigned(at + k, bits);
            }
        }
    }

    /** The entry at a position in bytes. */
    public double get(ByteBuffer from, int position) {
        return switch (this) {
            case FLOAT64 -> from.getDouble(position);
            case FLOAT32 -> from.getFloat(position);
            case FLOAT16 -> Float.float16ToFloat(from.getShort(position));
            case INT64 -> (double) from.getLong(position);
            case INT32 -> from.getInt(position);
            case INT16 -> from.getShort(position);
            case INT8 -> from.get(position);
            case UINT64 -> Sink.unsigned(from.getLong(position));
            case UINT32 -> (double) Integer.toUnsignedLong(from.getInt(position));
            case UINT16 -> Short.toUnsignedInt(from.getShort(position));
            case UINT8 -> Byte.toUnsignedInt(from.get(position));
            case BOOLEAN -> from.get(position) == 0 ? 0 : 1;
        };
    }
}
