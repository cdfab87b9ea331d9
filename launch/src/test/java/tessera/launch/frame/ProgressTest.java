package tessera.launch.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import tessera.comm.text.ProgressLine;

class ProgressTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final Progress progress =
            new Progress("reading", new ProgressLine(new PrintStream(screen, true, UTF_8), true, System::nanoTime));

    @Test
    void pulsesUntilItKnowsHowFarItIs() {
        assertEquals("reading [====                    ] 0:00", progress.text(Duration.ZERO));
        assertEquals("reading [                    ====] 0:02", progress.text(Duration.ofSeconds(2)));
        progress.update(0.5);
        progress.update("part 2");
        assertEquals("reading [============            ] 50% 1:05 part 2", progress.text(Duration.ofSeconds(65)));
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
    void aLogHasNoBar() {
        var logged = new Progress("reading", new ProgressLine(System.err, false, System::nanoTime));
        logged.update(0.25);
        logged.update("part 1");
        assertEquals("reading 25% 0:31 part 1", logged.text(Duration.ofSeconds(31)));
    }
}
