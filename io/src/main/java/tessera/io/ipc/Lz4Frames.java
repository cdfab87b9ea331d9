package tessera.io.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Decodes the LZ4 frame format into an array of known length. pyarrow and R write frames whose blocks refer back to earlier
 * ones, which lz4-java rejects and commons-compress reads at a few MB a second. Bad input ends in an {@link IOException} or
 * in an index out of bounds.
 */
final class Lz4Frames {
    private static final int MAGIC = 0x184D2204;
    private static final int VERSION_1 = 0x40;
    private static final int VERSION_AND_DICTIONARY = 0xC1;
    private static final int BLOCK_CHECKSUMS = 0x10;
    private static final int CONTENT_SIZE = 0x08;
    private static final int CONTENT_CHECKSUM = 0x04;
    private static final int SHORTEST_MATCH = 4;

    private final byte[] in;
    private final ByteBuffer words;
    private final byte[] out;
    private int read;
    private int written;

    Lz4Frames(byte[] in, int size, byte[] out) {
        this.in = in;
        this.words = ByteBuffer.wrap(in, 0, size).order(ByteOrder.LITTLE_ENDIAN);
        this.out = out;
    }

    /** Decodes frames until there are {@code length} bytes or no more input, and returns how many there are. */
    int decode(int length) throws IOException {
        while (written < length && read < words.limit()) {
            frame();
        }
        return written;
    }

    private void frame() throws IOException {
        if (nextInt() != MAGIC || (in[read] & VERSION_AND_DICTIONARY) != VERSION_1) {
            throw new IOException("a buffer is not an LZ4 frame");
        }
        int flags = in[read];
        read += (flags & CONTENT_SIZE) != 0 ? 3 + Long.BYTES : 3;
        int start = written;
        for (int header = nextInt(); header != 0; header = nextInt()) {
            int from = read;
            int length = header & Integer.MAX_VALUE;
            if (header < 0) {
                literals(length);
            } else {
                block(Math.addExact(from, length));
            }
            if ((flags & BLOCK_CHECKSUMS) != 0) {
                verify(in, from, length);
            }
        }
        if ((flags & CONTENT_CHECKSUM) != 0) {
            verify(out, start, written - start);
        }
    }

    /** Sequences of literal bytes and a match with earlier output, of which the last has no match. */
    private void block(int end) throws IOException {
        while (read < end) {
            int token = in[read++] & 0xFF;
            literals(length(token >>> 4));
            if (read < end) {
                int distance = words.getChar(read);
                read += Character.BYTES;
                match(distance, length(token & 0xF) + SHORTEST_MATCH);
            }
        }
        if (read != end) {
            throw new IOException("an LZ4 block overruns its length");
        }
    }

    private int length(int nibble) {
        int length = nibble;
        for (int more = nibble == 0xF ? 0xFF : 0; more == 0xFF; length = Math.addExact(length, more)) {
            more = in[read++] & 0xFF;
        }
        return length;
    }

    private void literals(int length) {
        System.arraycopy(in, read, out, written, length);
        read += length;
        written += length;
    }

    /** A match may overlap its own output, and then repeats. Each copy doubles what the next can take. */
    private void match(int distance, int length) throws IOException {
        if (distance == 0 || length < 0) {
            throw new IOException("an LZ4 match is impossible");
        }
        int from = written - distance;
        for (int left = length, step; left > 0; left -= step) {
            step = Math.min(left, written - from);
            System.arraycopy(out, from, out, written, step);
            written += step;
        }
    }

    private void verify(byte[] bytes, int from, int length) throws IOException {
        if (nextInt() != XXHashFactory.safeInstance().hash32().hash(bytes, from, length, 0)) {
            throw new IOException("an LZ4 checksum is wrong");
        }
    }

    private int nextInt() {
        read += Integer.BYTES;
        return words.getInt(read - Integer.BYTES);
    }
}
