package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.util.List;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.ReadOption;
import tessera.table.inspect.StrayText;

/**
 * The text of a field, as read and as written.
 *
 * <p>A spreadsheet runs text that starts with = + - or @ as a formula, and readers take NA for a missing value. We write
 * such text behind an apostrophe, and take that off when we read. Text that already has apostrophes before such a start
 * gets one more, so the two steps undo each other exactly.
 */
final class CellText {
    static final String NA = "NA";

    private static final String FORMULA_STARTS = "=+-@＝＋－＠";

    private CellText() {}

    /** Decodes a field, trims it, and composes its accents. The guarding apostrophe is still on. */
    static String decode(byte[] bytes, int start, int end) {
        var text = new String(bytes, start, end - start, UTF_8);
        int first = 0;
        int last = text.length();
        while (first < last && isSpace(text.charAt(first))) {
            first++;
        }
        while (first < last && isSpace(text.charAt(last - 1))) {
            last--;
        }
        String trimmed = text.substring(first, last);
        return text.length() == end - start ? trimmed : Normalizer.normalize(trimmed, Normalizer.Form.NFC);
    }

    static boolean isUtf8(byte[] bytes, int start, int end) {
        int at = start;
        while (at < end && bytes[at] >= 0) {
            at++;
        }
        try {
            return at == end
                    || UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(bytes, at, end - at))
                            .hasRemaining();
        } catch (CharacterCodingException _) {
            return false;
        }
    }

    static TesseraException notUtf8(String place) {
        return new TesseraException(
                place + " is not UTF-8 text, and its encoding has to be named.",
                Remedy.of(ReadOption.ENCODING, "windows-1252").when("For most files from Excel"));
    }

    /** Whether decoded text is missing in any column that is not text. */
    static boolean isMissing(String text, List<String> moreSpellings) {
        return text.isEmpty() || text.equals(NA) || moreSpellings.contains(text);
    }

    /** Whether decoded text would be missing in a column of numbers. */
    static boolean isMissingNumber(String text, List<String> moreSpellings) {
        return isMissing(text, moreSpellings) || StrayText.meansMissingNumber(text);
    }

    static String guard(String text) {
        return needsGuard(text) ? "'" + text : text;
    }

    /** Guards only what would otherwise be read back as something else. */
    static String guardForProgram(String text) {
        return text.equals(NA) || text.startsWith("'") ? guard(text) : text;
    }

    static String unguard(String text) {
        return text.startsWith("'") && needsGuard(text) ? text.substring(1) : text;
    }

    private static boolean needsGuard(String text) {
        int at = 0;
        while (at < text.length() && text.charAt(at) == '\'') {
            at++;
        }
        String rest = text.substring(at);
        String visible = rest.stripLeading();
        return rest.equals(NA)
                || rest.startsWith("\t")
                || rest.startsWith("\r")
                || (visible.length() > 1
                        && FORMULA_STARTS.indexOf(visible.charAt(0)) >= 0
                        && !NumberText.isWhole(visible));
    }

    /** Spaces of any width, and what fixed-width exports and joined files leave behind. */
    private static boolean isSpace(char character) {
        return character == 0 || character == '\ufeff' || Character.getType(character) == Character.SPACE_SEPARATOR;
    }
}
