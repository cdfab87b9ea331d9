package tessera.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import tessera.comm.Spmd;

/** What a run of {@link Each} printed and returned. */
record EachRun(Each.Result result, String out, String err) {
    static Each over(String command, Object... items) {
        return Each.of(command).over(ItemSource.of(List.of(items)));
    }

    static EachRun of(Each each) {
        return on(3, each);
    }

    static EachRun on(int ranks, Each each) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        Each captured = each.withOutput(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
        List<Each.Result> results = Spmd.local(ranks, captured::run);
        results.forEach(result -> assertEquals(results.getFirst(), result));
        return new EachRun(results.getFirst(), out.toString(UTF_8), err.toString(UTF_8));
    }

    String succeeded() {
        assertEquals(0, result.exitStatus(), this::toString);
        return out;
    }

    /** Asserts the exit status, the output, and that standard error has each phrase. */
    void ended(int status, String expectedOut, String... phrases) {
        assertEquals(status, result.exitStatus(), this::toString);
        assertEquals(expectedOut, out, this::toString);
        for (String phrase : phrases) {
            assertTrue(err.contains(phrase), this::toString);
        }
    }
}
