package tessera.io.parquet;

import dev.hardwood.internal.compression.CompressorFactory;
import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.encoding.LongDictionaryEncoder;
import dev.hardwood.internal.encoding.RleBitPackingHybridDecoder;
import dev.hardwood.internal.encoding.RleBitPackingHybridEncoder;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.DictionaryParser;
import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.FileMetaDataReader;
import dev.hardwood.internal.thrift.FileMetaDataWriter;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.PageHeaderWriter;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.internal.thrift.ThriftTruncatedException;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The adapter to Hardwood's {@code internal} packages, which may change in any release. No other class uses them, and none of
 * their types appears in a signature that another class can see. It only translates; the decisions are its callers'.
 */
final class Hardwood {
    /** Hardwood warns on standard error of every odd field in a damaged file. A level lasts while its logger is held. */
    private static final Logger LOG = Logger.getLogger("dev.hardwood");

    static {
        if (LOG.getLevel() == null) {
            LOG.setLevel(Level.SEVERE);
        }
    }

    private Hardwood() {}

    static FileMetaData decodeFooter(ByteBuffer bytes) {
        return FileMetaDataReader.read(new ThriftCompactReader(bytes));
    }

    static byte[] encodeFooter(FileMetaData metadata) {
        var writer = new ThriftCompactWriter();
        FileMetaDataWriter.write(writer, metadata);
        return writer.toByteArray();
    }

    /** The header that the bytes start with, or empty if they end before it does. */
    static Optional<PageHeader> decodePageHeader(ByteBuffer bytes) {
        var reader = new ThriftCompactReader(bytes);
        try {
            var header = PageHeaderReader.read(reader);
            PageHeader.Content content = switch (header.type()) {
                case DATA_PAGE -> {
                    var page = header.dataPageHeader();
                    yield new PageHeader.DataV1(page.numValues(), page.encoding(), page.definitionLevelEncoding());
                }
                case DATA_PAGE_V2 -> {
                    var page = header.dataPageHeaderV2();
                    int levels = Math.addExact(page.repetitionLevelsByteLength(), page.definitionLevelsByteLength());
                    yield new PageHeader.DataV2(page.numValues(), page.encoding(), levels, page.isCompressed());
                }
                case DICTIONARY_PAGE ->
                    new PageHeader.Dictionary(header.dictionaryPageHeader().numValues());
                case INDEX_PAGE, UNKNOWN -> new PageHeader.Other();
            };
            return Optional.of(new PageHeader(
                    reader.getBytesRead(),
                    header.compressedPageSize(),
                    header.uncompressedPageSize(),
                    header.crc(),
                    content));
        } catch (ThriftTruncatedException _) {
            return Optional.empty();
        }
    }

    /** The header of a dictionary page if the encoding is plain, and otherwise of a data page of version 1. */
    static byte[] encodePageHeader(Encoding encoding, int values, int plainBytes, int storedBytes, int crc) {
        var writer = new ThriftCompactWriter();
        if (encoding == Encoding.PLAIN) {
            PageHeaderWriter.writeDictionaryPageV1(writer, values, plainBytes, storedBytes, crc, encoding);
        } else {
            PageHeaderWriter.writeDataPageV1(writer, values, plainBytes, storedBytes, crc, encoding);
        }
        return writer.toByteArray();
    }

    static long decodeVarint(ByteBuffer bytes) {
        return new ThriftCompactReader(bytes).readVarint();
    }

    static UnaryOperator<byte[]> compressor(CompressionCodec codec) {
        var compressor = new CompressorFactory().getCompressor(codec);
        return plain -> compressor.compress(plain, 0, plain.length);
    }

    /** The first {@code count} values in Parquet's hybrid of run lengths and bit packing, with {@code width} bits each. */
    static byte[] encodeRuns(int[] values, int count, int width) {
        var encoder = new RleBitPackingHybridEncoder(width);
        encoder.writeInts(values, 0, count);
        return encoder.toByteArray();
    }

    /** Reads what {@link #encodeRuns} writes. */
    static final class RunDecoder {
        private final RleBitPackingHybridDecoder decoder;

        RunDecoder(byte[] bytes, int from, int to, int width) {
            decoder = new RleBitPackingHybridDecoder(bytes, from, to - from, width);
        }

        void read(int[] into, int count) {
            decoder.readInts(into, 0, count);
        }

        boolean isOneRunOf(int value, int count) {
            return decoder.isSingleRleRunOf(value, count);
        }
    }

    /** Numbers distinct 64-bit values in order of first appearance. */
    static final class LongIndex {
        private final LongDictionaryEncoder table = new LongDictionaryEncoder();

        int indexOf(long value) {
            int known = table.indexOf(value);
            return known >= 0 ? known : table.add(value);
        }

        int size() {
            return table.size();
        }

        long[] values() {
            return Arrays.copyOf(table.values(), table.size());
        }
    }

    /** The decompressors, which chunks may share. Hardwood's pool of threads is given no work, so none starts. */
    static final class Codecs implements AutoCloseable {
        private final HardwoodContextImpl context = HardwoodContextImpl.create(1);

        @Override
        public void close() {
            context.close();
        }
    }

    /** Decodes the pages of one column chunk. A page is given with its header. */
    static final class ChunkDecoder {
        private final HardwoodContextImpl context;
        private final ColumnMetaData chunk;
        private final ColumnSchema schema;
        private final PageDecoder pages;
        private final Decompressor decompressor;
        private @Nullable Dictionary dictionary;

        ChunkDecoder(Codecs codecs, ColumnMetaData chunk, ColumnSchema schema) {
            context = codecs.context;
            this.chunk = chunk;
            this.schema = schema;
            pages = new PageDecoder(chunk, schema, context.decompressorFactory());
            decompressor = context.decompressorFactory().getDecompressor(chunk.codec());
        }

        /** Takes the dictionary that later pages refer to, and returns its number of entries. */
        int loadDictionary(ByteBuffer page) throws IOException {
            dictionary = DictionaryParser.parse(page, schema, chunk, context);
            return dictionary.size();
        }

        /** The entries of the loaded dictionary, as the page that refers to each in turn. */
        PageValues dictionaryEntries() {
            int size = Objects.requireNonNull(dictionary).size();
            int width = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, size));
            byte[] indices = encodeRuns(IntStream.range(0, size).toArray(), size, width);
            return new PageValues(
                    dictionary.decodePage(new RleBitPackingHybridDecoder(indices, width), size, null, null, 0));
        }

        /** The loaded dictionary's own array, if the column holds doubles. */
        double[] dictionaryDoubles() {
            return ((Dictionary.DoubleDictionary) Objects.requireNonNull(dictionary)).values();
        }

        PageValues decode(ByteBuffer page) throws IOException {
            return new PageValues(pages.decodePage(page, dictionary));
        }

        /** A page's body, without its header. The result may be longer than {@code length}, and is valid until the next call. */
        byte[] decompress(ByteBuffer body, int length) throws IOException {
            return decompressor.decompress(body, length);
        }
    }

    /** The values of a page. Each accessor suits some physical types, and throws for the others. */
    static final class PageValues {
        private final Page page;

        private PageValues(Page page) {
            this.page = page;
        }

        boolean isNull(int index) {
            return page.isNull(index);
        }

        boolean truth(int index) {
            return ((Page.BooleanPage) page).get(index);
        }

        long integer(int index) {
            return page instanceof Page.IntPage ints ? ints.get(index) : ((Page.LongPage) page).get(index);
        }

        double real(int index) {
            return page instanceof Page.FloatPage floats ? floats.get(index) : ((Page.DoublePage) page).get(index);
        }

        byte[] bytes(int index) {
            return ((Page.BinaryPage) page).get(index);
        }

        /** The page's own array, if it holds doubles and no nulls. */
        double @Nullable [] doubles() {
            return page instanceof Page.DoublePage doubles && page.allPresent() ? doubles.values() : null;
        }

        /** The page's own array, if it holds longs and no nulls. */
        long @Nullable [] longs() {
            return page instanceof Page.LongPage longs && page.allPresent() ? longs.values() : null;
        }

        /** Each value's index in the dictionary, if the page holds byte arrays in that way. */
        int @Nullable [] dictionaryIndices() {
            return page instanceof Page.DictionaryByteArrayPage coded ? coded.dictIndices() : null;
        }
    }
}
