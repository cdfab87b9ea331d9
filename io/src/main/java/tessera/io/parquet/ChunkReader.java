package tessera.io.parquet;

import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.Statistics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tessera.comm.text.Phase;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.binary.Sink;
import tessera.io.binary.TickUnit;
import tessera.io.file.FileBytes;
import tessera.io.parquet.Hardwood.PageValues;

/**
 * Reads some rows of one column in one row group. Of the pages before them it reads only the headers, and it stops after the
 * last row, so ranks share even a single row group evenly.
 */
final class ChunkReader {
    private static final int USUAL_HEADER_BYTES = 256;
    private static final int UNSEEN = -1;

    /** A page's place in the file, with its header. */
    private record StoredPage(long position, int length, PageHeader header) {}

    private final FileBytes file;
    private final ParquetColumn column;
    private final ColumnMetaData chunk;
    private final long start;
    private final Hardwood.ChunkDecoder decoder;
    private @Nullable StoredPage dictionaryPage;

    /** The sink's code for each entry of a dictionary of text. Null until the dictionary is loaded. */
    private int @Nullable [] codes;

    ChunkReader(FileBytes file, Hardwood.Codecs codecs, ParquetColumn column, ColumnChunk chunk) throws IOException {
        chunk.requireSameFile();
        this.file = file;
        this.column = column;
        this.chunk = chunk.metaData();
        this.start = chunk.chunkStartOffset();
        file.require(start, this.chunk.totalCompressedSize());
        if (this.chunk.codec() == CompressionCodec.BROTLI || this.chunk.codec() == CompressionCodec.LZO) {
            throw new Fault(
                    "it is compressed with " + this.chunk.codec() + ". Write it with snappy, zstd, gzip or lz4");
        }
        decoder = new Hardwood.ChunkDecoder(codecs, this.chunk, column.schema());
    }

    /** Reads {@code count} rows, from the chunk's row {@code first} on, into a sink from its row {@code at} on. */
    void read(long first, int count, Sink sink, int at) throws IOException {
        @Nullable
        DoublePages doubles = holdsOnlyDoubles()
                ? new DoublePages(decoder, column.schema().maxDefinitionLevel(), sink.numbers())
                : null;
        long position = start;
        for (long row = 0; row < first + count; ) {
            StoredPage page = pageAt(position);
            position += page.length;
            if (page.header.content() instanceof PageHeader.Dictionary) {
                dictionaryPage = page;
            }
            if (!(page.header.content() instanceof PageHeader.Data data)) {
                continue;
            }
            int rows = Limits.check(data.rows(), Limits.MAX_ROWS_PER_RANK, "rows in a page");
            if (rows > chunk.numValues() - row) {
                throw new IOException("a page has more rows than its row group");
            }
            long from = Math.max(first, row);
            long to = Math.min(first + count, row + rows);
            if (from < to) {
                // Most writers give up on a dictionary after a column's first pages, so it is loaded only when needed.
                if (data.usesDictionary() && codes == null) {
                    int entries = loadDictionary();
                    codes = new int[sink.isText() ? entries : 0];
                    Arrays.fill(codes, UNSEEN);
                }
                ByteBuffer bytes = bytes(page);
                int skip = (int) (from - row);
                int into = at + (int) (from - first);
                if (doubles == null || !doubles.copy(page.header, bytes, skip, (int) (to - from), into)) {
                    convert(decoder.decode(bytes), skip, (int) (to - from), sink, into);
                }
                Phase.advance(Phase.Counted.VALUES, to - from);
            }
            row += rows;
        }
    }

    /** The stored bytes of the chunk's dictionary page, or none if it has none. They are valid until the file is read again. */
    Optional<ByteBuffer> findDictionary() throws IOException {
        StoredPage first = chunk.totalCompressedSize() > 0 ? pageAt(start) : null;
        if (first == null || !(first.header.content() instanceof PageHeader.Dictionary)) {
            return Optional.empty();
        }
        dictionaryPage = first;
        return Optional.of(bytes(first));
    }

    /** The entries of the page that {@link #findDictionary} found. */
    Sink readDictionary(Kind kind) throws IOException {
        int entries = loadDictionary();
        var sink = new Sink(kind, entries);
        convert(decoder.dictionaryEntries(), 0, entries, sink, 0);
        return sink;
    }

    private boolean holdsOnlyDoubles() {
        Statistics statistics = chunk.statistics();
        return chunk.type() == PhysicalType.DOUBLE
                && column.schema().logicalType() == null
                && (statistics == null || Objects.requireNonNullElse(statistics.nullCount(), 0L) == 0);
    }

    private void convert(PageValues page, int first, int count, Sink sink, int at) throws IOException {
        double[] doubles = page.doubles();
        if (doubles != null && column.field().kind() == Kind.NUMBER) {
            System.arraycopy(doubles, first, sink.numbers(), at, count);
            return;
        }
        long[] longs = page.longs();
        if (longs != null && column.conversion() instanceof ParquetColumn.Ticks(TickUnit unit)) {
            unit.putAll(LongBuffer.wrap(longs, first, count), sink, at);
            return;
        }
        int[] indices = sink.isText() ? page.dictionaryIndices() : null;
        for (int k = 0; k < count; k++) {
            if (page.isNull(first + k)) {
                sink.setMissing(at + k);
            } else if (indices != null && codes != null) {
                int entry = indices[first + k];
                if (codes[entry] == UNSEEN) {
                    column.conversion().put(page, first + k, sink, at + k);
                    codes[entry] = sink.codes()[at + k];
                }
                sink.codes()[at + k] = codes[entry];
            } else {
                column.conversion().put(page, first + k, sink, at + k);
            }
        }
    }

    private int loadDictionary() throws IOException {
        if (dictionaryPage == null) {
            throw new IOException("a dictionary is missing");
        }
        PageHeader header = dictionaryPage.header;
        if (((PageHeader.Dictionary) header.content()).entries() > Byte.SIZE * (long) header.plainBytes()) {
            throw new IOException("a dictionary claims an impossible size");
        }
        return decoder.loadDictionary(bytes(dictionaryPage));
    }

    private ByteBuffer bytes(StoredPage page) throws IOException {
        long plain = page.header.plainBytes();
        if (plain > chunk.totalUncompressedSize() || plain > (long) Limits.MAX_GROWTH * page.length) {
            throw new IOException("a page claims an impossible size");
        }
        ByteBuffer bytes = file.read(page.position, page.length);
        if (chunk.codec() == CompressionCodec.SNAPPY) {
            checkSnappyLength(page.header, bytes);
        }
        return bytes;
    }

    /** Snappy's native code writes as many bytes as its input claims, even past the room that the page's header asks for. */
    private static void checkSnappyLength(PageHeader header, ByteBuffer page) throws IOException {
        int levels = 0;
        if (header.content() instanceof PageHeader.DataV2 data) {
            levels = data.levelBytes();
            if (!data.isCompressed() || levels == header.storedBytes()) {
                return;
            }
        }
        int length = header.storedBytes() - levels;
        if (Hardwood.decodeVarint(page.slice(page.limit() - length, length)) != header.plainBytes() - levels) {
            throw new IOException("a page and its header differ in length");
        }
    }

    /** A header does not say how long it is, and may hold long strings as its page's least and greatest values. */
    private StoredPage pageAt(long position) throws IOException {
        long left = start + chunk.totalCompressedSize() - position;
        if (left <= 0) {
            throw new IOException("a column has fewer rows than its row group");
        }
        for (long guess = USUAL_HEADER_BYTES; ; guess *= 16) {
            Optional<PageHeader> header = Hardwood.decodePageHeader(file.read(
                    position, Limits.check(Math.min(guess, left), Limits.MAX_METADATA_BYTES, "bytes of header")));
            long length = header.map(found -> found.headerBytes() + (long) found.storedBytes())
                    .orElse(guess + 1);
            if (length > left || header.filter(found -> found.storedBytes() < 0).isPresent()) {
                throw new IOException("a page overruns its column");
            }
            if (header.isPresent()) {
                return new StoredPage(
                        position, Limits.check(length, Limits.MAX_BLOCK_BYTES, "bytes in a page"), header.get());
            }
        }
    }
}
