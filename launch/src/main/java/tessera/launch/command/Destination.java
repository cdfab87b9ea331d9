package tessera.launch.command;

import java.nio.file.Path;
import picocli.CommandLine.Option;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.launch.frame.Terminal;
import tessera.table.Table;

/** Writes a command's tables, to a file or to standard output: a picocli mixin. */
final class Destination {
    static final Path STANDARD_OUTPUT = Path.of(Tables.STANDARD_STREAM);

    @Option(
            names = "--raw-text",
            description = "Write text to CSV as it is, with no apostrophe before what a spreadsheet would run.")
    private boolean rawText;

    WriteOptions options(Terminal terminal) {
        return WriteOptions.DEFAULTS
                .withGuard(rawText ? WriteOptions.Guard.NONE : WriteOptions.Guard.SPREADSHEETS)
                .withGuardListener(
                        count -> terminal.note((count == 1 ? "1 text value was" : count + " text values were")
                                + " written behind an apostrophe, so that a spreadsheet shows text. R and pandas keep the"
                                + " apostrophe; for them, pass --raw-text."));
    }

    /** Collective. */
    void write(Table table, Path out, Terminal terminal) {
        write(table, out, options(terminal), terminal);
    }

    /** Collective. */
    void write(Table table, Path out, WriteOptions options, Terminal terminal) {
        if (out.equals(STANDARD_OUTPUT)) {
            Tables.write(table, terminal.out(), options);
            return;
        }
        try (var _ = terminal.progress("writing")) {
            Tables.write(table, out, options);
        }
    }
}
