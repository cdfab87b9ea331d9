package tessera.io.ipc;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.BitSet;
import tessera.io.binary.Limits;
import tessera.io.binary.Scalar;
import tessera.io.binary.Sink;
import tessera.io.binary.TickUnit;

/** How the values of one Arrow type lie in an array's buffers. */
sealed interface ValueLayout {
    /**
     * Rows of an array, and where they go.
     *
     * @param buffer the index of the array's first buffer after its validity bits
     * @param nulls which of the rows are null, whatever their slots hold
     */
    record Window(ArrowBatch batch, int buffer, long first, int count, BitSet nulls, Sink sink, int at) {
        ByteBuffer slots(int width) throws IOException {
            return batch.bytes(buffer, first * width, (long) count * width);
        }
    }

    /** Fills the rows that are not null. */
    void read(Window rows) throws IOException;

    record Numbers(Scalar type) implements ValueLayout {
        @Override
        public void read(Window rows) throws IOException {
            type.decode(rows.slots(type.bytes()), 0, 1, rows.sink, rows.at, rows.count);
        }
    }

    record Booleans() implements ValueLayout {
        @Override
        public void read(Window rows) throws IOException {
            BitSet bits = rows.batch.bits(rows.buffer, rows.first, rows.count);
            for (int k = 0; k < rows.count; k++) {
                rows.sink.numbers()[rows.at + k] = bits.get(k) ? 1 : 0;
            }
        }
    }

    /** Counts of some unit of time, in 4 or 8 bytes. */
    record Times(int width, TickUnit unit) implements ValueLayout {
        @Override
        public void read(Window rows) throws IOException {
            ByteBuffer slots = rows.slots(width);
            if (width == Long.BYTES) {
                unit.putAll(slots.asLongBuffer(), rows.sink, rows.at);
                return;
            }
            for (int k = 0; k < rows.count; k++) {
                unit.put(slots.getInt(k * width), rows.sink, rows.at + k);
            }
        }
    }

    /** Dates as milliseconds since 1970, in 8 bytes. */
    record DatesInMillis() implements ValueLayout {
        private static final long PER_DAY = 1000L * TickUnit.SECONDS_PER_DAY;

        @Override
        public void read(Window rows) throws IOException {
            ByteBuffer slots = rows.slots(Long.BYTES);
            for (int k = 0; k < rows.count; k++) {
                rows.sink.numbers()[rows.at + k] = (double) Math.floorDiv(slots.getLong(k * Long.BYTES), PER_DAY);
            }
        }
    }

    record Decimals(int width, int scale) implements ValueLayout {
        @Override
        public void read(Window rows) throws IOException {
            ByteBuffer slots = rows.slots(width);
            var bigEndian = new byte[width];
            for (int k = 0; k < rows.count; k++) {
                for (int b = 0; b < width; b++) {
                    bigEndian[b] = slots.get((k + 1) * width - 1 - b);
                }
                rows.sink.setDecimal(rows.at + k, new BigInteger(bigEndian), scale);
            }
        }
    }

    /** UTF-8 text end to end, with offsets of 4 or 8 bytes. */
    record Strings(int width) implements ValueLayout {
        @Override
        public void read(Window rows) throws IOException {
            ByteBuffer slots = rows.batch.bytes(rows.buffer, rows.first * width, (rows.count + 1L) * width);
            var offsets = new long[rows.count + 1];
            for (int k = 0; k <= rows.count; k++) {
                offsets[k] = integer(slots, k, width);
            }
            byte[] text = copy(rows.batch.bytes(rows.buffer + 1, offsets[0], offsets[rows.count] - offsets[0]));
            for (int k = rows.nulls.nextClearBit(0); k < rows.count; k = rows.nulls.nextClearBit(k + 1)) {
                rows.sink.codes()[rows.at + k] = rows.sink.code(
                        text, Math.toIntExact(offsets[k] - offsets[0]), Math.toIntExact(offsets[k + 1] - offsets[k]));
            }
        }
    }

    /**
     * Text as Polars writes it. Each slot holds a length, and then either the text, or its start, a buffer and an offset.
     *
     * @param index how many arrays of views come before this one
     */
    record Views(int index) implements ValueLayout {
        private static final int SLOT = 16;
        private static final int INLINE = 12;

        @Override
        public void read(Window rows) throws IOException {
            ByteBuffer shared = rows.slots(SLOT);
            ByteBuffer slots = ByteBuffer.wrap(copy(shared)).order(shared.order());
            int buffers = rows.batch.textBuffers(index);
            var starts = new long[buffers];
            var ends = new long[buffers];
            for (int k = rows.nulls.nextClearBit(0); k < rows.count; k = rows.nulls.nextClearBit(k + 1)) {
                if (slots.getInt(SLOT * k) > INLINE) {
                    int buffer = slots.getInt(SLOT * k + 8);
                    long start = slots.getInt(SLOT * k + 12);
                    starts[buffer] = ends[buffer] == 0 ? start : Math.min(starts[buffer], start);
                    ends[buffer] = Math.max(ends[buffer], start + slots.getInt(SLOT * k));
                }
            }
            var text = new byte[buffers][];
            for (int b = 0; b < buffers; b++) {
                text[b] = copy(rows.batch.bytes(rows.buffer + 1 + b, starts[b], ends[b] - starts[b]));
            }
            for (int k = rows.nulls.nextClearBit(0); k < rows.count; k = rows.nulls.nextClearBit(k + 1)) {
                int length = Limits.check(slots.getInt(SLOT * k), Limits.MAX_BLOCK_BYTES, "bytes of text");
                int buffer = slots.getInt(SLOT * k + 8);
                rows.sink.codes()[rows.at + k] = length <= INLINE
                        ? rows.sink.code(slots.array(), SLOT * k + 4, length)
                        : rows.sink.code(text[buffer], (int) (slots.getInt(SLOT * k + 12) - starts[buffer]), length);
            }
        }
    }

    /** A type with no values, or with none that a table can hold. */
    record None() implements ValueLayout {
        @Override
        public void read(Window rows) {
            rows.nulls.set(0, rows.count);
        }
    }

    private static long integer(ByteBuffer slots, int k, int width) {
        return width == Long.BYTES ? slots.getLong(k * width) : slots.getInt(k * width);
    }

    private static byte[] copy(ByteBuffer bytes) {
        var copy = new byte[bytes.remaining()];
        bytes.get(0, copy);
        return copy;
    }
}
