package tessera.comm.job;

import java.io.FilterOutputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/**
 * Turns a failed write to {@code System.out}, which Java only takes note of, into the failure of the job. What unwinds a
 * program is an {@link IOError}: handlers of exceptions let it pass, and ranks with a class loader each know it alike.
 */
public final class StandardOutput {
    // The file types of stat(2). Some shells make their pipes of sockets.
    private static final int TYPE_BITS = 0xF000;
    private static final Set<Integer> PIPE_OR_SOCKET = Set.of(0x1000, 0xC000);

    private StandardOutput() {}

    /** Throws if a write to the stream has failed. */
    public static void requireWritten(PrintStream out) {
        if (out.checkError()) {
            throw new IOError(new IOException("Cannot write to standard output."));
        }
    }

    /** Whether {@link #requireWritten} threw this. */
    public static boolean isFailure(Throwable thrown) {
        return thrown instanceof IOError && System.out.checkError();
    }

    /** From now on, a failed write to {@code System.out} throws. */
    public static void throwOnFailure() {
        PrintStream real = System.out;
        var checked = new FilterOutputStream(real) {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                real.write(bytes, offset, length);
                requireWritten(real);
            }

            @Override
            public void write(int b) {
                real.write(b);
                if (b == '\n') {
                    requireWritten(real);
                }
            }

            // Only takes note, since a job flushes as it ends.
            @Override
            public void flush() throws IOException {
                if (real.checkError()) {
                    throw new IOException();
                }
            }
        };
        System.setOut(new PrintStream(checked, false, real.charset()));
    }

    /** The status for a process to end with: never 0 if a write has failed, and then the reason has been shown. */
    public static int exitStatus(int status, Launch launch) {
        if (!System.out.checkError()) {
            return status;
        }
        launch.showOnce(reason());
        return Math.max(status, 1);
    }

    /** Empty for a pipe: its reader, such as {@code head}, has closed it on purpose. */
    static String reason() {
        return isPipe() ? "" : "Cannot write the results to standard output. Is the disk full?";
    }

    private static boolean isPipe() {
        try {
            return PIPE_OR_SOCKET.contains((int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & TYPE_BITS);
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        }
    }
}
