package tessera.comm.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    /** What is shown of a text that is offered at once, after a second, and twice after a minute. */
    private static String shown(boolean terminal, String text) {
        var screen = new ByteArrayOutputStream();
        var clock = new AtomicLong();
        var line = new ProgressLine(new PrintStream(screen, true, UTF_8), terminal, clock::get);
        for (int second : new int[] {0, 1, 60, 60}) {
            clock.set(TimeUnit.SECONDS.toNanos(second));
            line.offer(() -> second + text);
        }
        line.printAbove("note");
        line.wipe();
        return screen.toString(UTF_8)
                .replace("\r\033[K", "|")
                .replace("\033[?7l", "<")
                .replace("\033[?7h", ">");
    }

    @Test
    void aTerminalIsRedrawnWithoutWrappingAndALogGetsFewLines() {
        assertEquals("|<1 s>|<60 s>|note\n", shown(true, " s"));
        assertEquals("60 s\nnote\n", shown(false, " s"));
    }
}
