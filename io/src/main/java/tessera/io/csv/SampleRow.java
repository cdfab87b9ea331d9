package tessera.io.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import tessera.comm.TesseraException;
import tessera.table.text.Excerpt;

/**
 * A record as strings, for the few rows from which a file's layout is judged.
 *
 * @param text as {@link RecordCursor#text}
 * @param afterBlank whether a blank line comes before it
 */
record SampleRow(
        long line, long position, long nextLine, long nextPosition, String text, List<Cell> cells, boolean afterBlank) {
    static final int MAX_COLUMNS = 100_000;

    /** @param isMissing whether it would be a missing value among numbers */
    record Cell(String text, boolean isQuoted, boolean isMissing, boolean readsWithPoint, boolean readsWithComma) {
        static final Cell EMPTY = of("", false, List.of());

        static Cell of(String text, boolean isQuoted, List<String> missing) {
            boolean isDigits = text.length() <= PlainNumber.EXACT_DIGITS && NumberText.isWhole(text);
            return new Cell(
                    text,
                    isQuoted,
                    CellText.isMissingNumber(text, missing),
                    isDigits || !Double.isNaN(NumberText.parse(text, '.')),
                    isDigits || !Double.isNaN(NumberText.parse(text, ',')));
        }

        boolean isNumber() {
            return readsWithPoint || readsWithComma;
        }

        boolean isText() {
            return !isNumber() && !isMissing;
        }

        boolean isWord() {
            return isText() && text.codePoints().anyMatch(Character::isLetter);
        }
    }

    static SampleRow of(RecordCursor records, boolean afterBlank, List<String> missing) {
        var field = new FieldCursor(records);
        var cells = new ArrayList<Cell>();
        for (int at = records.start(); at <= records.end(); ) {
            at = field.read(at);
            if (cells.size() == MAX_COLUMNS) {
                throw new TesseraException(String.format(
                        Locale.ROOT, "%s has more than the limit of %,d columns.", records.place(), MAX_COLUMNS));
            }
            cells.add(Cell.of(field.text(), field.isQuoted(), missing));
        }
        return new SampleRow(
                records.line(),
                records.position(),
                records.nextLine(),
                records.nextPosition(),
                records.text(),
                cells,
                afterBlank);
    }

    int width() {
        return cells.size();
    }

    /** Empty past the last one. */
    Cell cell(int index) {
        return index < cells.size() ? cells.get(index) : Cell.EMPTY;
    }

    String text(int index) {
        return cell(index).text;
    }

    List<String> texts() {
        return cells.stream().map(Cell::text).toList();
    }

    /** The number of cells up to the last one that is not empty. */
    int extent() {
        int extent = cells.size();
        while (extent > 0 && text(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    List<Cell> filled() {
        return cells.stream().filter(cell -> !cell.text.isEmpty()).toList();
    }

    boolean hasNumber() {
        return cells.stream().anyMatch(Cell::isNumber);
    }

    /** Whether it starts as only comments do, unlike "#id" or "#ff0000". */
    boolean isPlainComment() {
        return text(0).startsWith("# ") || text(0).startsWith("##") || text(0).equals("#");
    }

    boolean startsWithHash() {
        return text(0).startsWith("#");
    }

    /** For a message: the row's place and how it starts. */
    String quote(String file) {
        return "Line " + line + " of " + file + " ('"
                + Excerpt.of(filled().stream().map(Cell::text).collect(Collectors.joining(", "))) + "')";
    }
}
