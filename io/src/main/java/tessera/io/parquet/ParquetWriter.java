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
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.text.Phase;
import tessera.io.Output;
import tessera.io.binary.FileKind;
import tessera.io.binary.StoredColumn;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.text.DistinctStrings;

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
            if (table.ranges().isWhole()) {
                writeWhole(out);
            } else {
                writePieces(out);
            }
            // Levels live in row groups, so a table with factors needs one even if it has no rows.
            boolean hasFactors =
                    stored.stream().anyMatch(column -> column.levels().isPresent());
            if (hasFactors && table.rowCount() == 0 && table.communicator().rank() == 0) {
                writeRowGroup(table.emptyColumns()::get, 0, 0, out);
            }
        } catch (LinkageError e) {
            throw FileKind.noCodec(e);
        }
    }

    private void writeWhole(OutputStream out) throws IOException {
        for (int from = 0, to; from < table.localRowCount(); from = to) {
            to = endOfRowGroup(from);
            writeRowGroup(table.columns()::get, from, to, out);
        }
    }

    /** A row group takes as many pieces as one column's chunk can hold, and its columns are put together one by one. */
    private void writePieces(OutputStream out) throws IOException {
        Pieces<Pieces.Range> ranges = table.ranges();
        List<Pieces<Column>> columns = table.names().stream().map(table::pieces).toList();
        List<Pieces<Column>> text = table.names().stream()
                .filter(name -> table.type(name) == ColumnType.TEXT)
                .map(table::pieces)
                .toList();
        for (int first = 0, end = 0; first < ranges.count(); first = end) {
            int rows = 0;
            for (double bytes = 0;
                    end < ranges.count()
                            && bytes < (double) chunkBytes()
                            && rows < ROW_GROUP_ROWS
                            && (long) Double.BYTES * rows * columns.size() < ROW_GROUP_BYTES;
                    end++) {
                int piece = end;
                rows += ranges.range(piece).size();
                bytes += text.stream()
                        .mapToDouble(column -> textBytes((TextColumn) column.get(piece)))
                        .reduce((double) Double.BYTES * ranges.range(piece).size(), Math::max);
            }
            int[] pieces = IntStream.range(first, end).toArray();
            if (rows > 0) {
                writeRowGroup(
                        j -> Column.concat(IntStream.of(pieces)
                                .mapToObj(columns.get(j)::get)
                                .toList()),
                        0,
                        rows,
                        out);
            }
        }
    }

    /** The text's size in memory, or in a chunk without a dictionary if that is more. */
    private static double textBytes(TextColumn piece) {
        return Math.max(
                (double) StoredColumn.textBytes(piece, 0, piece.size()), DistinctStrings.bytes(piece.dictionary()));
    }

    private long chunkBytes() {
        return Math.min(CHUNK_BYTES, table.communicator().resources().heapBytes() / SHARE_OF_HEAP);
    }

    private void writeRowGroup(IntFunction<Column> columns, int from, int to, OutputStream out) throws IOException {
        var chunks = new ArrayList<ColumnChunk>();
        long uncompressed = 0;
        int step = table.ranges().isWhole() ? ChunkEncoder.columnsAtOnce(to - from) : 1;
        for (int left = 0; left < stored.size(); left += step) {
            int right = Math.min(stored.size(), left + step);
            for (EncodedChunk chunk : encoder.encode(
                    stored.subList(left, right),
                    IntStream.range(left, right).mapToObj(columns).toList(),
                    from,
                    to)) {
                chunks.add(new ColumnChunk(Footers.moved(chunk.metadata(), written), null, null, null, null, ""));
                uncompressed += chunk.metadata().totalUncompressedSize();
                written += Channels.newChannel(out).write(chunk.pages());
                Phase.advance(Phase.Counted.VALUES, to - from);
            }
        }
        groups.add(new RowGroup(chunks, uncompressed, (long) to - from));
    }

    private int endOfRowGroup(int from) {
        long chunkBytes = chunkBytes();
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
