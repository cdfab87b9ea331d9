package tessera.io.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.file.RankCapacity;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.TextColumn;
import tessera.table.text.Utf8List;

/** One rank's part of a column while a reader fills it. Its arrays become the column's, with no copy. */
public final class Sink {
    /** Up to here a double holds every whole number. */
    private static final long EXACT = 1L << 53;

    /** A double holds 10 to this power, and all lower ones. */
    private static final int LARGEST_EXACT_POWER = 22;

    private static final int LONGEST_CODE = 18;

    private static final int AS_READ = 0;
    private static final int AS_LONGS = 1;
    private static final int AS_TEXT = Integer.MAX_VALUE;

    private final Kind kind;
    private final double[] numbers;
    private final int[] codes;
    private final Utf8List.Builder texts;
    private final IntConsumer memory;

    /**
     * What {@link #numbers} lacks, or 0 where it lacks nothing. Made when first needed. For a time, it is the nanoseconds to
     * add. For a whole number beyond 2^53, it is the number itself; or, if no long holds it, 1 more than the {@link #code} of
     * its digits, which is below 2^53 and so cannot be mistaken for such a number.
     */
    private long @Nullable [] exact;

    public Sink(Kind kind, int rows) {
        this(kind, rows, _ -> {});
    }

    /** @param memory is told the length of each new string, and the bytes of any further array */
    Sink(Kind kind, int rows, IntConsumer memory) {
        this(kind, rows, new Utf8List.Builder(), memory);
    }

    private Sink(Kind kind, int rows, Utf8List.Builder texts, IntConsumer memory) {
        this.memory = memory;
        this.kind = kind;
        this.texts = texts;
        numbers = new double[isText() ? 0 : rows];
        codes = new int[isText() ? rows : 0];
    }

    /** Room for a file's dictionary, from which this sink can {@link #copy} values. */
    public Sink dictionary(int size) {
        return new Sink(kind, size, texts, _ -> {});
    }

    public void copy(int row, Sink dictionary, int index) {
        if (isText()) {
            codes[row] = dictionary.codes[index];
        } else {
            numbers[row] = dictionary.numbers[index];
            if (dictionary.exact != null) {
                keep(row, dictionary.exact[index]);
            }
        }
    }

    public boolean isText() {
        return kind.heldAs == ColumnType.TEXT;
    }

    /** Where any values but text go, in the units of the column's type. */
    public double[] numbers() {
        return numbers;
    }

    /** Where the {@link #code} of each row's text goes. */
    public int[] codes() {
        return codes;
    }

    public void setInteger(int row, long value) {
        numbers[row] = (double) value;
        if (value > EXACT || value < -EXACT) {
            keep(row, value);
        }
    }

    /** Sets a row to whole seconds, rounded down, and the nanoseconds past them. */
    public void setTime(int row, long seconds, int nanos) {
        numbers[row] = (double) seconds;
        if (nanos != 0) {
            keep(row, nanos);
        }
    }

    /** Whether some row was given a whole number that no double holds. */
    boolean roundsIntegers() {
        for (int row = 0; exact != null && row < exact.length; row++) {
            if (exact[row] != 0 && !Double.isNaN(numbers[row]) && (long) numbers[row] != exact[row]) {
                return true;
            }
        }
        return false;
    }

    public void setUnsigned(int row, long bits) {
        if (bits >= 0) {
            setInteger(row, bits);
        } else {
            setHuge(row, unsigned(bits), Long.toUnsignedString(bits));
        }
    }

    private void setHuge(int row, double nearest, String digits) {
        numbers[row] = nearest;
        keep(row, code(digits) + 1L);
    }

    private static boolean isHuge(long kept) {
        return kept > 0 && kept <= EXACT;
    }

    /** The double nearest to an unsigned 64-bit number. Halving keeps the lowest bit as a sticky bit, so it rounds once. */
    static double unsigned(long bits) {
        return bits >= 0 ? (double) bits : 2.0 * (double) (bits >>> 1 | (bits & 1));
    }

    public void setMissing(int row) {
        if (isText()) {
            codes[row] = TextColumn.MISSING;
        } else {
            numbers[row] = Double.NaN;
        }
    }

    void setMissing(int from, int to) {
        for (int row = from; row < to; row++) {
            setMissing(row);
        }
    }

    /** Sets a row to {@code unscaled} / 10^scale, correctly rounded. */
    public void setDecimal(int row, long unscaled, int scale) {
        if (scale == 0) {
            setInteger(row, unscaled);
        } else if (scale > 0 && scale <= LARGEST_EXACT_POWER && -EXACT <= unscaled && unscaled <= EXACT) {
            numbers[row] = (double) unscaled / Math.pow(10, scale);
        } else {
            numbers[row] = BigDecimal.valueOf(unscaled, scale).doubleValue();
        }
    }

    public void setDecimal(int row, BigInteger unscaled, int scale) {
        if (unscaled.bitLength() < Long.SIZE) {
            setDecimal(row, unscaled.longValue(), scale);
        } else if (scale == 0) {
            setHuge(row, unscaled.doubleValue(), unscaled.toString());
        } else {
            numbers[row] = new BigDecimal(unscaled, scale).doubleValue();
        }
    }

    /** The code of UTF-8 text. */
    public int code(byte[] bytes, int offset, int length) throws CharacterCodingException {
        int known = texts.size();
        int code = RankCapacity.code(
                texts, bytes, Objects.checkFromIndexSize(offset, length, bytes.length), offset + length, memory);
        if (code == known && !texts.build().isAscii(code)) {
            UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, offset, length));
        }
        return code;
    }

    public int code(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return RankCapacity.code(texts, bytes, 0, bytes.length, memory);
    }

    /** The text of each code, with composed accents. */
    private Utf8List entries() {
        Utf8List all = texts.build();
        return all.replacing(
                code -> !all.isAscii(code), code -> Normalizer.normalize(all.get(code), Normalizer.Form.NFC));
    }

    /** The columns of full sinks, each with one type on all ranks. Collective. */
    static List<Column> finish(Communicator world, List<Sink> sinks) {
        int[] forms = sinks.stream().mapToInt(Sink::form).toArray();
        world.allreduce(Slice.of(forms), Op.MAX);
        var columns = new ArrayList<Column>();
        for (int j = 0; j < forms.length; j++) {
            columns.add(sinks.get(j).finish(forms[j]));
        }
        return columns;
    }

    /** The column of a full sink whose rows are all there are. */
    public Column finish() {
        return finish(form());
    }

    /**
     * The form that keeps the digits of this sink's whole numbers: {@link #AS_READ}, {@link #AS_LONGS} plus the width of any
     * zero-padding, or {@link #AS_TEXT}. The greatest of the ranks' forms suits all their rows.
     */
    int form() {
        if (kind == Kind.CODES) {
            return entries().stream().mapToInt(Sink::formOfCode).max().orElse(AS_LONGS);
        }
        int form = AS_READ;
        for (int row = 0; kind == Kind.INTEGER && exact != null && row < exact.length; row++) {
            if (exact[row] != 0 && !Double.isNaN(numbers[row])) {
                form = Math.max(form, isHuge(exact[row]) ? AS_TEXT : AS_LONGS);
            }
        }
        return form;
    }

    private static int formOfCode(String text) {
        if (!text.matches("-?[0-9]{1," + LONGEST_CODE + "}")) {
            return AS_TEXT;
        }
        return text.length() > 1 && text.startsWith("0") ? AS_LONGS + text.length() : AS_LONGS;
    }

    Column finish(int form) {
        if (isText()) {
            return form == AS_READ || form == AS_TEXT
                    ? TextColumn.ofCodes(codes, entries())
                    : parseCodes(form - AS_LONGS);
        }
        if (form == AS_READ) {
            NumberColumn column = exact != null && kind.heldAs.isTemporal()
                    ? NumberColumn.ofTimes(
                            kind.heldAs,
                            numbers,
                            Arrays.stream(exact).mapToInt(nanos -> (int) nanos).toArray())
                    : NumberColumn.of(kind.heldAs, numbers);
            return kind == Kind.DURATION ? column.asDuration() : column;
        }
        long[] values = exact != null ? exact : new long[numbers.length];
        if (form == AS_TEXT) {
            return digits(values);
        }
        var missing = new BitSet();
        for (int row = 0; row < values.length; row++) {
            missing.set(row, Double.isNaN(numbers[row]));
            values[row] = values[row] != 0 ? values[row] : (long) numbers[row];
        }
        return IntegerColumn.of(values, missing, 0);
    }

    private IntegerColumn parseCodes(int width) {
        long[] byCode = entries().stream().mapToLong(Long::parseLong).toArray();
        var values = new long[codes.length];
        var missing = new BitSet();
        for (int row = 0; row < values.length; row++) {
            missing.set(row, codes[row] == TextColumn.MISSING);
            values[row] = missing.get(row) ? 0 : byCode[codes[row]];
        }
        return IntegerColumn.of(values, missing, width);
    }

    /** Numbers past 2^63 are hashes or identifiers, and only text keeps them apart. */
    private TextColumn digits(long[] kept) {
        var rows = new int[kept.length];
        for (int row = 0; row < rows.length; row++) {
            if (Double.isNaN(numbers[row])) {
                rows[row] = TextColumn.MISSING;
            } else if (isHuge(kept[row])) {
                rows[row] = (int) kept[row] - 1;
            } else {
                rows[row] = code(Long.toString(kept[row] != 0 ? kept[row] : (long) numbers[row]));
            }
        }
        return TextColumn.ofCodes(rows, entries());
    }

    /** Gives this sink's content to an empty one of the same kind and size on another rank. */
    void send(Communicator channel, int to) {
        channel.send(isText() ? Slice.of(codes) : Slice.of(numbers), to, 0);
        channel.send(Slice.of(new int[] {exact == null ? 0 : 1}), to, 0);
        if (exact != null) {
            channel.send(Slice.of(exact), to, 0);
        }
        ColumnTransfer.send(channel, texts.build(), to);
    }

    void receive(Communicator channel, int from) {
        channel.receive(isText() ? Slice.of(codes) : Slice.of(numbers), from, 0);
        int[] hasExact = {0};
        channel.receive(Slice.of(hasExact), from, 0);
        if (hasExact[0] == 1) {
            exact = new long[numbers.length];
            channel.receive(Slice.of(exact), from, 0);
        }
        ColumnTransfer.receive(channel, from).forEach(texts::code);
    }

    private void keep(int row, long bits) {
        if (exact == null) {
            memory.accept((int) Math.min(Integer.MAX_VALUE, (long) Long.BYTES * numbers.length));
            exact = new long[numbers.length];
        }
        exact[row] = bits;
    }
}
