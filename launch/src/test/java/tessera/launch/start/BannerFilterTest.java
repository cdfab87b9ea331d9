package tessera.launch.start;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class BannerFilterTest {
    private static final String RULE = "-".repeat(74) + "\n";

    private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
    private final BannerFilter filter = new BannerFilter(new PrintStream(shown));

    private String after(String text) throws IOException {
        filter.write(text.getBytes(UTF_8));
        return shown.toString(UTF_8);
    }

    @Test
    void dropsOnlyBannersThatAddNothing() throws IOException {
        String useful = RULE + "rank 1 exited on signal 9\n" + RULE;
        String redundant = RULE + "1 process returned\na non-zero exit code.\n" + RULE;
        assertEquals("größer\n" + useful + "end\n", after("größer\n" + redundant + useful + "end\n"));
    }

    @Test
    void holdsBackNoOrdinaryText() throws IOException {
        assertEquals("-n is wrong\n--\n\rreading [==", after("-n is wrong\n--\n\rreading [=="));
    }

    @Test
    void losesNothingAfterALoneRule() throws IOException {
        after(RULE + "last words");
        filter.close();
        assertEquals(RULE + "last words", shown.toString(UTF_8));
    }
}
