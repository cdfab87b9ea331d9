package tessera.jobs.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Strings in which each character stands for one byte. Items are kept so, because a file name need not be text in any
 * encoding and must still reach the command unchanged.
 */
public final class ByteStrings {
    private ByteStrings() {}

    /** The byte string of the text's UTF-8. */
    public static String of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public static String of(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    public static byte[] bytes(String byteString) {
        return byteString.getBytes(ISO_8859_1);
    }

    /** Decodes it as UTF-8. */
    public static String text(String byteString) {
        return new String(bytes(byteString), UTF_8);
    }
}
