package tessera.io.matrix;

import io.jhdf.Constants;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.exceptions.HdfException;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessageV4;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import tessera.io.binary.FileKind.Fault;
import tessera.io.binary.Limits;
import tessera.io.matrix.StoredArray.ChunkShape;

/**
 * Finds the chunks of a data set with one or two dimensions, around two faults of jHDF 0.13 that would give wrong values.
 * Both concern the chunk indexes of HDF5 1.10 that are arrays. HDF5 numbers their chunks by the data set's greatest shape,
 * the unlimited side first, while jHDF goes by its present shape. And in an extensible array jHDF loses count at a gap.
 */
final class Hdf5Chunks {
    /** As the greatest length of a side. */
    static final long UNLIMITED = -1;

    private static final int IMPLICIT = 2;
    private static final int FIXED_ARRAY = 3;
    private static final int EXTENSIBLE_ARRAY = 4;

    final ChunkShape chunkShape;
    final int bytes;
    private final Hdf5Filters filters;
    private final ChunkedDataset dataset;
    private final long[] shape;
    private final int index;

    Hdf5Chunks(ChunkedDataset dataset) throws IOException {
        this.dataset = dataset;
        shape = dataset.getDimensionsAsLong();
        int[] chunk = dataset.getChunkDimensions();
        chunkShape = new ChunkShape(chunk[0], shape.length == 1 ? 1 : chunk[1]);
        if (chunkShape.lines() < 1 || chunkShape.length() < 1) {
            throw new IOException("its chunks are empty");
        }
        index = ((DatasetBase) dataset).getHeader().getMessageOfType(DataLayoutMessage.class)
                                instanceof ChunkedDataLayoutMessageV4 layout
                        && layout.getAddress() != Constants.UNDEFINED_ADDRESS
                ? layout.getIndexingType()
                : 0;
        bytes = Limits.check(
                Math.multiplyExact(
                        chunkShape.lines() * chunkShape.length(),
                        dataset.getDataType().getSize()),
                Limits.MAX_BLOCK_BYTES,
                "bytes in a chunk");
        filters = new Hdf5Filters((DatasetBase) dataset, bytes);
        // After a gap the count falls short, so the last chunk is not found.
        if ((index == IMPLICIT || index == EXTENSIBLE_ARRAY)
                && dataset.getSize() > 0
                && stored(shape[0] - 1, shape[shape.length - 1] - 1).isEmpty()) {
            throw new Fault(dataset.getPath() + " can grow and is only partly written, which cannot be read in HDF5's"
                    + " newest form. Copy the file with 'h5repack -l CONTI IN OUT'");
        }
    }

    /** The decompressed chunk that holds an entry, or empty if it was never written. A vector ignores the column. */
    Optional<ByteBuffer> read(long row, long col) throws IOException {
        Optional<ByteBuffer> stored = stored(row, col);
        return stored.isPresent() ? Optional.of(filters.undo(stored.get())) : stored;
    }

    private Optional<ByteBuffer> stored(long row, long col) {
        long down = row / chunkShape.lines();
        long across = shape.length == 1 ? 0 : col / chunkShape.length();
        if (shape.length == 2 && (index == IMPLICIT || index == FIXED_ARRAY || index == EXTENSIBLE_ARRAY)) {
            long[] greatest = Optional.ofNullable(dataset.getMaxSize()).orElse(shape);
            long number = greatest[1] == UNLIMITED
                    ? across * Math.ceilDiv(greatest[0], chunkShape.lines()) + down
                    : down * Math.ceilDiv(greatest[1], chunkShape.length()) + across;
            down = number / Math.ceilDiv(shape[1], chunkShape.length());
            across = number % Math.ceilDiv(shape[1], chunkShape.length());
        }
        int[] corner = {Math.toIntExact(down * chunkShape.lines()), Math.toIntExact(across * chunkShape.length())};
        try {
            return Optional.of(dataset.getRawChunkBuffer(Arrays.copyOf(corner, shape.length)));
        } catch (HdfException e) {
            // jHDF has no other way to say that a chunk was never written.
            if (String.valueOf(e.getMessage())
                    .matches("(?s)No chunk with offset.*|Failed to read chunk.* address -1")) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
