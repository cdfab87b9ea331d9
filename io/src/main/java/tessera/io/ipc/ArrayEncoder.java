package tessera.io.ipc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;
import tessera.comm.TesseraException;
import tessera.io.binary.Limits;
import tessera.io.binary.StoredColumn;
import tessera.table.Column;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.TextColumn;
import tessera.table.text.Excerpt;
import tessera.table.text.Utf8List;

/** Writes some rows of columns as Arrow's buffers. A missing value becomes a null. */
public final class ArrayEncoder {
    private final int from;
    private final int rows;
    private final IntFunction<ByteBuffer> memory;

    /** {@code memory} is asked for each buffer in turn, with its length. What it hands out need not be zeroed. */
    public ArrayEncoder(int from, int to, IntFunction<ByteBuffer> memory) {
        this.from = from;
        this.rows = to - from;
        this.memory = memory;
    }

    /** Writes the validity bits, which are left out if there are no nulls, and the values. Returns the number of nulls. */
    public int encode(StoredColumn stored, Column column) {
        BitSet present = missing(column);
        int nulls = present.cardinality();
        present.flip(0, rows);
        putBits(stored, present, nulls == 0 ? 0 : rows);
        if (stored.levels().isPresent()) {
            int[] indices = stored.indices(column, from, from + rows);
            Arrays.setAll(indices, k -> Math.max(0, indices[k]));
            allocate(stored, rows, Integer.BYTES).asIntBuffer().put(indices);
            return nulls;
        }
        switch (stored.type()) {
            case DOUBLE -> allocate(stored, rows, Double.BYTES).asDoubleBuffer().put(numbers(column), from, rows);
            case LONG ->
                allocate(stored, rows, Long.BYTES).asLongBuffer().put(((IntegerColumn) column).values(), from, rows);
            case TEXT, CODES -> {
                boolean isText = column instanceof TextColumn;
                putText(stored, TextColumn.from(isText ? column : column.slice(from, from + rows)), isText ? from : 0);
            }
            case BOOLEAN -> {
                var truths = new BitSet();
                present.stream().filter(k -> numbers(column)[from + k] != 0).forEach(truths::set);
                putBits(stored, truths, rows);
            }
            case DATE -> {
                ByteBuffer days = allocate(stored, rows, Integer.BYTES);
                for (int k = 0; k < rows; k++) {
                    days.putInt((int) numbers(column)[from + k]);
                }
            }
            case TIMESTAMP, TIME_OF_DAY, DURATION -> {
                ByteBuffer ticks = allocate(stored, rows, Long.BYTES);
                for (int k = 0; k < rows; k++) {
                    ticks.putLong(stored.unit().count((NumberColumn) column, from + k));
                }
            }
        }
        return nulls;
    }

    private BitSet missing(Column column) {
        var missing = new BitSet();
        for (int k = 0; k < rows; k++) {
            if (column.isMissing(from + k)) {
                missing.set(k);
            }
        }
        return missing;
    }

    private void putBits(StoredColumn stored, BitSet bits, int count) {
        ByteBuffer buffer = allocate(stored, Math.ceilDiv(count, Byte.SIZE), 1);
        if (count > 0) {
            buffer.put(Arrays.copyOf(bits.toByteArray(), buffer.remaining()));
        }
    }

    private void putText(StoredColumn stored, TextColumn column, int first) {
        Utf8List entries = Utf8List.of(column.dictionary());
        int[] codes = column.codes();
        ByteBuffer offsets = allocate(stored, rows + 1L, Integer.BYTES).putInt(0);
        ByteBuffer text = allocate(stored, StoredColumn.textBytes(column, first, first + rows), 1);
        for (int row = first; row < first + rows; row++) {
            if (codes[row] != TextColumn.MISSING) {
                text.put(entries.bytes(), entries.start(codes[row]), entries.length(codes[row]));
            }
            offsets.putInt(text.position());
        }
    }

    private ByteBuffer allocate(StoredColumn stored, long count, int width) {
        if (count * width > Limits.MAX_BLOCK_BYTES) {
            throw new TesseraException("Column '" + Excerpt.of(stored.name())
                    + "' takes more than the 2 GiB that it may in one Arrow batch. Take fewer rows at a time.");
        }
        return memory.apply((int) count * width).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static double[] numbers(Column column) {
        return ((NumberColumn) column).values();
    }
}
