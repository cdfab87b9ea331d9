package tessera.table.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;

/**
 * Strings that lie end to end in one array of UTF-8, as they do in files and messages. They are copied, hashed and sorted as bytes,
 * and one becomes a {@link String} only when it is asked for. Immutable.
 */
public final class Utf8List extends AbstractList<String> implements RandomAccess {
    private static final int MOST_BYTES = Integer.MAX_VALUE - 64;
    private static final int MOST_STRINGS = 1 << 29;

    /** A list no longer than this keeps what it decodes, since its strings are likely to be asked for again. */
    private static final int MOST_KEPT = 1 << 16;

    /** The bytes that one sort key holds, beside a count of them. */
    private static final int KEY_BYTES = Long.BYTES - 1;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;

    /** String i lies from {@code starts[i]} up to {@code starts[i + 1]}. */
    private final int[] starts;

    private final int size;
    private final boolean distinct;
    private @Nullable String @Nullable [] decoded;

    private Utf8List(byte[] bytes, int[] starts, int size, boolean distinct) {
        this.bytes = bytes;
        this.starts = starts;
        this.size = size;
        this.distinct = distinct;
    }

    /** A list of this class is returned as it is. */
    public static Utf8List of(List<String> strings) {
        if (strings instanceof Utf8List encoded) {
            return encoded;
        }
        var builder = new Builder();
        strings.forEach(builder::append);
        return builder.build();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String get(int index) {
        @Nullable String[] kept = decoded;
        if (kept == null && size <= MOST_KEPT) {
            kept = new String[size];
            decoded = kept;
        }
        String text = kept == null ? null : kept[index];
        if (text == null) {
            text = new String(bytes, starts[Objects.checkIndex(index, size)], length(index), UTF_8);
            if (kept != null) {
                kept[index] = text;
            }
        }
        return text;
    }

    /** The list's own array, which nobody may change. */
    public byte[] bytes() {
        return bytes;
    }

    /** Where a string starts in {@link #bytes}; for the {@link #size}, where the last ends. */
    public int start(int index) {
        return starts[index];
    }

    /** In bytes. */
    public int length(int index) {
        return starts[index + 1] - starts[index];
    }

    public boolean isAscii(int index) {
        int bits = 0;
        for (int at = starts[index]; at < starts[index + 1]; at++) {
            bits |= bytes[at];
        }
        return bits >= 0;
    }

    /** Whether the way in which the list was made rules out that a string occurs twice. */
    public boolean isDistinct() {
        return distinct;
    }

    /** The strings at the first {@code count} of these indices, of which none may occur twice. */
    public Utf8List take(int[] indices, int count) {
        var places = new int[count + 1];
        for (int k = 0; k < count; k++) {
            places[k + 1] = places[k] + length(indices[k]);
        }
        var taken = new byte[places[count]];
        for (int k = 0; k < count; k++) {
            System.arraycopy(bytes, starts[indices[k]], taken, places[k], places[k + 1] - places[k]);
        }
        return new Utf8List(taken, places, count, distinct);
    }

    /** With a replacement for the string at each index that passes a test. */
    public Utf8List replacing(IntPredicate test, IntFunction<String> replacement) {
        var builder = new Builder();
        for (int index = 0; index < size; index++) {
            if (test.test(index)) {
                byte[] text = replacement.apply(index).getBytes(UTF_8);
                if (!Arrays.equals(text, 0, text.length, bytes, starts[index], starts[index + 1])) {
                    builder.append(this, builder.size, index);
                    builder.append(text, 0, text.length);
                }
            }
        }
        return builder.size == 0
                ? this
                : builder.append(this, builder.size, size).build();
    }

    public static Utf8List concat(List<Utf8List> parts) {
        var builder = new Builder();
        parts.forEach(part -> builder.append(part, 0, part.size));
        return builder.build();
    }

    /** The indices in order of code points, which is that of the bytes, with a tie wherever strings are equal. */
    public RadixOrder order() {
        record Tie(int from, int to, int depth) {}
        var order = new RadixOrder(size);
        var ties = new ArrayDeque<>(List.of(new Tie(0, size, 0)));
        for (Tie tie; (tie = ties.poll()) != null; ) {
            int depth = tie.depth;
            order.refine(tie.from, tie.to, index -> sortKey(index, depth));
            for (int from = tie.from, to; from < tie.to; from = to) {
                to = order.endOfTie(from);
                if (to - from > 1 && length(order.items()[from]) > depth + KEY_BYTES) {
                    ties.push(new Tie(from, to, depth + KEY_BYTES));
                }
            }
        }
        return order;
    }

    /** Some bytes of a string, and below them how many it has there, or one more if it goes on. */
    private long sortKey(int index, int depth) {
        int left = Math.min(length(index) - depth, KEY_BYTES + 1);
        long chunk = word(bytes, starts[index] + depth, Math.min(left, KEY_BYTES));
        return (Long.reverseBytes(chunk) | left) ^ Long.MIN_VALUE;
    }

    /** As a message. */
    public byte[] encode() {
        byte[] message = ByteMessages.allocate(Integer.BYTES * (size + 1L) + starts[size]);
        ByteBuffer.wrap(message).asIntBuffer().put(size).put(starts, 1, size);
        System.arraycopy(bytes, 0, message, Integer.BYTES * (size + 1), starts[size]);
        return message;
    }

    public static Utf8List decode(byte[] message) {
        return decode(message, false);
    }

    /** The same, where the receiver knows whether the strings are {@link #isDistinct distinct}. */
    public static Utf8List decode(byte[] message, boolean distinct) {
        var starts = new int[ByteBuffer.wrap(message).getInt() + 1];
        ByteBuffer.wrap(message).asIntBuffer().get(1, starts, 1, starts.length - 1);
        byte[] bytes = Arrays.copyOfRange(message, Integer.BYTES * starts.length, message.length);
        return new Utf8List(bytes, starts, starts.length - 1, distinct);
    }

    /** Up to eight bytes, with the first in the lowest place and zeros above the last. */
    private static long word(byte[] text, int at, int count) {
        if (at <= text.length - Long.BYTES && count > 0) {
            int surplusBits = Byte.SIZE * Math.max(0, Long.BYTES - count);
            return (long) WORDS.get(text, at) << surplusBits >>> surplusBits;
        }
        long word = 0;
        for (int k = count - 1; k >= 0; k--) {
            word = word << Byte.SIZE | (text[at + k] & 0xff);
        }
        return word;
    }

    /** Numbers distinct strings in order of first appearance. A lookup of bytes allocates nothing. */
    public static final class Builder {
        private static final long MIXER = 0x9e37_79b9_7f4a_7c15L;

        private byte[] bytes = new byte[0];
        private int[] starts = new int[1];
        private int size;

        /** An open hash table, at most half full, of a string's hash above its code plus one. */
        private long[] slots = new long[2];

        private int hashed;

        public int size() {
            return size;
        }

        /** Whether one more string of this many bytes fits. */
        public boolean hasRoomFor(int length) {
            return size < MOST_STRINGS && length <= MOST_BYTES - starts[size];
        }

        public int code(String text) {
            byte[] encoded = text.getBytes(UTF_8);
            return code(encoded, 0, encoded.length);
        }

        public int code(Utf8List list, int index) {
            return code(list.bytes, list.starts[index], list.starts[index + 1]);
        }

        /** The code of the bytes from {@code from} up to {@code to}, which is the former {@link #size} if they are new. */
        public int code(byte[] text, int from, int to) {
            int hash = hash(text, from, to);
            int slot = hash & (slots.length - 1);
            for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
                int code = (int) slots[slot] - 1;
                if ((int) (slots[slot] >>> 32) == hash
                        && Arrays.equals(bytes, starts[code], starts[code + 1], text, from, to)) {
                    return code;
                }
            }
            append(text, from, to);
            slots[slot] = (long) hash << 32 | size;
            if (2 * ++hashed > slots.length) {
                rehash();
            }
            return size - 1;
        }

        /** The strings so far. They are not copied, and the builder may go on. */
        public Utf8List build() {
            return new Utf8List(bytes, starts, size, hashed == size);
        }

        void append(String text) {
            byte[] encoded = text.getBytes(UTF_8);
            append(encoded, 0, encoded.length);
        }

        private void append(byte[] text, int from, int to) {
            reserve(to - from, 1);
            System.arraycopy(text, from, bytes, starts[size], to - from);
            starts[size + 1] = starts[size] + to - from;
            size++;
        }

        private Builder append(Utf8List list, int from, int to) {
            int length = list.starts[to] - list.starts[from];
            reserve(length, to - from);
            System.arraycopy(list.bytes, list.starts[from], bytes, starts[size], length);
            int shift = starts[size] - list.starts[from];
            for (int index = from; index < to; index++) {
                starts[++size] = list.starts[index + 1] + shift;
            }
            return this;
        }

        private void reserve(long moreBytes, long moreStrings) {
            long length = starts[size] + moreBytes;
            long count = size + moreStrings;
            if (length > MOST_BYTES || count > MOST_STRINGS) {
                throw new TesseraException(
                        "One rank cannot hold more than 2 GB of a column's distinct text at once. Leave that column out, or use more ranks.");
            }
            if (length > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.clamp(bytes.length * 3L / 2, (int) length, MOST_BYTES));
            }
            if (count >= starts.length) {
                starts = Arrays.copyOf(starts, Math.max(2 * starts.length, (int) count + 1));
            }
        }

        private void rehash() {
            long[] old = slots;
            slots = new long[2 * old.length];
            for (long entry : old) {
                if (entry != 0) {
                    int slot = (int) (entry >>> 32) & (slots.length - 1);
                    while (slots[slot] != 0) {
                        slot = (slot + 1) & (slots.length - 1);
                    }
                    slots[slot] = entry;
                }
            }
        }

        private static int hash(byte[] text, int from, int to) {
            long hash = (long) to - from;
            for (int at = from; at < to; at += Long.BYTES) {
                hash = (hash ^ word(text, at, to - at)) * MIXER;
                hash ^= hash >>> 32;
            }
            return (int) ((hash * MIXER) >>> 32);
        }
    }
}
