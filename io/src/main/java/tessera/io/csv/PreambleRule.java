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
        int wider = below.where(other -> other.extent() > 1).size();
        return names(row) == 1 && row.cells().stream().anyMatch(Cell::isText) && wider > (row.width() > 1 ? 0 : 1);
    }

    /** The number of columns that a row would name, where an empty first cell stands above row names. */
    private static int names(SampleRow row) {
        int filled = row.filled().size();
        return filled + (row.text(0).isEmpty() && filled == row.width() - 1 ? 1 : 0);
    }

    private static boolean isLikeHeader(SampleRow row, CsvSample below) {
        SampleRow next = below.row(0);
        return row.filled().stream().allMatch(Cell::isText)
                && (row.afterBlank()
                        || (next.hasNumber() && IntStream.range(0, next.width()).anyMatch(below::isMostlyNumeric)));
    }

    /** Refuses to skip what may be part of the table: numbers, the upper row of a header, or a lone column's name. */
    private static void checkNotes(List<SampleRow> notes, CsvSample table, String file) {
        long start = table.row(0).line();
        for (SampleRow note : notes) {
            int filled = note.filled().size();
            boolean isData = filled > 1 && note.filled().stream().allMatch(Cell::isNumber);
            boolean couldName = filled > 1
                    ? filled < note.extent()
                    : note.width() == 1
                            && !note.text(0).contains(" ")
                            && table.cells().noneMatch(Cell::isNumber);
            if (isData || (couldName && note.nextLine() == start)) {
                throw new TesseraException(
                        note.quote(file) + " could be a note above the table, or a part of it.",
                        Remedy.of(HEADER_LINE, start).when("If the column names are on line " + start),
                        isData
                                ? Remedy.of(SKIP_LINES, start + "-").when("If the table ends before that line")
                                : Remedy.of(HEADER_LINE, note.line()).when("If they are on line " + note.line()));
            }
        }
    }
}
