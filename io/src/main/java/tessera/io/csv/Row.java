package tessera.io.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tessera.comm.TesseraException;

/**
 * A record as strings, for the few rows from which a file's layout is judged.
 *
 * @param afterBlank whether a blank line comes before it
 */
record Row(
        long line,
        long position,
        long nextLine,
        long nextPosition,
        List<String> cells,
        boolean startsQuoted,
        boolean afterBlank,
        boolean isUtf8) {
    static final int MAX_COLUMNS = 100_000;

    static Row of(Records records, boolean afterBlank) {
        var field = new Field(records);
        var cells = new ArrayList<String>();
        boolean startsQuoted = false;
        for (int at = records.start(); at <= records.end(); ) {
            at = field.read(at);
            startsQuoted |= cells.isEmpty() && field.isQuoted();
            if (cells.size() == MAX_COLUMNS) {
                throw new TesseraException(String.format(
                        Locale.ROOT, "%s has more than the limit of %,d columns.", records.place(), MAX_COLUMNS));
            }
            cells.add(CellText.decode(field.bytes(), field.start(), field.end()));
        }
        return new Row(
                records.line(),
                records.position(),
                records.nextLine(),
                records.nextPosition(),
                cells,
                startsQuoted,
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

    boolean startsWithHash() {
        return cell(0).startsWith("#");
    }
}
