package tessera.io.parquet;

import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.DictionaryParser;
import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.internal.thrift.ThriftTruncatedException;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PageType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.Statistics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.binary.Sink;
import tessera.io.file.FileBytes;

/**
 * Reads some rows of one column in one row group. Of the pages before them it reads only the headers, and it stops after the
 * last row, so ranks share even a single row group evenly.
 */
final class ChunkReader {
    private static final int USUAL_HEADER_BYTES = 256;
    private static final int UNSEEN = -1;

    /** A page's place in the file. */
    private record Stored(long position, int length, PageHeader header) {}

    private final FileBytes file;
    private final HardwoodContextImpl context;
    private final ParquetColumn leaf;
    private final ColumnMetaData chunk;
    private final long start;
    private final Sink sink;
    private final @Nullable DoublePages doubles;
    private @Nullable Stored dictionaryPage;
    private @Nullable Dictionary dictionary;

    /** The sink's code for each entry of a dictionary of text. */
    private int[] codes = {};

    ChunkReader(FileBytes file, HardwoodContextImpl context, ParquetColumn leaf, ColumnChunk chunk, Sink sink)
            throws IOException {
        chunk.requireSameFile();
        this.file = file;
        this.context = context;
        this.leaf = leaf;
        this.chunk = chunk.metaData();
        this.start = chunk.chunkStartOffset();
        this.sink = sink;
        Statistics statistics = this.chunk.statistics();
        boolean allDoubles = this.chunk.type() == PhysicalType.DOUBLE
                && leaf.schema().logicalType() == null
                && (statistics == null || Objects.requireNonNullElse(statistics.nullCount(), 0L) == 0);
        file.require(start, this.chunk.totalCompressedSize());
        if (this.chunk.codec() == CompressionCodec.BROTLI || this.chunk.codec() == CompressionCodec.LZO) {
            throw new Fault(
                    "it is compressed with " + this.chunk.codec() + ". Write it with snappy, zstd, gzip or lz4");
        }
        doubles = allDoubles
                ? new DoublePages(
                        context.decompressorFactory().getDecompressor(this.chunk.codec()),
                        leaf.schema().maxDefinitionLevel(),
                        sink.numbers())
                : null;
    }

    void read(long first, int count, int at) throws IOException {
        var decoder = new PageDecoder(chunk, leaf.schema(), context.decompressorFactory());
        long position = start;
        for (long row = 0; row < first + count; ) {
            Stored stored = pageAt(position);
            position += stored.length;
            if (stored.header.type() == PageType.DICTIONARY_PAGE) {
                dictionaryPage = stored;
            }
            int rows = rowsIn(stored.header);
            if (rows > chunk.numValues() - row) {
                throw new IOException("a page has more rows than its row group");
            }
            long from = Math.max(first, row);
            long to = Math.min(first + count, row + rows);
            if (from < to) {
                @Nullable Dictionary entries = usesDictionary(stored.header) ? dictionary() : null;
                ByteBuffer bytes = bytes(stored);
                int skip = (int) (from - row);
                int into = at + (int) (from - first);
                if (doubles == null || !doubles.copy(stored.header, bytes, entries, skip, (int) (to - from), into)) {
                    convert(decoder.decodePage(bytes, entries), skip, (int) (to - from), into);
                }
            }
            row += rows;
        }
    }

    private void convert(Page page, int first, int count, int at) throws IOException {
        if (page instanceof Page.DoublePage plain
                && page.allPresent()
                && leaf.field().kind() == Kind.NUMBER) {
            System.arraycopy(plain.values(), first, sink.numbers(), at, count);
            return;
        }
        for (int k = 0; k < count; k++) {
            if (page.isNull(first + k)) {
                sink.setMissing(at + k);
            } else if (sink.isText() && page instanceof Page.DictionaryByteArrayPage coded) {
                int entry = coded.dictIndices()[first + k];
                if (codes[entry] == UNSEEN) {
                    leaf.conversion().put(page, first + k, sink, at + k);
                    codes[entry] = sink.codes()[at + k];
                }
                sink.codes()[at + k] = codes[entry];
            } else {
                leaf.conversion().put(page, first + k, sink, at + k);
            }
        }
    }

    /** It is decoded only when a page needs it: most writers give up on a dictionary after a column's first pages. */
    private Dictionary dictionary() throws IOException {
        if (dictionary == null) {
            if (dictionaryPage == null) {
                throw new IOException("a dictionary is missing");
            }
            PageHeader header = dictionaryPage.header;
            if (header.dictionaryPageHeader().numValues() > Byte.SIZE * (long) header.uncompressedPageSize()) {
                throw new IOException("a dictionary claims an impossible size");
            }
            dictionary = DictionaryParser.parse(bytes(dictionaryPage), leaf.schema(), chunk, context);
            codes = new int[sink.isText() ? dictionary.size() : 0];
            Arrays.fill(codes, UNSEEN);
        }
        return dictionary;
    }

    private ByteBuffer bytes(Stored page) throws IOException {
        long plain = page.header.uncompressedPageSize();
        if (plain > chunk.totalUncompressedSize() || plain > (long) Limits.MAX_GROWTH * page.length) {
            throw new IOException("a page claims an impossible size");
        }
        ByteBuffer bytes = file.read(page.position, page.length);
        if (chunk.codec() == CompressionCodec.SNAPPY) {
            checkSnappyLength(page.header, bytes);
        }
        return bytes;
    }

    /** Snappy's native code writes as many bytes as its input claims, into the room that the page's header asks for. */
    private static void checkSnappyLength(PageHeader header, ByteBuffer page) throws IOException {
        int levels = 0;
        if (header.type() == PageType.DATA_PAGE_V2) {
            var details = header.dataPageHeaderV2();
            levels = Math.addExact(details.repetitionLevelsByteLength(), details.definitionLevelsByteLength());
            if (!details.isCompressed() || levels == header.compressedPageSize()) {
                return;
            }
        }
        int length = header.compressedPageSize() - levels;
        long claimed = new ThriftCompactReader(page.slice(page.limit() - length, length)).readVarint();
        if (claimed != header.uncompressedPageSize() - levels) {
            throw new IOException("a page and its header differ in length");
        }
    }

    /** A header does not say how long it is, and may hold long strings as its page's least and greatest values. */
    private Stored pageAt(long position) throws IOException {
        long left = start + chunk.totalCompressedSize() - position;
        if (left <= 0) {
            throw new IOException("a column has fewer rows than its row group");
        }
        for (long guess = USUAL_HEADER_BYTES; ; guess *= 16) {
            var reader = new ThriftCompactReader(file.read(
                    position, Limits.check(Math.min(guess, left), Limits.MAX_METADATA_BYTES, "bytes of header")));
            try {
                PageHeader header = PageHeaderReader.read(reader);
                long length = reader.getBytesRead() + (long) header.compressedPageSize();
                if (header.compressedPageSize() < 0 || length > left) {
                    throw new IOException("a page overruns its column");
                }
                return new Stored(position, Limits.check(length, Limits.MAX_BLOCK_BYTES, "bytes in a page"), header);
            } catch (ThriftTruncatedException e) {
                if (guess >= left) {
                    throw e;
                }
            }
        }
    }

    private static int rowsIn(PageHeader header) throws Fault {
        int rows = switch (header.type()) {
            case DATA_PAGE -> header.dataPageHeader().numValues();
            case DATA_PAGE_V2 -> header.dataPageHeaderV2().numValues();
            case DICTIONARY_PAGE, INDEX_PAGE, UNKNOWN -> 0;
        };
        return Limits.check(rows, Limits.MAX_ROWS_PER_RANK, "rows in a page");
    }

    private static boolean usesDictionary(PageHeader header) {
        Encoding encoding = header.type() == PageType.DATA_PAGE
                ? header.dataPageHeader().encoding()
                : header.dataPageHeaderV2().encoding();
        return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    }
}
