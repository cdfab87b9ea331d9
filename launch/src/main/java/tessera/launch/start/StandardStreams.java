package tessera.launch.start;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What Java's own streams do not tell about this process's standard streams. */
public final class StandardStreams {
    static final String TYPED = "tessera.typing";

    // The file types of stat(2).
    private static final int TYPE_BITS = 0xF000;
    private static final int PIPE = 0x1000;
    private static final int DEVICE = 0x2000;

    private StandardStreams() {}

    /**
     * The error to show if a write to standard output has failed. A reader that has seen enough, such as {@code head},
     * closes its pipe; that is no failure.
     */
    public static Optional<String> outputFailure() {
        return System.out.checkError() && !is("/dev/stdout", PIPE)
                ? Optional.of("Cannot write the results to standard output. Is the disk full?")
                : Optional.empty();
    }

    /** Whether this process's own input and output are a terminal. */
    public static boolean isTerminal() {
        return Stream.ofNullable(System.console()).anyMatch(Console::isTerminal);
    }

    /** Whether someone types the input: to this process, or to the one that started it and passes the input on. */
    public static boolean isTyped() {
        return isTerminal() || Boolean.getBoolean(TYPED);
    }

    /** Whether standard input is a terminal or the like, rather than a file or a pipe. */
    static boolean inputIsDevice() {
        return is("/dev/stdin", DEVICE);
    }

    private static boolean is(String stream, int type) {
        try {
            return ((int) Files.getAttribute(Path.of(stream), "unix:mode") & TYPE_BITS) == type;
        } catch (IOException e) {
            return false;
        }
    }
}
