package tessera.launch.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import tessera.comm.text.Phase;
import tessera.comm.text.Phase.Counted;
import tessera.comm.text.ProgressLine;

class ProgressTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final AtomicLong clock = new AtomicLong();

    private Progress start(String step, boolean terminal) {
        return new Progress(
                step, new ProgressLine(new PrintStream(screen, true, UTF_8), terminal, clock::get), clock::get);
    }

    private void pass(int millis) {
        clock.addAndGet(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    @Test
    void pulsesUntilItKnowsHowFarItIs() {
        try (var progress = start("applying", true)) {
            assertEquals("applying [===         ] 0:00", progress.text());
            pass(900);
            assertEquals("applying [         ===] 0:00", progress.text());
            progress.update(0.5);
            progress.update("part 2");
            pass(65_000);
            assertEquals("applying [======      ] 50% 1:05 part 2", progress.text());
        }
    }

    @Test
    void wipesItselfWhenClosed() throws InterruptedException {
        try (var progress = start("reading", true)) {
            pass(1000);
            progress.animate();
            while (screen.size() == 0) {
                Thread.sleep(20);
            }
        }
        assertTrue(screen.toString(UTF_8).endsWith("\r\033[K"));
    }

    @Test
    void estimatesTheTimeLeftOnceThereIsAPace() {
        try (var progress = start("reading", true);
                var _ = Phase.of("", Counted.SIZE, 1_200_000_000);
                var _ = Phase.of("parsing", Counted.ROWS, 400)) {
            Phase.advance(Counted.ROWS, 100);
            Phase.advance(Counted.BYTES, 100);
            pass(1000);
            assertEquals("reading [===         ] 0:01 1.2 GB, parsing 25%", progress.text());
            pass(3000);
            assertEquals("reading [===         ] 0:04 1.2 GB, parsing 25% (0:12 left)", progress.text());
        }
    }

    @Test
    void aLogHasNoBarAndAPipeNoPercentage() {
        try (var progress = start("reading", false);
                var _ = Phase.of("loading", Counted.BYTES, Phase.UNKNOWN)) {
            Phase.advance(Counted.BYTES, 35_000_000);
            pass(31_000);
            assertEquals("reading 0:31 35 MB so far", progress.text());
        }
    }

    @Test
    void showsNestedWorkOnlyIfItIsSlowAndOnTheSameThread() throws InterruptedException {
        try (var progress = start("fitting", false);
                var folds = Phase.steps("fold", 10)) {
            folds.next();
            Thread.ofPlatform().start(() -> Phase.steps("group", 5).next()).join();
            pass(2000);
            try (var search = Phase.steps("iteration", Phase.UNKNOWN)) {
                search.next();
                search.converge(0.002, 1e-6);
                pass(500);
                assertEquals("fitting 0:02 fold 1 of 10", progress.text());
                pass(500);
                assertEquals("fitting 0:03 fold 1 of 10, iteration 1 (step 2e-03, stops at 1e-06)", progress.text());
            }
            folds.next();
            assertEquals("fitting 0:03 fold 2 of 10", progress.text());
        }
    }

    @Test
    void aRankWithoutRowsHasNoPercentage() {
        try (var progress = start("reading", false);
                var _ = Phase.of("parsing", Counted.ROWS, 0)) {
            pass(5000);
            assertEquals("reading 0:05", progress.text());
        }
    }
}
