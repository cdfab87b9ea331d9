package tessera.io.csv;

import static java.util.Collections.frequency;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.reverseOrder;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.csv.SampleRow.Cell;

/**
 * A file's first rows, split in one dialect. Blank and skipped lines are left out.
 *
 * @param failure what ended the sample early, if anything did
 */
record CsvSample(
        Dialect dialect, List<SampleRow> rows, @Nullable TesseraException failure) {
    static final int ENOUGH_BYTES = 1 << 16;

    private static final int MOST_ROWS = 200;
    private static final int FEWEST_ROWS = 12;

    static CsvSample read(TextSpan text, long firstLine, Dialect dialect, ReadOptions options) {
        var records = new RecordCursor(text, dialect, firstLine);
        var rows = new ArrayList<SampleRow>();
        int headerLine = options.headerLine().orElse(0);
        boolean afterBlank = false;
        try {
            while (!isEnough(rows) && records.next()) {
                if (records.line() < headerLine || options.skipLines().contains(records.line())) {
                    continue;
                }
                if (!records.isBlank()) {
                    rows.add(SampleRow.of(records, afterBlank, options.missing()));
                }
                // Of the opening comments only the last is kept, so that any number of them leaves room for the table.
                if (rows.size() == 2 && headerLine == 0 && rows.stream().allMatch(SampleRow::isPlainComment)) {
                    rows.removeFirst();
                }
                afterBlank = records.isBlank();
            }
            return new CsvSample(dialect, rows, null);
        } catch (TesseraException e) {
            return new CsvSample(dialect, rows, e);
        }
    }

    private static boolean isEnough(List<SampleRow> rows) {
        return rows.size() == MOST_ROWS
                || (rows.size() >= FEWEST_ROWS
                        && rows.getLast().position() - rows.get(FEWEST_ROWS - 1).position() > ENOUGH_BYTES);
    }

    CsvSample from(int row) {
        return new CsvSample(dialect, rows.subList(row, size()), failure);
    }

    CsvSample where(Predicate<SampleRow> test) {
        return new CsvSample(dialect, rows.stream().filter(test).toList(), failure);
    }

    /** Without the first and the last row, which may hold units or totals, unless nothing else would be left. */
    CsvSample inner() {
        return size() > 2 ? new CsvSample(dialect, rows.subList(1, size() - 1), failure) : this;
    }

    /** How many rows at the start pass a test. */
    int leading(Predicate<SampleRow> test) {
        return (int) rows.stream().takeWhile(test).count();
    }

    SampleRow row(int index) {
        return rows.get(index);
    }

    int size() {
        return rows.size();
    }

    Stream<Cell> cells() {
        return rows.stream().flatMap(row -> row.cells().stream());
    }

    Stream<Cell> column(int field) {
        return rows.stream().map(row -> row.cell(field));
    }

    List<String> texts(int field) {
        return column(field).map(Cell::text).toList();
    }

    boolean isNumeric(int field) {
        return column(field).noneMatch(Cell::isText) && column(field).anyMatch(Cell::isNumber);
    }

    boolean isMostlyNumeric(int field) {
        return column(field).filter(Cell::isNumber).count()
                > column(field).filter(Cell::isText).count();
    }

    /** The most usual number of fields; the larger one in a tie. */
    int usualWidth() {
        List<Integer> widths =
                rows.stream().map(SampleRow::width).sorted(reverseOrder()).toList();
        return widths.stream()
                .distinct()
                .max(comparingInt(width -> frequency(widths, width)))
                .orElse(0);
    }
}
