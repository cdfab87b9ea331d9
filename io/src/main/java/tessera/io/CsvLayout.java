package tessera.io;

import java.util.Optional;

/**
 * How a CSV file was read: what its first rows showed, or what the {@link ReadOptions} said instead.
 *
 * @param separator a space stands for any run of spaces and tabs
 * @param decimal the decimal mark, unless no number has shown it
 * @param headerLine the line of the column names, from 1, or 0 if there is none
 * @param dataLine the line from which on rows were read
 * @param rowNames whether the first column has no name, and numbers or names the rows
 */
public record CsvLayout(
        char separator,
        Optional<Character> decimal,
        boolean quoting,
        boolean backslashEscapes,
        long headerLine,
        long dataLine,
        boolean rowNames) {
    /** Such as "separator semicolon, decimal comma, header on line 3". */
    @Override
    public String toString() {
        return "separator " + name(separator)
                + decimal.map(mark -> ", decimal " + name(mark)).orElse("")
                + (headerLine > 0 ? ", header on line " + headerLine : ", no header, data from line " + dataLine)
                + (rowNames ? ", row names in the first column" : "")
                + (!quoting ? ", quoting off" : backslashEscapes ? ", backslash escapes" : "");
    }

    private static String name(char character) {
        return switch (character) {
            case ',' -> "comma";
            case ';' -> "semicolon";
            case '\t' -> "tab";
            case ' ' -> "space";
            case '|' -> "bar";
            case '.' -> "point";
            default -> "'" + character + "'";
        };
    }
}
