package tessera.io.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tessera.comm.TesseraException;

/**
 * A record as strings, for the few rows from which a file's layout is judged.
 *
 * @param text as {@link Records#text}
 * @param quotesNumbers whether it has numbers, all in quotes that they do not need, as names would be
 * @param afterBlank whether a blank line comes before it
 */
record Row(
        long line,
        long position,
        long nextLine,
        long nextPosition,
        String text,
        List<String> cells,
        boolean startsQuoted,
        boolean quotesNumbers,
        boolean afterBlank,
        boolean isUtf8) {
    static final int MAX_COLUMNS = 100_000;

    static Row of(Records records, boolean afterBlank) {
        var field = new Field(records);
        var cells = new ArrayList<String>();
        boolean startsQuoted = false;
        boolean hasQuotedNumber = false;
        boolean hasOtherNumber = false;
        for (int at = records.start(); at <= records.end(); ) {
            at = field.read(at);
            startsQuoted |= cells.isEmpty() && field.isQuoted();
            if (cells.size() == MAX_COLUMNS) {
                throw new TesseraException(String.format(
                        Locale.ROOT, "%s has more than the limit of %,d columns.", records.place(), MAX_COLUMNS));
            }
            String cell = CellText.decode(field.bytes(), field.start(), field.end());
            if (!hasOtherNumber && NumberText.isNumber(cell)) {
                hasQuotedNumber =
                        field.isQuoted() && cell.indexOf(records.dialect().separator()) < 0;
                hasOtherNumber = !hasQuotedNumber;
            }
            cells.add(cell);
        }
        return new Row(
                records.line(),
                records.position(),
                records.nextLine(),
                records.nextPosition(),
                records.text(),
                cells,
                startsQuoted,
                hasQuotedNumber,
                afterBlank,
                CellText.isUtf8(records.bytes(), records.start(), records.end()));
    }

    int width() {
        return cells.size();
    }

    /** Empty past the last one. */
    String cell(int index) {
        return index < cells.size() ? cells.get(index) : "";
    }

    /** The number of cells up to the last one that is not empty. */
    int extent() {
        int extent = cells.size();
        while (extent > 0 && cells.get(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    int filled() {
        return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** The index of the first cell that is not empty, or 0. */
    int firstFilled() {
        for (int index = 0; index < cells.size(); index++) {
            if (!cells.get(index).isEmpty()) {
                return index;
            }
        }
        return 0;
    }

    boolean hasNumber() {
        return cells.stream().anyMatch(NumberText::isNumber);
    }

    /** Whether it starts as only comments do, unlike "#id" or "#ff0000". */
    boolean startsLikeComment() {
        return cell(0).startsWith("# ") || cell(0).startsWith("##") || cell(0).equals("#");
    }

    boolean startsWithHash() {
        return cell(0).startsWith("#");
    }
}
