package tessera.io.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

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
import tessera.table.Table;

/** Writes one Parquet file from all ranks. Each encodes and writes its own row groups, and rank 0 the footer for all. */
final class ParquetWriter {
    private static final long ROW_GROUP_BYTES = 64 << 20;

    /** A row group is held about four times over while it is encoded. */
    private static final int SHARE_OF_HEAP = 32;

    private final Table table;
    private final RowGroupEncoder encoder;

    /** This rank's, at positions counted from the start of its part. */
    private final List<RowGroup> groups = new ArrayList<>();

    private @Nullable FileMetaData metadata;

    /** Collective. */
    ParquetWriter(Table table, CompressionCodec codec) {
        this.table = table;
        encoder = new RowGroupEncoder(StoredColumn.of(table), table.columns(), codec);
    }

    /** Collective. */
    void write(Output output) {
        Communicator world = table.communicator();
        output.append(world.rank() == 0 ? out -> out.write(Footers.MAGIC.getBytes(US_ASCII)) : _ -> {});
        long start = output.append(this::writeRowGroups);
        FileMetaData mine = Footers.withRowGroups(
                Objects.requireNonNull(metadata),
                groups.stream().map(group -> Footers.moved(group, start)).toList());
        Optional<byte[]> footer = world.combine(Footers.encode(mine), ParquetWriter::join, 0);
        output.append(footer.isPresent() ? out -> Footers.write(footer.get(), out) : _ -> {});
    }

    /** A rank with no rows encodes an empty file, for its metadata. */
    private void writeRowGroups(OutputStream out) throws IOException {
        long bytes = Math.min(ROW_GROUP_BYTES, table.communicator().resources().heapBytes() / SHARE_OF_HEAP);
        long written = 0;
        for (int from = 0, to; metadata == null || from < table.localRowCount(); from = to) {
            to = StoredColumn.endOfBatch(table.columns(), from, table.localRowCount(), bytes);
            ByteBuffer file = encode(from, to);
            metadata = Footers.of(file);
            int first = Footers.MAGIC.length();
            long end = first;
            for (RowGroup group : metadata.rowGroups()) {
                groups.add(Footers.moved(group, written - first));
                end = group.columns().getLast().chunkStartOffset()
                        + group.columns().getLast().metaData().totalCompressedSize();
            }
            written += Channels.newChannel(out).write(file.slice(first, (int) end - first));
        }
    }

    private ByteBuffer encode(int from, int to) throws IOException {
        try {
            return encoder.encode(from, to);
        } catch (LinkageError e) {
            throw FileKind.noCodec(e);
        }
    }

    private static byte[] join(byte[] left, byte[] right) {
        FileMetaData first = Footers.decode(ByteBuffer.wrap(left));
        FileMetaData second = Footers.decode(ByteBuffer.wrap(right));
        return Footers.encode(Footers.withRowGroups(
                first,
                Stream.concat(first.rowGroups().stream(), second.rowGroups().stream())
                        .toList()));
    }
}
