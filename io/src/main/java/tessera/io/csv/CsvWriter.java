package tessera.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;
import tessera.comm.Op;
import tessera.comm.text.Phase;
import tessera.io.Output;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;

/**
 * Writes RFC 4180 in UTF-8, with line feeds, decimal points and an empty field for a missing value. In gzip each rank
 * writes a member of its own, and members end to end are one gzip file.
 */
final class CsvWriter {
    private static final int BUFFER_CHARS = 1 << 15;

    /** Any of these might be taken for the separator, by us or by a spreadsheet in another locale. */
    private static final String NEEDS_QUOTES = "\",;|\t\r\n";

    private final Table table;
    private final char separator;
    private final boolean hasHeader;
    private final WriteOptions.Guard guard;
    private final StringBuilder pending = new StringBuilder();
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
            try (OutputStream out = extension.endsWith(".gz") ? new GZIPOutputStream(part, BUFFER_CHARS) : part) {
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
                pending.append(separator);
            }
            boolean isRowNames = j == 0 && names.size() > 1 && names.get(j).equals(Tables.ROW_NAMES);
            appendText(isRowNames ? "" : names.get(j), quoteAll || isRowNames);
        }
        pending.append('\n');
    }

    private void writeRows(Table piece, OutputStream out, boolean startsFile) throws IOException {
        List<Column> columns = piece.columns();
        boolean marksDecimals = startsFile && piece.localRowCount() > 0 && firstRowCouldBeNames(columns);
        int counted = 0;
        for (int row = 0; row < piece.localRowCount(); row++) {
            int start = pending.length();
            for (Column column : columns) {
                String text = column.text(row);
                if (text != null && column instanceof TextColumn) {
                    appendText(text, false);
                } else if (text != null) {
                    pending.append(text).append(marksDecimals && row == 0 ? ".0" : "");
                }
                pending.append(separator);
            }
            if (!hasHeader && columns.getLast().isMissing(row)) {
                // With no name above it, an empty last column would pass for a trailing separator.
                pending.insert(pending.length() - 1, "NA");
            }
            if (pending.length() - start == columns.size()) {
                pending.insert(start, "\"\""); // A line of bare separators would be skipped.
            }
            pending.setCharAt(pending.length() - 1, '\n');
            if (pending.length() > BUFFER_CHARS) {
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

    private void appendText(String text, boolean alwaysQuoted) {
        String guarded = switch (guard) {
            case SPREADSHEETS -> CellText.guard(text);
            case ROUND_TRIP -> CellText.guardForProgram(text);
            case NONE -> text;
        };
        guardedCount += guarded.length() - text.length();
        if (alwaysQuoted || guarded.equals(CellText.NA) || needsQuotes(guarded)) {
            pending.append('"').append(guarded.replace("\"", "\"\"")).append('"');
        } else {
            pending.append(guarded);
        }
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

    private void flush(OutputStream out) throws IOException {
        out.write(pending.toString().getBytes(UTF_8));
        pending.setLength(0);
    }
}
