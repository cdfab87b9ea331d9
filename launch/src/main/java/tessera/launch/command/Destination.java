package tessera.launch.command;

import java.nio.file.Path;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.launch.frame.Terminal;
import tessera.table.Table;

/** Where a command's table goes: to a file, or to standard output, whose reader may stop early without that failing. */
final class Destination {
    static final Path STANDARD_OUTPUT = Path.of(Tables.STANDARD_STREAM);

    private Destination() {}

    /** Collective. */
    static void write(Table table, Path out, WriteOptions options, Terminal terminal) {
        if (out.equals(STANDARD_OUTPUT)) {
            Tables.write(table, terminal.out(), options);
            return;
        }
        try (var _ = terminal.progress("writing")) {
            Tables.write(table, out, options);
        }
    }
}
