package tessera.io.csv;

import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.TesseraException;

/** Finds where the table starts, below any comments, titles and export notes. */
final class Preamble {
    private static final int MOST_NOTES = 50;

    private Preamble() {}

    /** The number of rows above the header, or above the first data row if there is no header. */
    static int length(List<Row> rows, String file) {
        int first = 0;
        // Where every row starts with a hash, it belongs to the values: colours, tags or order numbers.
        boolean hasComments = !rows.stream().allMatch(Row::startsWithHash);
        while (hasComments && first + 1 < rows.size() && isComment(rows.get(first), rows.get(first + 1))) {
            first++;
        }
        int comments = first;
        while (first + 1 < rows.size() && isNote(rows.subList(first, rows.size()))) {
            first++;
        }
        refuseDataAmongNotes(rows.subList(comments, first), rows.get(first), file);
        if (first > comments && !rows.get(first).afterBlank()) {
            refuseIfAmbiguous(rows.get(first - 1), rows.subList(first, rows.size()), file);
        }
        return first;
    }

    /** A header may start with a hash too: "#id,name", or NumPy's "# x,y" above numbers. */
    private static boolean isComment(Row row, Row next) {
        boolean couldBeHeader = !next.startsWithHash()
                && row.filled() >= next.extent()
                && row.extent() <= next.width()
                && (next.hasNumber() || !row.cell(0).startsWith("# "));
        return row.startsWithHash()
                && !couldBeHeader
                && (next.startsWithHash() || !row.hasNumber() || row.startsLikeComment());
    }

    /** Whether the first row holds one lone text above wider rows, or a better header follows it. */
    private static boolean isNote(List<Row> rows) {
        Row row = rows.getFirst();
        List<Row> below = rows.subList(1, rows.size());
        int width = Sample.usualWidth(below);
        if (row.cells().stream().allMatch(cell -> CellText.isMissingNumber(cell, List.of()))) {
            return false;
        }
        if (names(row) <= 1 && !row.hasNumber()) {
            return below.stream().anyMatch(other -> other.filled() > 1) && (row.width() > 1 || splitsMostly(below));
        }
        int most = row.extent() > width ? 0 : names(row);
        for (int j = 0; j < Math.min(MOST_NOTES, below.size() - 1); j++) {
            Row other = below.get(j);
            if (names(other) > most
                    && other.extent() <= width
                    && looksLikeHeader(other, below.subList(j + 1, below.size()))) {
                return true;
            }
            most = Math.max(most, names(other));
        }
        return false;
    }

    private static boolean splitsMostly(List<Row> rows) {
        return Sample.usualWidth(
                                rows.stream().dropWhile(row -> row.width() == 1).toList())
                        > 1
                && rows.stream().filter(row -> row.width() > 1).count() > 1;
    }

    /** The number of columns that a row would name, where an empty first cell stands above row names. */
    private static int names(Row row) {
        return row.filled() + (row.cell(0).isEmpty() && row.filled() == row.width() - 1 ? 1 : 0);
    }

    private static boolean looksLikeHeader(Row row, List<Row> below) {
        return !row.hasNumber()
                && row.cells().stream().noneMatch(cell -> !cell.isEmpty() && CellText.isMissingNumber(cell, List.of()))
                && (row.afterBlank() || (below.getFirst().hasNumber() && hasColumnOfNumbers(below)));
    }

    private static boolean hasColumnOfNumbers(List<Row> rows) {
        return IntStream.range(0, rows.getFirst().width())
                .anyMatch(j -> Profile.of(rows, j, List.of()).isMostlyNumeric());
    }

    /** Rows of nothing but numbers are no notes: they are another table, or the start of this one. */
    private static void refuseDataAmongNotes(List<Row> notes, Row header, String file) {
        for (Row note : notes) {
            if (note.filled() > 1
                    && note.cells().stream().allMatch(cell -> cell.isEmpty() || NumberText.isNumber(cell))) {
                throw new TesseraException(
                        "Line " + note.line() + " of " + file + " holds data, but a table seems to start on line "
                                + header.line() + ". Pass --header-line " + header.line()
                                + " to read that table, or --skip-lines "
                                + header.line() + "- to read the one above it.");
            }
        }
    }

    /** The row directly above the table may be part of it. */
    private static void refuseIfAmbiguous(Row above, List<Row> table, String file) {
        long line = table.getFirst().line();
        if (above.filled() > 1 && above.filled() < above.extent()) {
            throw new TesseraException("Lines " + above.line() + " and " + line + " of " + file
                    + " look like two header rows. Say which holds the column names, as in --header-line " + line
                    + ".");
        }
        if (above.width() == 1 && !above.cell(0).contains(" ") && table.stream().noneMatch(Row::hasNumber)) {
            throw new TesseraException("Line " + above.line() + " of " + file
                    + " could be a title, or the name of the only column. Pass --header-line " + line
                    + " if it is a title, and --header-line " + above.line() + " if it is the name.");
        }
    }
}
