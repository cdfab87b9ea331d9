package tessera.io.csv;

import static tessera.io.ReadOption.QUOTING;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.csv.SampleRow.Cell;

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
                        .filter(row -> !joinRows(row))
                        .flatMap(row -> row.cells().stream())
                        .anyMatch(
                                cell -> cell.isQuoted() && cell.text().chars().anyMatch(c -> special.indexOf(c) >= 0));
    }

    void check(RecordCursor records) {
        if (joinRows(SampleRow.of(records, false, List.of()))) {
            throw new TesseraException(
                    records.place() + " opens a quote that closes on line " + (records.nextLine() - 1)
                            + ", but these lines look like rows of their own.",
                    AS_TEXT,
                    Remedy.of(QUOTING, "on").when("If they enclose one value"));
        }
    }

    private boolean joinRows(SampleRow record) {
        List<String> lines =
                record.text().lines().filter(line -> !line.isBlank()).toList();
        // Prose has spaces and commas, so where it could be prose only numbers in their places show a row.
        boolean mayBeProse = dialect.splitsAtBlanks()
                || (dialect.separator() == ','
                        && (lines.size() < 3 || record.text().contains(", ")));
        Predicate<String> isRow = line -> isRow(line, record.width());
        return lines.size() > 1
                && kinds.length() > 1
                && (kinds.indexOf(FileLayout.NUMBERS) >= 0 || !mayBeProse)
                && !record.text().contains("\"\"")
                && isRow.test(lines.getFirst())
                && isRow.test(lines.getLast())
                && 2 * lines.stream().filter(isRow).count() > lines.size();
    }

    /** @param width that of the whole record, which differs from the header's if only one has a trailing separator */
    private boolean isRow(String line, int width) {
        String[] fields = dialect.splitsAtBlanks()
                ? line.strip().split("[ \t]+", -1)
                : line.split(Pattern.quote(Character.toString(dialect.separator())), -1);
        return (fields.length == kinds.length() || fields.length == width)
                && IntStream.range(0, Math.min(fields.length, kinds.length()))
                        .filter(j -> kinds.charAt(j) == FileLayout.NUMBERS)
                        .noneMatch(j ->
                                Cell.of(fields[j].strip(), false, List.of()).isText());
    }
}
