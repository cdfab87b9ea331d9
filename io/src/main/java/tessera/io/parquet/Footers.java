package tessera.io.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.file.FileBytes;

/** The end of a Parquet file: its metadata, their length, and the mark that it also starts with. */
final class Footers {
    static final String MAGIC = "PAR1";
    private static final int TAIL = Integer.BYTES + MAGIC.length();

    private Footers() {}

    static FileMetaData read(FileBytes file) throws IOException {
        String start = new String(file.copy(0, MAGIC.length()), US_ASCII);
        if (!start.equals(MAGIC)) {
            throw new Fault(start.equals("PARE") ? "it is encrypted" : "it does not start as a Parquet file does");
        }
        long end = file.size() - TAIL;
        if (end < MAGIC.length()
                || !new String(file.copy(end + Integer.BYTES, MAGIC.length()), US_ASCII).equals(MAGIC)) {
            throw new EOFException();
        }
        int length =
                Limits.check(file.read(end, Integer.BYTES).getInt(), Limits.MAX_METADATA_BYTES, "bytes of metadata");
        return Hardwood.decodeFooter(ByteBuffer.wrap(file.copy(end - length, length)));
    }

    /** The metadata of a whole file in memory. */
    static FileMetaData of(ByteBuffer file) {
        int end = file.limit() - TAIL;
        int length = file.duplicate().order(ByteOrder.LITTLE_ENDIAN).getInt(end);
        return Hardwood.decodeFooter(file.slice(end - length, length));
    }

    static void write(byte[] metadata, OutputStream out) throws IOException {
        out.write(metadata);
        out.write(ByteBuffer.allocate(TAIL)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(metadata.length)
                .put(MAGIC.getBytes(US_ASCII))
                .array());
    }

    static FileMetaData withRowGroups(FileMetaData metadata, List<RowGroup> groups) {
        return new FileMetaData(
                metadata.version(),
                metadata.schema(),
                groups.stream().mapToLong(RowGroup::numRows).sum(),
                groups,
                metadata.keyValueMetadata(),
                metadata.createdBy(),
                metadata.columnOrders());
    }

    /** A row group whose pages have moved by some bytes. The optional page indexes did not move with them. */
    static RowGroup moved(RowGroup group, long by) {
        return new RowGroup(
                group.columns().stream()
                        .map(chunk ->
                                new ColumnChunk(moved(chunk.metaData(), by), null, null, null, null, chunk.filePath()))
                        .toList(),
                group.totalByteSize(),
                group.numRows());
    }

    static ColumnMetaData moved(ColumnMetaData chunk, long by) {
        Long dictionary = chunk.dictionaryPageOffset();
        return new ColumnMetaData(
                chunk.type(),
                chunk.encodings(),
                chunk.pathInSchema(),
                chunk.codec(),
                chunk.numValues(),
                chunk.totalUncompressedSize(),
                chunk.totalCompressedSize(),
                chunk.keyValueMetadata(),
                chunk.dataPageOffset() + by,
                dictionary == null ? null : dictionary + by,
                chunk.statistics(),
                chunk.geospatialStatistics(),
                null,
                null,
                chunk.encodingStats(),
                chunk.sizeStatistics());
    }
}
