package tessera.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Strings in which each character stands for one byte. Items are kept so, because a file name need not be text in any
 * encoding and must still reach the command unchanged.
 */
final class Raw {
    private Raw() {}

    static String of(String text) {
        return of(text.getBytes(UTF_8));
    }

    static String of(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    static byte[] bytes(String raw) {
        return raw.getBytes(ISO_8859_1);
    }

    static String text(String raw) {
        return new String(bytes(raw), UTF_8);
    }
}
