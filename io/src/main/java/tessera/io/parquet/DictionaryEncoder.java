package tessera.io.parquet;

import dev.hardwood.internal.compression.Compressor;
import dev.hardwood.internal.compression.CompressorFactory;
import dev.hardwood.internal.encoding.LongDictionaryEncoder;
import dev.hardwood.internal.encoding.RleBitPackingHybridEncoder;
import dev.hardwood.internal.thrift.PageHeaderWriter;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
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
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * Writes doubles that repeat, as rounded measurements do, as a dictionary and indices into it. Hardwood gives up on a
 * dictionary if the first 16,384 values hardly repeat. Its file is then twice as large, and reading it is mostly
 * decompression.
 */
final class DictionaryEncoder {
    /** A page of 1 MiB, the limit that other writers keep. */
    private static final int MOST_ENTRIES = 1 << 17;

    private static final int PAGE_ROWS = 20_000;
    private static final int NULL = -1;

    private final Compressor compressor;
    private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
    private long uncompressed;

    private DictionaryEncoder(CompressionCodec codec) {
        compressor = new CompressorFactory().getCompressor(codec);
    }

    /** Empty unless the values, with NaN for null, occur twice or more on average. */
    static Optional<EncodedChunk> encode(String name, double[] values, int from, int to, CompressionCodec codec) {
        var dictionary = new LongDictionaryEncoder();
        var indices = new int[to - from];
        int most = Math.min(MOST_ENTRIES, indices.length / 2);
        long nulls = 0;
        for (int k = 0; k < indices.length && dictionary.size() <= most; k++) {
            if (Double.isNaN(values[from + k])) {
                indices[k] = NULL;
                nulls++;
            } else {
                long bits = Double.doubleToRawLongBits(values[from + k]);
                int known = dictionary.indexOf(bits);
                indices[k] = known >= 0 ? known : dictionary.add(bits);
            }
        }
        if (dictionary.size() == 0 || dictionary.size() > most) {
            return Optional.empty();
        }
        long[] entries = Arrays.copyOf(dictionary.values(), dictionary.size());
        var encoder = new DictionaryEncoder(codec);
        encoder.addDictionary(entries);
        long firstDataPage = encoder.pages.size();
        int width = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(entries.length - 1));
        for (int first = 0; first < indices.length; first += PAGE_ROWS) {
            encoder.addData(indices, first, Math.min(indices.length, first + PAGE_ROWS), width);
        }
        var metadata = new ColumnMetaData(
                PhysicalType.DOUBLE,
                List.of(Encoding.PLAIN, Encoding.RLE, Encoding.RLE_DICTIONARY),
                FieldPath.of(name),
                codec,
                indices.length,
                encoder.uncompressed,
                encoder.pages.size(),
                Map.of(),
                firstDataPage,
                0L,
                statistics(entries, nulls),
                null,
                null,
                null,
                List.of(),
                null);
        return Optional.of(new EncodedChunk(ByteBuffer.wrap(encoder.pages.toByteArray()), metadata));
    }

    private void addDictionary(long[] entries) {
        var body = new byte[entries.length * Long.BYTES];
        littleEndian(body).asLongBuffer().put(entries);
        addPage(body, entries.length, Encoding.PLAIN);
    }

    /** The length of the definition levels, those levels, the width of an index, and the indices of all but nulls. */
    private void addData(int[] indices, int from, int to, int width) {
        var levels = new RleBitPackingHybridEncoder(1);
        var present = new RleBitPackingHybridEncoder(width);
        for (int k = from; k < to; k++) {
            levels.writeInt(indices[k] == NULL ? 0 : 1);
            if (indices[k] != NULL) {
                present.writeInt(indices[k]);
            }
        }
        byte[] levelBytes = levels.toByteArray();
        byte[] indexBytes = present.toByteArray();
        var body = new byte[Integer.BYTES + levelBytes.length + 1 + indexBytes.length];
        littleEndian(body)
                .putInt(levelBytes.length)
                .put(levelBytes)
                .put((byte) width)
                .put(indexBytes);
        addPage(body, to - from, Encoding.RLE_DICTIONARY);
    }

    private void addPage(byte[] body, int count, Encoding encoding) {
        byte[] packed = compressor.compress(body, 0, body.length);
        var crc = new CRC32();
        crc.update(packed);
        var writer = new ThriftCompactWriter();
        if (encoding == Encoding.PLAIN) {
            PageHeaderWriter.writeDictionaryPageV1(
                    writer, count, body.length, packed.length, (int) crc.getValue(), encoding);
        } else {
            PageHeaderWriter.writeDataPageV1(writer, count, body.length, packed.length, (int) crc.getValue(), encoding);
        }
        byte[] header = writer.toByteArray();
        pages.writeBytes(header);
        pages.writeBytes(packed);
        uncompressed += (long) header.length + body.length;
    }

    /** The format asks for −0 as the least and +0 as the greatest value, whichever zero there is. */
    private static Statistics statistics(long[] entries, long nulls) {
        DoubleSummaryStatistics range =
                Arrays.stream(entries).mapToDouble(Double::longBitsToDouble).summaryStatistics();
        var least = new byte[Double.BYTES];
        var greatest = new byte[Double.BYTES];
        littleEndian(least).putDouble(range.getMin() == 0 ? -0.0 : range.getMin());
        littleEndian(greatest).putDouble(range.getMax() + 0.0);
        return new Statistics(least, greatest, nulls, null, false, true, true, 0L);
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
