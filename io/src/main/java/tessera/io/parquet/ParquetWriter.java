package tessera.io.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.io.Output;
import tessera.io.binary.FileKind;
import tessera.io.binary.StoredColumn;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.Table;

/** Writes one Parquet file from all ranks. Each encodes and writes its own row groups, and rank 0 the footer for all. */
final class ParquetWriter {
    /** Long row groups let a column's dictionary pay. Only a few MB of its columns, or one, are in memory at a time. */
    private static final int ROW_GROUP_ROWS = 1 << 20;

    private static final long ROW_GROUP_BYTES = 512 << 20;
    private static final long CHUNK_BYTES = 64 << 20;

    /** A chunk is held about four times over while it is encoded. */
    private static final int SHARE_OF_HEAP = 32;

    private final Table table;
    private final List<StoredColumn> stored;
    private final ChunkEncoder encoder;

    /** This rank's, at positions counted from the start of its part. */
    private final List<RowGroup> groups = new ArrayList<>();

    private long written;
    private @Nullable FileMetaData metadata;

    /** Collective. */
    ParquetWriter(Table table, CompressionCodec codec) {
        this.table = table;
        // Other readers restore a factor from Parquet only if its levels are text.
        stored = StoredColumn.of(table).stream()
                .map(StoredColumn::withTextLevels)
                .toList();
        encoder = new ChunkEncoder(codec);
    }

    /** Collective. */
    void write(Output output) {
        Communicator world = table.communicator();
        output.append(world.rank() == 0 ? out -> out.write(Footers.MAGIC.getBytes(US_ASCII)) : _ -> {});
        long start = output.append(this::writeRowGroups);
        FileMetaData mine = Footers.withRowGroups(
                Objects.requireNonNull(metadata),
                groups.stream().map(group -> Footers.moved(group, start)).toList());
        Optional<byte[]> footer = world.combine(Hardwood.encodeFooter(mine), ParquetWriter::join, 0);
        output.append(footer.isPresent() ? out -> Footers.write(footer.get(), out) : _ -> {});
    }

    private void writeRowGroups(OutputStream out) throws IOException {
        try {
            metadata = encoder.emptyFooter(stored);
            for (int from = 0, to; from < table.localRowCount(); from = to) {
                to = endOfRowGroup(from);
                writeRowGroup(from, to, out);
            }
            // Levels live in row groups, so a table with factors needs one even if it has no rows.
            boolean hasFactors =
                    stored.stream().anyMatch(column -> column.levels().isPresent());
            if (hasFactors && table.rowCount() == 0 && table.communicator().rank() == 0) {
                writeRowGroup(0, 0, out);
            }
        } catch (LinkageError e) {
            throw FileKind.noCodec(e);
        }
    }

    private void writeRowGroup(int from, int to, OutputStream out) throws IOException {
        var chunks = new ArrayList<ColumnChunk>();
        long uncompressed = 0;
        int step = ChunkEncoder.columnsAtOnce(to - from);
        for (int left = 0; left < stored.size(); left += step) {
            int right = Math.min(stored.size(), left + step);
            for (EncodedChunk chunk :
                    encoder.encode(stored.subList(left, right), table.columns().subList(left, right), from, to)) {
                chunks.add(new ColumnChunk(Footers.moved(chunk.metadata(), written), null, null, null, null, ""));
                uncompressed += chunk.metadata().totalUncompressedSize();
                written += Channels.newChannel(out).write(chunk.pages());
            }
        }
        groups.add(new RowGroup(chunks, uncompressed, (long) to - from));
    }

    private int endOfRowGroup(int from) {
        long chunkBytes = Math.min(CHUNK_BYTES, table.communicator().resources().heapBytes() / SHARE_OF_HEAP);
        int to =
                from + Math.min(table.localRowCount() - from, Math.clamp(chunkBytes / Double.BYTES, 1, ROW_GROUP_ROWS));
        to = StoredColumn.endOfBatch(table.columns(), from, to, ROW_GROUP_BYTES);
        for (Column column : table.columns()) {
            if (column.type() == ColumnType.TEXT) {
                to = StoredColumn.endOfBatch(List.of(column), from, to, chunkBytes);
            }
        }
        return to;
    }

    private static byte[] join(byte[] left, byte[] right) {
        FileMetaData first = Hardwood.decodeFooter(ByteBuffer.wrap(left));
        FileMetaData second = Hardwood.decodeFooter(ByteBuffer.wrap(right));
        return Hardwood.encodeFooter(Footers.withRowGroups(
                first,
                Stream.concat(first.rowGroups().stream(), second.rowGroups().stream())
                        .toList()));
    }
}
