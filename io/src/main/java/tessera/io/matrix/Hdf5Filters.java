package tessera.io.matrix;

import io.jhdf.dataset.DatasetBase;
import io.jhdf.exceptions.HdfException;
import io.jhdf.filter.FilterManager;
import io.jhdf.filter.FilterPipeline;
import io.jhdf.object.message.FilterPipelineMessage;
import io.jhdf.object.message.FilterPipelineMessage.FilterInfo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import tessera.io.binary.FileKind.Fault;

/**
 * Undoes the filters of a data set's chunks. jHDF 0.13 decompresses, but it neither verifies a Fletcher checksum nor takes
 * it off the chunk, which then upsets the filter that comes next.
 */
final class Hdf5Filters {
    private static final int FLETCHER = 3;
    private static final int LZF = 32_000;

    /** Which of LZF's parameters is the length of its input. */
    private static final int LZF_LENGTH = 2;

    private static final int MODULUS = 65_535;

    /** The sums of this many words cannot overflow a long. */
    private static final int WORDS_PER_REDUCTION = 1 << 20;

    private interface Step {
        ByteBuffer undo(ByteBuffer stored) throws Fault;
    }

    private final String path;
    private final int chunkBytes;

    /** The last filter that was applied comes first. */
    private final List<Step> steps = new ArrayList<>();

    Hdf5Filters(DatasetBase dataset, int chunkBytes) throws Fault {
        path = dataset.getPath();
        this.chunkBytes = chunkBytes;
        int checksumBytes = 0;
        for (FilterPipelineMessage message : dataset.getHeader().getMessagesOfType(FilterPipelineMessage.class)) {
            for (FilterInfo filter : message.getFilters()) {
                steps.addFirst(filter.getId() == FLETCHER ? this::verified : library(filter, checksumBytes));
                checksumBytes += filter.getId() == FLETCHER ? Integer.BYTES : 0;
            }
        }
    }

    /** The entries of a chunk. */
    ByteBuffer undo(ByteBuffer stored) throws IOException {
        ByteBuffer bytes = stored.slice();
        for (Step step : steps) {
            bytes = step.undo(bytes);
        }
        if (bytes.remaining() != chunkBytes) {
            throw new IOException("a chunk has the wrong length");
        }
        return bytes;
    }

    private Step library(FilterInfo filter, int checksumBytes) throws Fault {
        int[] parameters = filter.getData().clone();
        if (filter.getId() == LZF && parameters.length > LZF_LENGTH) {
            parameters[LZF_LENGTH] += checksumBytes;
        }
        try {
            FilterPipeline pipeline = FilterManager.getPipeline(
                    List.of(new FilterInfo(filter.getId(), filter.getName(), filter.isOptional(), parameters)));
            return stored -> ByteBuffer.wrap(pipeline.decode(array(stored)));
        } catch (HdfException _) {
            throw new Fault(
                    path + " needs a filter other than gzip, shuffle, LZF, LZ4 or bitshuffle. Copy the file with"
                            + " 'h5repack -f NONE IN OUT'");
        }
    }

    private static byte[] array(ByteBuffer bytes) {
        if (bytes.hasArray() && bytes.arrayOffset() == 0 && bytes.array().length == bytes.remaining()) {
            return bytes.array();
        }
        var copy = new byte[bytes.remaining()];
        bytes.get(0, copy);
        return copy;
    }

    /** The bytes before the checksum. Writers before HDF5 1.6.3 swapped the two bytes of each of its sums. */
    private ByteBuffer verified(ByteBuffer stored) throws Fault {
        int length = stored.remaining() - Integer.BYTES;
        ByteBuffer data = stored.slice(0, length);
        int expected = stored.order(ByteOrder.LITTLE_ENDIAN).getInt(length);
        int actual = fletcher32(data);
        if (expected != actual && expected != Integer.rotateLeft(Integer.reverseBytes(actual), Short.SIZE)) {
            throw new Fault("a chunk of " + path + " fails its Fletcher checksum, so the file is damaged");
        }
        return data;
    }

    /** Fletcher's two running sums of big-endian 16-bit words. A zero byte pads an odd length. */
    static int fletcher32(ByteBuffer data) {
        int words = data.remaining() / 2;
        long sum = 0;
        long sumOfSums = 0;
        for (int word = 0; word < words; sum = reduced(sum), sumOfSums = reduced(sumOfSums)) {
            for (int end = Math.min(words, word + WORDS_PER_REDUCTION); word < end; word++) {
                sum += data.getChar(2 * word);
                sumOfSums += sum;
            }
        }
        if (data.remaining() % 2 == 1) {
            sum += Byte.toUnsignedLong(data.get(2 * words)) << Byte.SIZE;
            sumOfSums += sum;
        }
        return (int) (reduced(sumOfSums) << Short.SIZE | reduced(sum));
    }

    /** The sums are in ones' complement, so a positive multiple of the modulus stays the modulus and does not become 0. */
    private static long reduced(long sum) {
        return sum == 0 ? 0 : (sum - 1) % MODULUS + 1;
    }
}
