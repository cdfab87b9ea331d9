package tessera.launch.start;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What Java's own streams do not tell about this process's standard streams. */
public final class StandardStreams {
    static final String TYPED = "tessera.typing";

    // The file types of stat(2).
    private static final int TYPE_BITS = 0xF000;
    private static final int DEVICE = 0x2000;

    private StandardStreams() {}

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
        try {
            return ((int) Files.getAttribute(Path.of("/dev/stdin"), "unix:mode") & TYPE_BITS) == DEVICE;
        } catch (IOException e) {
            return false;
        }
    }
}
