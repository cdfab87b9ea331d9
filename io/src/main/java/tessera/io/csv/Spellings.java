package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import tessera.io.file.RankCapacity;

/** The distinct fields of one column on one rank, numbered in order of first appearance. A lookup allocates nothing. */
final class Spellings {
    private static final int MAX_BYTES = Integer.MAX_VALUE - 64;
    private static final int MAX_COUNT = 1 << 29;
    private static final long MIXER = 0x9e37_79b9_7f4a_7c15L;

    private byte[] bytes = new byte[0];

    /** Spelling i lies from {@code starts[i]} to {@code starts[i + 1]}. */
    private int[] starts = new int[2];

    /** An open hash table, at most half full, of a spelling's hash above its code plus one. */
    private long[] slots = new long[2];

    private int count;

    private final IntConsumer memory;

    /** @param memory is told the length of each new spelling */
    Spellings(IntConsumer memory) {
        this.memory = memory;
    }

    /** How these texts would be spelled in a file, and read from it. */
    static List<String> of(List<String> texts) {
        var spellings = new Spellings(_ -> {});
        for (String text : texts) {
            byte[] spelled = CellText.guardForProgram(text).getBytes(UTF_8);
            spellings.append(spelled, 0, spelled.length);
        }
        return spellings.texts();
    }

    /** All spellings, each decoded when it is asked for. */
    List<String> texts() {
        return new AbstractList<>() {
            @Override
            public String get(int code) {
                return text(code);
            }

            @Override
            public int size() {
                return count;
            }
        };
    }

    int size() {
        return count;
    }

    String text(int code) {
        return CellText.decode(bytes, starts[code], starts[code + 1]);
    }

    /** The field's code, which is the former {@link #size} if it is new. */
    int code(FieldCursor field) {
        byte[] text = field.bytes();
        int hash = hash(text, field.start(), field.end());
        int slot = hash & (slots.length - 1);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int code = (int) slots[slot] - 1;
            if ((int) (slots[slot] >>> 32) == hash
                    && Arrays.equals(bytes, starts[code], starts[code + 1], text, field.start(), field.end())) {
                return code;
            }
        }
        append(text, field.start(), field.end() - field.start());
        slots[slot] = (long) hash << 32 | count;
        if (2 * count > slots.length) {
            rehash();
        }
        return count - 1;
    }

    private void append(byte[] text, int start, int length) {
        long needed = (long) starts[count] + length;
        if (needed > MAX_BYTES || count == MAX_COUNT) {
            throw new RankCapacity.Exceeded();
        }
        memory.accept(length);
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(needed + needed / 2, MAX_BYTES));
        }
        if (count + 2 > starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
        }
        System.arraycopy(text, start, bytes, starts[count], length);
        starts[++count] = (int) needed;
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

    private static int hash(byte[] text, int start, int end) {
        long hash = (long) end - start;
        for (int at = start; at < end; at += Long.BYTES) {
            int surplusBits = Byte.SIZE * Math.max(0, at + Long.BYTES - end);
            hash = (hash ^ (RecordCursor.word(text, at) << surplusBits >>> surplusBits)) * MIXER;
            hash ^= hash >>> 32;
        }
        return (int) ((hash * MIXER) >>> 32);
    }
}
