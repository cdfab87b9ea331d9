package tessera.table.text;

import java.util.HexFormat;

/** Makes text from a file fit for a message: one line, of bounded length, that cannot steer a terminal. */
public final class Excerpt {
    private static final int LONGEST = 60;

    private Excerpt() {}

    public static String of(String text) {
        var shown = new StringBuilder();
        text.codePoints().limit(LONGEST).forEach(character -> {
            switch (character) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> {
                    if (Character.isISOControl(character)) {
                        shown.append("\\x").append(HexFormat.of().toHexDigits((byte) character));
                    } else {
                        shown.appendCodePoint(character);
                    }
                }
            }
        });
        return text.codePointCount(0, text.length()) > LONGEST ? shown + "..." : shown.toString();
    }
}
