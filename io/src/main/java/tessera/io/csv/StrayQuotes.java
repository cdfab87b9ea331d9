package tessera.io.csv;

import static tessera.io.ReadOption.QUOTING;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;

/**
 * In a file whose writer never quotes, a quote at the start of one value and another at the end of a later one would join
 * all rows between them into one. Such a record is told from a real value of several lines by being made of whole rows.
 *
 * @param kinds as in {@link FileLayout#kinds}
 */
record StrayQuotes(Dialect dialect, String kinds) {
    static final Remedy AS_TEXT = Remedy.of(QUOTING, "off").when("If quotes are plain text in this file");

    /** Whether the file shows that its writer does quote: in the header, or around a value that needs it. */
    boolean areRuledOut(CsvSample table) {
        String special = "\"\r\n" + dialect.separator();
        return table.row(0).cell(0).isQuoted()
                || table.rows().stream()
                        .filter(row -> !joinRows(row.text()))
                        .flatMap(row -> row.cells().stream())
                        .anyMatch(
                                cell -> cell.isQuoted() && cell.text().chars().anyMatch(c -> special.indexOf(c) >= 0));
    }

    void check(RecordCursor records) {
        if (joinRows(records.text())) {
            throw new TesseraException(
                    records.place() + " opens a quote that closes on line " + (records.nextLine() - 1)
                            + ", but these lines look like rows of their own.",
                    AS_TEXT,
                    Remedy.of(QUOTING, "on").when("If they enclose one value"));
        }
    }

    private boolean joinRows(String record) {
        List<String> lines = record.lines().filter(line -> !line.isBlank()).toList();
        // Prose has commas and spaces, so with those only numbers in their places show a row.
        boolean canTell =
                kinds.length() > 1 && (kinds.indexOf(FileLayout.NUMBERS) >= 0 || ", ".indexOf(dialect.separator()) < 0);
        return lines.size() > 1
                && canTell
                && !record.contains("\"\"")
                && isRow(lines.getFirst())
                && isRow(lines.getLast())
                && 2 * lines.stream().filter(this::isRow).count() > lines.size();
    }

    private boolean isRow(String line) {
        String[] fields = dialect.splitsAtBlanks()
                ? line.strip().split("[ \t]+", -1)
                : line.split(Pattern.quote(Character.toString(dialect.separator())), -1);
        return fields.length == kinds.length()
                && IntStream.range(0, fields.length)
                        .allMatch(j -> kinds.charAt(j) != FileLayout.NUMBERS
                                || !SampleRow.Cell.of(fields[j].strip(), false, List.of())
                                        .isText());
    }
}
