package tessera.io.csv;

import java.io.EOFException;
import java.io.IOException;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.io.file.FileBytes;
import tessera.io.file.FileFailure;

/**
 * A run of UTF-8 text in an open file.
 *
 * @param name what messages call the file that the text came from
 */
record TextSpan(String name, FileBytes bytes, long start, long end) {
    TextSpan from(long position) {
        return new TextSpan(name, bytes, position, end);
    }

    /** Reads {@code count} bytes, or as many as are left before the end, and returns their number. */
    int read(long position, byte[] into, int offset, int count) {
        int available = Math.clamp(end - position, 0, count);
        try {
            bytes.read(position, into, offset, available);
            Phase.advance(Phase.Counted.TEXT, available);
            return available;
        } catch (EOFException _) {
            throw changed(name);
        } catch (IOException e) {
            throw FileFailure.reading(name, e);
        }
    }

    static TesseraException changed(String name) {
        return new TesseraException(
                FileFailure.subject(name) + " changed while it was being read, or is not the same on every node.");
    }
}
