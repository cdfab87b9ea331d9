package tessera.io.csv;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.io.LineSet;
import tessera.io.ReadOption;
import tessera.io.csv.SampleRow.Cell;
import tessera.table.Origins;
import tessera.table.TextColumn;
import tessera.table.text.Excerpt;

/** Parses the rows of one split into the columns' cells. */
final class RowParser {
    /**
     * Numbers collect in a tile before they go to their columns. Large arrays all start at like addresses, so writing a row
     * straight into a hundred of them would have them all compete for the same few cache lines.
     */
    private static final int TILE_VALUES = 1 << 15;

    private static final int MOST_TILE_ROWS = 256;

    private final InputSplit split;
    private final RecordCursor records;
    private final FieldCursor field;
    private final PlainNumber number;
    private final List<String> names;
    private final int requiredFields;

    /** For each field, where its values go; null if they are not wanted. */
    private final @Nullable ColumnBuffer[] targets;

    /** For each field that goes to {@link ColumnBuffer.Numbers}, where its column starts in the tile; otherwise -1. */
    private final int[] tileStarts;

    private final double[] tile;
    private final int tileRows;
    private final long end;
    private final int firstRow;
    private int flushed;
    private int row;
    private long lastPosition;
    private long lastLine;
    private @Nullable InputSplit rest;

    /**
     * @param text from the split's start
     * @param firstRow the index in the cells of the split's first row
     */
    RowParser(InputSplit split, TextSpan text, Map<String, ColumnBuffer> cells, int firstRow, char decimalMark) {
        this.split = split;
        this.records = new RecordCursor(text, split.layout().dialect(), split.firstLine());
        this.field = new FieldCursor(records);
        this.number = new PlainNumber(decimalMark == records.dialect().separator() ? PlainNumber.NO_MARK : decimalMark);
        this.names = split.layout().names();
        this.requiredFields = split.layout().requiredFields();
        this.end = text.start() + split.range().length();
        this.firstRow = firstRow;
        this.flushed = firstRow;
        this.row = firstRow;
        this.tileRows = Math.clamp(
                Math.min(TILE_VALUES / (cells.size() + 1), split.range().rows()), 1, MOST_TILE_ROWS);
        this.targets = new ColumnBuffer[names.size()];
        this.tileStarts = new int[names.size()];
        int size = 0;
        for (int j = 0; j < names.size(); j++) {
            targets[j] = cells.get(names.get(j));
            tileStarts[j] = targets[j] instanceof ColumnBuffer.Numbers ? size : -1;
            size += targets[j] instanceof ColumnBuffer.Numbers ? tileRows | 1 : 0;
        }
        this.tile = new double[size];
    }

    /**
     * Parses the rows that are not skipped, notes their origins, and returns their number. It leaves a {@link #rest} once the cells
     * hold {@code capacity} rows, or after about {@code mostBytes} of text.
     */
    int parse(LineSet skipped, Origins.Builder origins, int capacity, long mostBytes) {
        long start = records.nextPosition();
        FileLayout layout = split.layout();
        while (records.nextPosition() < end && records.next()) {
            if (!layout.isRow(records) || skipped.contains(records.line())) {
                continue;
            }
            if (records.spells(layout.header())) {
                throw OddRows.refusal(records.place() + " repeats the header.", records.line());
            }
            if (records.nextLine() > records.line() + 1 && !layout.trustsQuotes()) {
                new StrayQuotes(layout.dialect(), layout.kinds()).check(records);
            }
            if (row - firstRow == split.range().rows()) {
                throw TextSpan.changed(split.file().name());
            }
            if (row == capacity || (row > 0 && records.position() - start > mostBytes)) {
                ByteRange all = split.range();
                rest = split.with(
                        new ByteRange(
                                all.start() + records.position() - start, all.end(), all.rows() - (row - firstRow), 0),
                        records.line());
                break;
            }
            if (row == firstRow || records.line() != lastLine + 1) {
                origins.add(row, split.source(), records.line());
            }
            lastPosition = records.position();
            lastLine = records.line();
            parseRow();
            if (++row - flushed == tileRows) {
                flush();
            }
        }
        flush();
        if (rest == null && row - firstRow != split.range().rows()) {
            throw TextSpan.changed(split.file().name());
        }
        return row - firstRow;
    }

    /** The rows that {@link #parse} left for the next piece. */
    Optional<InputSplit> rest() {
        return Optional.ofNullable(rest);
    }

    /** The last row that was parsed, read again from the same text. */
    SampleRow lastRow(TextSpan text, List<String> missing) {
        var again = new RecordCursor(text.from(lastPosition), records.dialect(), lastLine);
        again.next();
        return SampleRow.of(again, false, missing);
    }

    private void parseRow() {
        byte[] bytes = records.bytes();
        int recordEnd = records.end();
        char separator = records.dialect().separator();
        // A run of blanks at the end of a line is no further field, which only the general path knows.
        int lastSeparator = records.dialect().splitsAtBlanks() ? lastVisible(bytes, recordEnd) : recordEnd;
        int tileRow = row - flushed;
        int at = records.start();
        int j = 0;
        for (; j < tileStarts.length && at <= recordEnd; j++) {
            int tileStart = tileStarts[j];
            int after = tileStart < 0 ? PlainNumber.FAILED : number.parse(bytes, at);
            if (after != PlainNumber.FAILED
                    && ((bytes[after] == separator && after < lastSeparator) || after == recordEnd)) {
                tile[tileStart + tileRow] = number.value();
                at = after + 1;
            } else {
                at = parseField(j, at, tileRow);
            }
        }
        if (j < requiredFields) {
            throw ragged();
        }
        while (at <= recordEnd) {
            at = field.read(at);
            if (!field.isEmpty()) {
                throw ragged();
            }
        }
    }

    private int lastVisible(byte[] bytes, int recordEnd) {
        int at = recordEnd - 1;
        while (at > records.start() && records.dialect().isPadding(bytes[at])) {
            at--;
        }
        return at;
    }

    private int parseField(int j, int at, int tileRow) {
        int next = field.read(at);
        ColumnBuffer target = targets[j];
        if (target instanceof ColumnBuffer.Words words) {
            words.codes()[row] = code(words);
        } else if (target != null) {
            boolean isPlain = !field.isEmpty() && number.parse(field.bytes(), field.start()) == field.end();
            tile[tileStarts[j] + tileRow] = isPlain ? number.value() : ColumnBuffer.Numbers.placeholder(code(target));
        } else if (names.get(j).isEmpty() && !field.isEmpty()) {
            throw j >= requiredFields
                    ? ragged()
                    : new TesseraException(records.place() + " has a value in field " + (j + 1)
                            + ", which has no name in the header. Name that column, or correct the line.");
        }
        return next;
    }

    /** An NA in quotes gets a code, and is missing only if the column turns out not to be text. */
    private int code(ColumnBuffer target) {
        if (field.isEmpty()
                || (field.isNa()
                        && !target.keepsNa()
                        && (!field.isQuoted() || split.layout().quotesMissing()))) {
            return TextColumn.MISSING;
        }
        Spellings spellings = target.spellings();
        int known = spellings.size();
        int code = spellings.code(field);
        if (code == known && !CellText.isUtf8(field.bytes(), field.start(), field.end())) {
            throw CellText.notUtf8(records.place());
        }
        return code;
    }

    private void flush() {
        for (int j = 0; j < targets.length; j++) {
            if (targets[j] instanceof ColumnBuffer.Numbers numbers) {
                System.arraycopy(tile, tileStarts[j], numbers.values(), flushed, row - flushed);
            }
        }
        Phase.advance(Phase.Counted.ROWS, row - flushed);
        flushed = row;
    }

    private TesseraException ragged() {
        SampleRow found = SampleRow.of(records, false, List.of());
        int count = found.width() < requiredFields ? found.width() : found.extent();
        return new TesseraException(
                records.place() + " has " + count + (count == 1 ? " field" : " fields")
                        + ", but the table has " + requiredFields + ": '"
                        + Excerpt.of(found.cells().stream()
                                .map(Cell::text)
                                .collect(Collectors.joining(
                                        Character.toString(records.dialect().separator()))))
                        + "'. Correct the line.",
                Remedy.of(ReadOption.SKIP_LINES, records.line()).when("To leave it out"));
    }
}
