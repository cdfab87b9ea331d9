package tessera.io.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.FieldPath;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.Statistics;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import tessera.table.TextColumn;

/** Writes a column chunk as a dictionary page and pages of indices into it, where Hardwood's own choice would not do. */
final class DictionaryEncoder {
    /** A page of 1 MiB, the limit that other writers keep. */
    private static final int MOST_DOUBLES = 1 << 17;

    /** Longer text is left out of the footer's statistics. */
    private static final int LONGEST_BOUND = 256;

    private static final int PAGE_ROWS = 20_000;
    private static final int NULL = TextColumn.MISSING;

    private final String name;
    private final CompressionCodec codec;
    private final UnaryOperator<byte[]> compressor;
    private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
    private long uncompressed;

    private DictionaryEncoder(String name, CompressionCodec codec) {
        this.name = name;
        this.codec = codec;
        compressor = Hardwood.compressor(codec);
    }

    /**
     * Empty unless the values, with NaN for null, occur twice or more on average, as rounded measurements do. Hardwood gives
     * up on a dictionary if the first 16,384 values hardly repeat. Its file is then twice as large, and slower to read.
     */
    static Optional<EncodedChunk> doubles(String name, double[] values, int from, int to, CompressionCodec codec) {
        var dictionary = new Hardwood.LongIndex();
        var indices = new int[to - from];
        int most = Math.min(MOST_DOUBLES, indices.length / 2);
        for (int k = 0; k < indices.length && dictionary.size() <= most; k++) {
            double value = values[from + k];
            indices[k] = Double.isNaN(value) ? NULL : dictionary.indexOf(Double.doubleToRawLongBits(value));
        }
        if (dictionary.size() == 0 || dictionary.size() > most) {
            return Optional.empty();
        }
        long[] entries = dictionary.values();
        var page = new byte[entries.length * Long.BYTES];
        littleEndian(page).asLongBuffer().put(entries);

        DoubleSummaryStatistics range =
                Arrays.stream(entries).mapToDouble(Double::longBitsToDouble).summaryStatistics();
        // The format asks for −0 as the least and +0 as the greatest value, whichever zero there is.
        byte[] least = bytes(range.getMin() == 0 ? -0.0 : range.getMin());
        byte[] greatest = bytes(range.getMax() + 0.0);
        var statistics = new Statistics(least, greatest, nulls(indices), null, false, true, true, 0L);
        return Optional.of(new DictionaryEncoder(name, codec)
                .chunk(PhysicalType.DOUBLE, page, entries.length, indices, statistics));
    }

    /** The dictionary holds all levels in their order, used or not, since that is where other readers look for them. */
    static EncodedChunk factor(String name, List<String> levels, int[] indices, CompressionCodec codec) {
        List<byte[]> entries =
                levels.stream().map(level -> level.getBytes(UTF_8)).toList();
        var page = new byte
                [Math.toIntExact(entries.stream()
                        .mapToLong(entry -> (long) Integer.BYTES + entry.length)
                        .sum())];
        ByteBuffer plain = littleEndian(page);
        entries.forEach(entry -> plain.putInt(entry.length).put(entry));

        var used = new BitSet();
        Arrays.stream(indices).filter(index -> index != NULL).forEach(used::set);
        Optional<byte[]> least = used.stream().mapToObj(entries::get).min(Arrays::compareUnsigned);
        Optional<byte[]> greatest = used.stream().mapToObj(entries::get).max(Arrays::compareUnsigned);
        boolean bounded =
                least.isPresent() && Math.max(least.get().length, greatest.orElseThrow().length) <= LONGEST_BOUND;
        var statistics = new Statistics(
                bounded ? least.get() : null, bounded ? greatest.get() : null, nulls(indices), null, false);
        return new DictionaryEncoder(name, codec)
                .chunk(PhysicalType.BYTE_ARRAY, page, entries.size(), indices, statistics);
    }

    /** A chunk with no rows, in the form that pyarrow gives it: one empty dictionary page. */
    static EncodedChunk empty(String name, PhysicalType type, CompressionCodec codec) {
        return new DictionaryEncoder(name, codec)
                .chunk(type, new byte[0], 0, new int[0], new Statistics(null, null, 0L, null, false));
    }

    private static long nulls(int[] indices) {
        return Arrays.stream(indices).filter(index -> index == NULL).count();
    }

    private EncodedChunk chunk(
            PhysicalType type, byte[] dictionary, int entries, int[] indices, Statistics statistics) {
        addPage(dictionary, entries, Encoding.PLAIN);
        long firstDataPage = pages.size();
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, entries - 1));
        for (int first = 0; first < indices.length; first += PAGE_ROWS) {
            addData(indices, first, Math.min(indices.length, first + PAGE_ROWS), width);
        }
        var metadata = new ColumnMetaData(
                type,
                List.of(Encoding.PLAIN, Encoding.RLE, Encoding.RLE_DICTIONARY),
                FieldPath.of(name),
                codec,
                indices.length,
                uncompressed,
                pages.size(),
                Map.of(),
                firstDataPage,
                0L,
                statistics,
                null,
                null,
                null,
                List.of(),
                null);
        return new EncodedChunk(ByteBuffer.wrap(pages.toByteArray()), metadata);
    }

    /** The length of the definition levels, those levels, the width of an index, and the indices of all but nulls. */
    private void addData(int[] indices, int from, int to, int width) {
        var levels = new int[to - from];
        var present = new int[to - from];
        int count = 0;
        for (int k = from; k < to; k++) {
            if (indices[k] != NULL) {
                levels[k - from] = 1;
                present[count++] = indices[k];
            }
        }
        byte[] levelBytes = Hardwood.encodeRuns(levels, levels.length, 1);
        byte[] indexBytes = Hardwood.encodeRuns(present, count, width);
        var body = new byte[Integer.BYTES + levelBytes.length + 1 + indexBytes.length];
        littleEndian(body)
                .putInt(levelBytes.length)
                .put(levelBytes)
                .put((byte) width)
                .put(indexBytes);
        addPage(body, to - from, Encoding.RLE_DICTIONARY);
    }

    private void addPage(byte[] body, int count, Encoding encoding) {
        byte[] packed = compressor.apply(body);
        var crc = new CRC32();
        crc.update(packed);
        byte[] header = Hardwood.encodePageHeader(encoding, count, body.length, packed.length, (int) crc.getValue());
        pages.writeBytes(header);
        pages.writeBytes(packed);
        uncompressed += (long) header.length + body.length;
    }

    private static byte[] bytes(double value) {
        var bytes = new byte[Double.BYTES];
        littleEndian(bytes).putDouble(value);
        return bytes;
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
