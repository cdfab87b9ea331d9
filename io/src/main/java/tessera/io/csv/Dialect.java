package tessera.io.csv;

/**
 * How a line splits into fields. A quote is special only at the start of a field, so {@code 12" pipe} is plain text.
 *
 * @param separator an ASCII character; a space stands for any run of spaces and tabs
 * @param quotes whether a quote is special at all
 * @param backslashEscapes whether, inside quotes, a backslash takes away the meaning of a quote or backslash after it
 */
record Dialect(char separator, boolean quotes, boolean backslashEscapes) {
    boolean splitsAtBlanks() {
        return separator == ' ';
    }

    boolean endsField(byte value) {
        return value == separator || (value == '\t' && splitsAtBlanks());
    }

    /** Whether a byte at the edge of a field is there only for the looks. */
    boolean isPadding(byte value) {
        return value == ' ' || (value == '\t' && separator != '\t');
    }

    /** Whether the byte at {@code at}, inside quotes, only serves to escape the next one. */
    boolean isEscape(byte[] bytes, int at) {
        return bytes[at] == '"'
                ? bytes[at + 1] == '"'
                : backslashEscapes && bytes[at] == '\\' && (bytes[at + 1] == '"' || bytes[at + 1] == '\\');
    }
}
