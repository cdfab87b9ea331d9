package tessera.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import tessera.comm.text.Phase;
import tessera.io.file.FileFailure;

/**
 * One file to read, as rank 0 found it.
 *
 * @param size its length in bytes, or {@link #STREAM}
 * @param member the part of an HDF5 file to read, as in {@code FILE.h5:/member}; otherwise empty
 */
public record Input(Path path, long size, String member) {
    /** The size of standard input or a pipe, which only rank 0 can read, and only once. */
    public static final long STREAM = Phase.UNKNOWN;

    public Input(Path path, long size) {
        this(path, size, "");
    }

    public boolean isStream() {
        return size == STREAM;
    }

    /** What messages call it. */
    public String name() {
        return isStandardInput() ? FileFailure.STANDARD_INPUT : path + (member.isEmpty() ? "" : ":" + member);
    }

    /** Its bytes from the start. Those that are read in blocks count towards the current {@link Phase}. */
    public InputStream open() throws IOException {
        return new FilterInputStream(isStandardInput() ? System.in : Files.newInputStream(path)) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = in.read(into, offset, length);
                Phase.advance(Phase.Counted.BYTES, Math.max(0, count));
                return count;
            }
        };
    }

    private boolean isStandardInput() {
        return path.toString().equals(Tables.STANDARD_STREAM);
    }
}
