package tessera.io.csv;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Unpacks gzip. It adds two checks to the JDK's stream: for a small file that unpacks to an absurd size, and for damage
 * at the start of a later member, which the JDK takes for the end of the data.
 */
final class Gunzip extends InputStream {
    /** Real tables shrink 3 to 30 times and sparse ones a few hundred times; the format allows 1,032. */
    private static final int MOST_GROWTH = 500;

    private static final long ALWAYS_ALLOWED_BYTES = 256L << 20;
    private static final int BUFFER_BYTES = 1 << 16;

    private final Packed packed;
    private final Members members;
    private long unpacked;

    Gunzip(InputStream in) throws IOException {
        packed = new Packed(in);
        try {
            members = new Members(packed);
        } catch (EOFException | ZipException e) {
            throw damaged(e);
        }
    }

    static boolean isGzip(byte[] start) {
        return start.length == 2 && start[0] == 0x1f && start[1] == (byte) 0x8b;
    }

    @Override
    public int read() throws IOException {
        var one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count;
        try {
            count = members.read(into, offset, length);
            if (count < 0 && !packed.endsWith(members.lastLength())) {
                throw new ZipException("bytes after the last whole member");
            }
        } catch (EOFException | ZipException e) {
            throw damaged(e);
        }
        unpacked += Math.max(count, 0);
        if (unpacked > ALWAYS_ALLOWED_BYTES && unpacked > MOST_GROWTH * packed.count) {
            throw new IOException("it unpacks to more than the limit of " + MOST_GROWTH
                    + " times its size. If that is right, unpack it first");
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        members.close();
    }

    private static IOException damaged(IOException cause) {
        return new IOException(
                "its gzip data is " + (cause instanceof EOFException ? "truncated" : "corrupt or truncated"), cause);
    }

    private static final class Members extends GZIPInputStream {
        Members(InputStream packed) throws IOException {
            super(packed, BUFFER_BYTES);
        }

        /** The last member's unpacked length modulo 2^32, which is what a whole file ends with. */
        int lastLength() {
            return (int) inf.getBytesWritten();
        }
    }

    /** Counts the packed bytes, and keeps the last four as a little-endian number. */
    private static final class Packed extends InputStream {
        private final InputStream in;
        private long count;
        private int lastFour;

        Packed(InputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            var one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int read = in.read(into, offset, length);
            for (int i = Math.max(0, read - Integer.BYTES); i < read; i++) {
                lastFour = lastFour >>> 8 | into[offset + i] << 24;
            }
            count += Math.max(read, 0);
            return read;
        }

        /** Some JDKs look for a further member only if this is positive. */
        @Override
        public int available() {
            return 1;
        }

        boolean endsWith(int value) throws IOException {
            return read() < 0 && lastFour == value;
        }
    }
}
