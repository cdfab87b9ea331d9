package tessera.io.csv;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import tessera.comm.TesseraException;
import tessera.io.FileFailure;

/**
 * A run of UTF-8 text in an open file.
 *
 * @param name what messages call the file that the text came from
 */
record Span(String name, FileChannel channel, long start, long end) {
    Span from(long position) {
        return new Span(name, channel, position, end);
    }

    /** Reads {@code count} bytes, or as many as are left before the end, and returns their number. */
    int read(long position, byte[] into, int offset, int count) {
        var buffer = ByteBuffer.wrap(into, offset, Math.clamp(end - position, 0, count))
                .slice();
        try {
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, position + buffer.position()) < 0) {
                    throw changed(name);
                }
            }
        } catch (IOException e) {
            throw FileFailure.reading(name, e);
        }
        return buffer.position();
    }

    static TesseraException changed(String name) {
        return new TesseraException(name + " changed while it was being read, or is not the same on every node.");
    }
}
