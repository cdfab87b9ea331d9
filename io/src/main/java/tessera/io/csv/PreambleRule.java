package tessera.io.csv;

import static tessera.io.ReadOption.HEADER_LINE;
import static tessera.io.ReadOption.SKIP_LINES;

import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.csv.SampleRow.Cell;

/** The table starts below any comments and one-cell titles, or at a later header that names more columns than any row above. */
final class PreambleRule {
    private static final int MOST_NOTES = 50;

    private PreambleRule() {}

    /** The sample from the header on, or from the first row of data if there is no header. */
    static CsvSample table(CsvSample sample, String file) {
        List<SampleRow> rows = sample.rows();
        int start = 0;
        // Where every row starts with a hash, it belongs to the values: colours, tags or order numbers.
        boolean hasComments = !rows.stream().allMatch(SampleRow::startsWithHash);
        while (hasComments && start + 1 < rows.size() && isComment(rows.get(start), rows.get(start + 1))) {
            start++;
        }
        int comments = start;
        while (isTitle(rows.get(start), sample.from(start + 1))) {
            start++;
        }
        int width = sample.from(start + 1).usualWidth();
        int mostNames = 0;
        for (int i = start, end = Math.min(rows.size() - 1, start + MOST_NOTES); i < end; i++) {
            int names = rows.get(i).extent() > width ? 0 : names(rows.get(i));
            start = names > mostNames && isLikeHeader(rows.get(i), sample.from(i + 1)) ? i : start;
            mostNames = Math.max(mostNames, names);
        }
        checkNotes(rows.subList(comments, start), sample.from(start), file);
        return sample.from(start);
    }

    /** A header may start with a hash too: "#id,name", or NumPy's "# x,y" above numbers. */
    private static boolean isComment(SampleRow row, SampleRow next) {
        boolean fitsNext = row.filled().size() >= next.extent() && row.extent() <= next.width();
        boolean isHeader = fitsNext && (next.hasNumber() || !row.text(0).startsWith("# "));
        return row.startsWithHash()
                && (next.startsWithHash() || (!isHeader && (!row.hasNumber() || row.isPlainComment())));
    }

    private static boolean isTitle(SampleRow row, CsvSample below) {
        long wider = below.rows().stream()
                .filter(other -> other.filled().size() > 1)
                .limit(2)
                .count();
        return names(row) == 1 && row.cells().stream().anyMatch(Cell::isText) && wider > (row.width() > 1 ? 0 : 1);
    }

    /** The number of columns that a row would name, where an empty first cell stands above row names. */
    private static int names(SampleRow row) {
        int filled = row.filled().size();
        return filled + (row.text(0).isEmpty() && filled == row.width() - 1 ? 1 : 0);
    }

    private static boolean isLikeHeader(SampleRow row, CsvSample below) {
        SampleRow next = below.rows().getFirst();
        return row.filled().stream().allMatch(Cell::isText)
                && (row.afterBlank()
                        || (next.hasNumber() && IntStream.range(0, next.width()).anyMatch(below::isMostlyNumeric)));
    }

    /** Refuses to skip what may be part of the table. */
    private static void checkNotes(List<SampleRow> notes, CsvSample table, String file) {
        SampleRow first = table.rows().getFirst();
        Remedy skip = Remedy.of(HEADER_LINE, first.line()).when("If the table starts on line " + first.line());
        for (SampleRow note : notes) {
            int filled = note.filled().size();
            boolean adjoins = note.line() == notes.getLast().line() && !first.afterBlank();
            if (filled > 1 && note.filled().stream().allMatch(Cell::isNumber)) {
                throw new TesseraException(
                        note.quote(file) + " holds data, but stands above what looks like the header.",
                        skip,
                        Remedy.of(SKIP_LINES, first.line() + "-").when("To read the rows above it"));
            }
            if (adjoins && filled > 1 && filled < note.extent()) {
                throw new TesseraException(
                        "Lines " + note.line() + " and " + first.line() + " of " + file + " look like two header rows.",
                        skip);
            }
            if (adjoins
                    && note.width() == 1
                    && !note.text(0).contains(" ")
                    && table.cells().noneMatch(Cell::isNumber)) {
                throw new TesseraException(
                        note.quote(file) + " could be a title, or the name of the only column.",
                        skip,
                        Remedy.of(HEADER_LINE, note.line()).when("If it is the name"));
            }
        }
    }
}
