package tessera.io.matrix;

import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.object.message.FillValueMessage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tessera.io.binary.Limits;
import tessera.io.file.FileBytes;
import tessera.io.matrix.StoredArray.ChunkShape;

/**
 * The raw bytes of hyperslabs of a data set with one or two dimensions. jHDF's own slices give zeros for chunks that were
 * never written, where HDF5 gives the fill value, and read contiguous data one row at a time.
 */
final class Hdf5Slabs {
    private final FileBytes file;
    private final Dataset dataset;
    private final @Nullable Hdf5Chunks chunks;
    private final int size;
    private final Optional<byte[]> fillValue;
    final long rows;
    final long cols;
    final ChunkShape chunkShape;

    /** How far a NetCDF variable was written. Its entries beyond that are missing, and their bytes here mean nothing. */
    final long storedRows;

    final long storedCols;

    Hdf5Slabs(Hdf5File source, Dataset dataset) throws IOException {
        file = source.bytes();
        this.dataset = dataset;
        long[] shape = source.netCdf().shape(dataset);
        storedRows = dataset.getDimensionsAsLong()[0];
        storedCols = shape.length == 1 ? 1 : dataset.getDimensionsAsLong()[1];
        size = Limits.check(dataset.getDataType().getSize(), Limits.MAX_METADATA_BYTES, "bytes in an entry");
        rows = Limits.check(shape[0], Limits.MAX_ROWS_PER_RANK, "rows");
        cols = shape.length == 1 ? 1 : Limits.check(shape[1], Limits.MAX_ROWS_PER_RANK, "columns");
        fillValue = fillValue((DatasetBase) dataset, size);
        if (dataset instanceof ChunkedDataset chunked) {
            chunks = new Hdf5Chunks(chunked);
            chunkShape = chunks.chunkShape;
        } else {
            chunks = null;
            chunkShape = ChunkShape.NONE;
            if (dataset instanceof ContiguousDataset && !dataset.isEmpty()) {
                file.require(start(), Math.multiplyExact(rows * cols, size));
            }
        }
    }

    /** The bytes of the entry that stands where nothing was written, if the file names one. */
    Optional<ByteBuffer> fillValue() {
        return fillValue.map(ByteBuffer::wrap);
    }

    /** A rectangle by rows, valid until the next call. Without chunks it must be whole rows, or part of one. */
    ByteBuffer read(long top, int height, long left, int width) throws IOException {
        int length = Limits.check((long) height * width * size, Limits.MAX_BLOCK_BYTES, "bytes in a chunk");
        long offset = (top * cols + left) * size;
        if (chunks != null) {
            return fromChunks(chunks, top, height, left, width);
        }
        if (dataset.isEmpty()) {
            return ByteBuffer.wrap(unwritten(length));
        }
        return dataset instanceof ContiguousDataset
                ? file.read(start() + offset, length)
                : ((DatasetBase) dataset).getDataBuffer().slice().slice(Math.toIntExact(offset), length);
    }

    private ByteBuffer fromChunks(Hdf5Chunks chunks, long top, int height, long left, int width) throws IOException {
        var slab = new byte[height * width * size];
        for (long row = top - top % chunkShape.lines();
                row < Math.min(top + height, storedRows);
                row += chunkShape.lines()) {
            for (long col = left - left % chunkShape.length();
                    col < Math.min(left + width, storedCols);
                    col += chunkShape.length()) {
                ByteBuffer chunk = chunks.read(row, col).orElseGet(() -> ByteBuffer.wrap(unwritten(chunks.bytes)));
                long first = Math.max(left, col);
                long run = Math.min(left + width, col + chunkShape.length()) - first;
                long end = Math.min(top + height, row + chunkShape.lines());
                long start = Math.max(top, row);
                // Whole rows of both the chunk and the slab lie together, and are copied at once.
                long together = run == width && run == chunkShape.length() ? end - start : 1;
                for (long i = start; i < end; i += together) {
                    int from = (int) ((i - row) * chunkShape.length() + first - col);
                    int to = (int) ((i - top) * width + first - left);
                    chunk.get(from * size, slab, to * size, (int) (together * run) * size);
                }
            }
        }
        return ByteBuffer.wrap(slab);
    }

    private byte[] unwritten(int length) {
        var bytes = new byte[length];
        for (int at = 0; fillValue.isPresent() && at < length; at += size) {
            System.arraycopy(fillValue.get(), 0, bytes, at, size);
        }
        return bytes;
    }

    private long start() {
        return dataset.getHdfFile().getUserBlockSize() + ((ContiguousDataset) dataset).getDataAddress();
    }

    private static Optional<byte[]> fillValue(DatasetBase dataset, int size) {
        return dataset.getHeader().getMessagesOfType(FillValueMessage.class).stream()
                .filter(FillValueMessage::isFillValueDefined)
                .map(FillValueMessage::getFillValue)
                .filter(value -> value != null && value.remaining() == size)
                .findFirst()
                .map(value -> {
                    var bytes = new byte[size];
                    value.duplicate().get(bytes);
                    return bytes;
                });
    }
}
