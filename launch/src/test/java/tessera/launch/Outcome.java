package tessera.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

/** What a command printed, and how it ended. */
public record Outcome(int status, String out, String err) {
    /** Asserts status 0, and returns standard output. */
    public String succeeded() {
        assertEquals(0, status, this::toString);
        return out;
    }

    /** Asserts the status, no results, no stack trace, and each phrase exactly once on standard error. */
    public void failed(int expectedStatus, String... phrases) {
        assertEquals(expectedStatus, status, this::toString);
        assertEquals("", out, this::toString);
        assertFalse(err.contains("\tat "), this::toString);
        saidOnce(phrases);
    }

    /** Asserts that each phrase stands exactly once on standard error. */
    public void saidOnce(String... phrases) {
        for (String phrase : phrases) {
            int first = err.indexOf(phrase);
            assertTrue(first >= 0 && first == err.lastIndexOf(phrase), () -> "Not once: '" + phrase + "' in " + this);
        }
    }
}
