package tessera.io.csv;

import java.util.function.LongPredicate;
import tessera.comm.TesseraException;

/**
 * Consecutive records, from {@code start} up to {@code end} bytes into a file's text.
 *
 * @param rows how many of them are rows of the table
 */
record ByteRange(long start, long end, long rows, long lines) {
    long length() {
        return end - start;
    }

    /**
     * Counts the records from {@code start} on that begin before {@code cut}. A malformed record ends the count quietly:
     * either the start was a wrong guess, or the parser will meet the record again and know its line.
     */
    static ByteRange scan(TextSpan text, FileLayout layout, long start, long cut) {
        return scan(text, layout, start, cut, _ -> false);
    }

    /** The same, but with no row for a record whose line, counted from 0 at {@code start}, is skipped. */
    static ByteRange scan(TextSpan text, FileLayout layout, long start, long cut, LongPredicate isSkipped) {
        var records = new RecordCursor(text.from(text.start() + start), layout.dialect(), 0);
        long rows = 0;
        try {
            while (records.nextPosition() < text.start() + cut && records.next()) {
                rows += layout.isRow(records) && !isSkipped.test(records.line()) ? 1 : 0;
            }
        } catch (TesseraException _) {
            return new ByteRange(start, text.end() - text.start(), rows, records.nextLine());
        }
        return new ByteRange(start, records.nextPosition() - text.start(), rows, records.nextLine());
    }

    /** The first start of a line from {@code cut} on, which is that of a record unless it lies inside quotes. */
    static long guessStart(TextSpan text, Dialect dialect, long cut) {
        var records = new RecordCursor(text.from(text.start() + cut - 1), dialect, 0);
        try {
            records.skipLine();
        } catch (TesseraException _) {
            return cut; // The rank that holds the start of this overlong line reports it.
        }
        return records.nextPosition() - text.start();
    }
}
