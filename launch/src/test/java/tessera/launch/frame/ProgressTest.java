package tessera.launch.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final Progress progress = new Progress("reading", new PrintStream(screen, true, UTF_8));

    @Test
    void pulsesUntilItKnowsHowFarItIs() {
        assertEquals("reading [====                    ] 0:00", progress.line(Duration.ZERO));
        assertEquals("reading [                    ====] 0:02", progress.line(Duration.ofSeconds(2)));
        progress.update(0.5);
        progress.update("part 2");
        assertEquals("reading [============            ] 50% 1:05 part 2", progress.line(Duration.ofSeconds(65)));
    }

    @Test
    void neverWraps() {
        progress.update(7.0);
        progress.update("x".repeat(200));
        assertEquals(79, progress.line(Duration.ZERO).length());
    }

    @Test
    void wipesItselfWhenClosed() throws InterruptedException {
        progress.animate();
        while (screen.size() == 0) {
            Thread.sleep(20);
        }
        progress.close();
        assertTrue(screen.toString(UTF_8).endsWith("\r\033[K"));
    }

    @Test
    void logsPlainLinesOffATerminal() throws InterruptedException {
        progress.update(0.25);
        progress.update("part 1");
        progress.logEvery(Duration.ofMillis(10));
        while (screen.size() == 0) {
            Thread.sleep(20);
        }
        progress.close();
        assertTrue(screen.toString(UTF_8).matches("(reading 25% 0:\\d\\d part 1\n)+"), screen::toString);
    }
}
