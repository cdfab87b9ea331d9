package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.zip.GZIPOutputStream;
import tessera.comm.Op;
import tessera.comm.text.Phase;
import tessera.io.Output;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.io.file.ValueBytes;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.text.Utf8List;

/**
 * Writes RFC 4180 in UTF-8, with line feeds, decimal points and an empty field for a missing value. In gzip each rank
 * writes a member of its own, and members end to end are one gzip file.
 */
final class CsvWriter {
    private static final int BUFFER_BYTES = 1 << 15;

    /** Any of these might be taken for the separator, by us or by a spreadsheet in another locale. */
    private static final String NEEDS_QUOTES = "\",;|\t\r\n";

    private final Table table;
    private final char separator;
    private final boolean hasHeader;
    private final WriteOptions.Guard guard;
    private byte[] pending = new byte[0];
    private int length;
    private long guardedCount;

    private CsvWriter(Table table, char separator, WriteOptions options) {
        hasHeader = options.header();
        guard = options.guard();
        this.table = table;
        this.separator = separator;
    }

    /** Collective. */
    static void write(Table table, Output output, WriteOptions options) {
        String extension = options.format().orElse("csv");
        var writer = new CsvWriter(table, extension.startsWith("tsv") ? '\t' : ',', options);
        boolean startsFile =
                !options.header() && table.communicator().exclusiveScan((long) table.localRowCount(), Op.SUM) == 0;
        boolean header = options.header() && table.communicator().rank() == 0;
        output.append(part -> {
            try (OutputStream out = extension.endsWith(".gz") ? new GZIPOutputStream(part, BUFFER_BYTES) : part) {
                if (header) {
                    writer.appendHeader();
                }
                Pieces<Table> pieces = table.pieces();
                for (int k = 0; k < pieces.count(); k++) {
                    writer.writeRows(
                            pieces.get(k), out, startsFile && pieces.range(k).from() == 0);
                }
            }
        });
        long guarded = table.communicator().allreduce(writer.guardedCount, Op.SUM);
        if (guarded > 0) {
            options.guardListener().accept(guarded);
        }
    }

    private void appendHeader() {
        List<String> names = table.names();
        // Bare names that are all numbers would be read as a first row.
        boolean quoteAll = names.stream().anyMatch(NumberText::isNumber);
        for (int j = 0; j < names.size(); j++) {
            if (j > 0) {
                append(String.valueOf(separator));
            }
            boolean isRowNames = j == 0 && names.size() > 1 && names.get(j).equals(Tables.ROW_NAMES);
            append(quoted(guarded(isRowNames ? "" : names.get(j)), quoteAll || isRowNames));
            guardedCount += guarded(names.get(j)).length() - names.get(j).length();
        }
        append("\n");
    }

    private void writeRows(Table piece, OutputStream out, boolean startsFile) throws IOException {
        List<Column> columns = piece.columns();
        IntConsumer[] appenders = columns.stream().map(this::appender).toArray(IntConsumer[]::new);
        boolean marksDecimals = startsFile && piece.localRowCount() > 0 && firstRowCouldBeNames(columns);
        int counted = 0;
        for (int row = 0; row < piece.localRowCount() && !columns.isEmpty(); row++) {
            int start = length;
            for (IntConsumer appender : appenders) {
                int cell = length;
                appender.accept(row);
                if (marksDecimals && row == 0 && length > cell) {
                    append(".0");
                }
                reserve(1);
                pending[length++] = (byte) separator;
            }
            length--;
            if (!hasHeader && columns.getLast().isMissing(row)) {
                append("NA"); // With no name above it, an empty last column would pass for a trailing separator.
            } else if (length - start == appenders.length - 1) {
                length = start;
                append("\"\""
                        + String.valueOf(separator)
                                .repeat(appenders.length - 1)); // A line of bare separators would be skipped.
            }
            reserve(1);
            pending[length++] = '\n';
            if (length > BUFFER_BYTES) {
                flush(out);
                Phase.advance(Phase.Counted.VALUES, (long) (row + 1 - counted) * columns.size());
                counted = row + 1;
            }
        }
        flush(out);
        Phase.advance(Phase.Counted.VALUES, (long) (piece.localRowCount() - counted) * columns.size());
    }

    /** Whether a matrix starts with 0, 1, 2 or with years, which only decimal points set apart from a header. */
    private static boolean firstRowCouldBeNames(List<Column> columns) {
        List<String> numbers = columns.stream()
                .filter(column -> !column.isMissing(0))
                .map(column -> Objects.requireNonNull(column.text(0)))
                .toList();
        return columns.size() > 1
                && columns.stream().allMatch(column -> column.type() == ColumnType.NUMBER)
                && HeaderRule.areSeries(numbers)
                && numbers.getFirst().matches("0|\\d{4}");
    }

    /** Appends a column's value in the row that it is given. */
    private IntConsumer appender(Column column) {
        if (column instanceof TextColumn text) {
            return appender(text.codes(), Utf8List.of(text.dictionary()));
        }
        return row -> {
            if (!column.isMissing(row)) {
                reserve(ValueBytes.LONGEST);
                int end = column instanceof NumberColumn numbers
                        ? ValueBytes.put(numbers, row, pending, length)
                        : ValueBytes.UNUSUAL;
                if (end == ValueBytes.UNUSUAL) {
                    append(Objects.requireNonNull(column.text(row)));
                } else {
                    length = end;
                }
            }
        };
    }

    /** Each distinct text is guarded and quoted once. */
    private IntConsumer appender(int[] codes, Utf8List texts) {
        var isGuarded = new BitSet();
        Utf8List fields = texts.replacing(code -> !isWord(texts, code), code -> {
            String text = texts.get(code);
            isGuarded.set(code, !guarded(text).equals(text));
            return quoted(guarded(text), false);
        });
        return row -> {
            if (codes[row] != TextColumn.MISSING) {
                guardedCount += isGuarded.get(codes[row]) ? 1 : 0;
                append(fields.bytes(), fields.start(codes[row]), fields.length(codes[row]));
            }
        };
    }

    /** Whether a text is plainly written as it is: three or more ASCII letters and digits, perhaps with harmless marks after the first. */
    private static boolean isWord(Utf8List texts, int code) {
        boolean plain = texts.length(code) > CellText.NA.length();
        for (int at = texts.start(code); plain && at < texts.start(code + 1); at++) {
            int next = texts.bytes()[at];
            plain = (next > 0 && Character.isLetterOrDigit(next))
                    || (at > texts.start(code) && "-_./:@".indexOf(next) >= 0);
        }
        return plain;
    }

    private String guarded(String text) {
        return switch (guard) {
            case SPREADSHEETS -> CellText.guard(text);
            case ROUND_TRIP -> CellText.guardForProgram(text);
            case NONE -> text;
        };
    }

    private String quoted(String text, boolean always) {
        return always || text.equals(CellText.NA) || needsQuotes(text) ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }

    private boolean needsQuotes(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (NEEDS_QUOTES.indexOf(text.charAt(i)) >= 0) {
                return true;
            }
        }
        // A lone column has no separators to show that its spaces are not.
        return text.startsWith(" ") || text.endsWith(" ") || (table.names().size() == 1 && text.contains(" "));
    }

    private void append(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        append(bytes, 0, bytes.length);
    }

    private void append(byte[] bytes, int from, int count) {
        reserve(count);
        System.arraycopy(bytes, from, pending, length, count);
        length += count;
    }

    private void reserve(int count) {
        if (count > pending.length - length) {
            pending = Arrays.copyOf(pending, Math.max(2 * pending.length, Math.addExact(length, count)));
        }
    }

    private void flush(OutputStream out) throws IOException {
        out.write(pending, 0, length);
        length = 0;
    }
}
