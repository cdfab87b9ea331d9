package tessera.io.matrix;

import io.jhdf.Constants;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.exceptions.HdfException;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessageV4;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import tessera.io.binary.FileKind.Fault;
import tessera.io.matrix.StoredArray.Grain;

/**
 * Finds the chunks of a data set with one or two dimensions, around two faults of jHDF 0.13 that would give wrong values.
 * Both concern the chunk indexes of HDF5 1.10 that are arrays. HDF5 numbers their chunks by the data set's greatest shape,
 * the unlimited side first, while jHDF goes by its present shape. And in an extensible array jHDF loses count at a gap.
 */
final class Hdf5Chunks {
    private static final int IMPLICIT = 2;
    private static final int FIXED_ARRAY = 3;
    private static final int EXTENSIBLE_ARRAY = 4;
    private static final long UNLIMITED = -1;

    final Grain grain;
    private final ChunkedDataset dataset;
    private final long[] shape;
    private final int index;

    Hdf5Chunks(ChunkedDataset dataset) throws IOException {
        this.dataset = dataset;
        shape = dataset.getDimensionsAsLong();
        int[] chunk = dataset.getChunkDimensions();
        grain = new Grain(chunk[0], shape.length == 1 ? 1 : chunk[1]);
        if (grain.lines() < 1 || grain.length() < 1) {
            throw new IOException("its chunks are empty");
        }
        index = ((DatasetBase) dataset).getHeader().getMessageOfType(DataLayoutMessage.class)
                                instanceof ChunkedDataLayoutMessageV4 layout
                        && layout.getAddress() != Constants.UNDEFINED_ADDRESS
                ? layout.getIndexingType()
                : 0;
        try {
            dataset.getFilters();
        } catch (HdfException _) {
            throw unreadable("needs a filter other than gzip, shuffle, LZF, LZ4 or bitshuffle", "-f NONE");
        }
        // After a gap the count falls short, so the last chunk is not found.
        if ((index == IMPLICIT || index == EXTENSIBLE_ARRAY)
                && dataset.getSize() > 0
                && read(shape[0] - 1, shape[shape.length - 1] - 1).isEmpty()) {
            throw unreadable(
                    "can grow and is only partly written, which cannot be read in HDF5's newest form", "-l CONTI");
        }
    }

    /** The decompressed chunk that holds an entry, or empty if it was never written. A vector ignores the column. */
    Optional<byte[]> read(long row, long col) {
        long down = row / grain.lines();
        long across = shape.length == 1 ? 0 : col / grain.length();
        if (shape.length == 2 && (index == IMPLICIT || index == FIXED_ARRAY || index == EXTENSIBLE_ARRAY)) {
            long[] greatest = Optional.ofNullable(dataset.getMaxSize()).orElse(shape);
            long number = greatest[1] == UNLIMITED
                    ? across * Math.ceilDiv(greatest[0], grain.lines()) + down
                    : down * Math.ceilDiv(greatest[1], grain.length()) + across;
            down = number / Math.ceilDiv(shape[1], grain.length());
            across = number % Math.ceilDiv(shape[1], grain.length());
        }
        int[] corner = {Math.toIntExact(down * grain.lines()), Math.toIntExact(across * grain.length())};
        try {
            return Optional.of(dataset.getDecompressedChunk(Arrays.copyOf(corner, shape.length)));
        } catch (HdfException e) {
            // jHDF has no other way to say that a chunk was never written.
            if (String.valueOf(e.getMessage())
                    .matches("(?s)No chunk with offset.*|Failed to read chunk.* address -1")) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Fault unreadable(String reason, String option) {
        return new Fault(dataset.getPath() + " " + reason + ". Copy the file with 'h5repack " + option + " IN OUT'");
    }
}
