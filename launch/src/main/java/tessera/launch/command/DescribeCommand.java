package tessera.launch.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.comm.text.TextTable;
import tessera.comm.text.TextTable.Alignment;
import tessera.io.CsvLayout;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.launch.frame.UsageException;
import tessera.launch.frame.Wording;
import tessera.table.ColumnSummary;
import tessera.table.Table;
import tessera.table.inspect.StrayText;
import tessera.table.text.Excerpt;

/** {@code tessera describe}. */
@Command(
        name = "describe",
        description = "Show a file's shape, and each column's type, missing count, range or levels.",
        footer = "%nExample:%n  tessera describe examples/data/penguins.csv")
public final class DescribeCommand extends RankCommand {
    @Parameters(paramLabel = "FILE", description = "A file, a folder, a quoted glob, or - for standard input.")
    private Path file = Path.of("");

    @Option(names = "--columns", paramLabel = "COL", split = ",", description = "Describe only these columns.")
    private List<String> columns = new ArrayList<>();

    @Option(names = "--levels", paramLabel = "N", description = "Show up to N levels of a text column. Default: 12.")
    private int shownLevels = 12;

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Override
    protected void prepare() {
        reading.options();
        if (shownLevels < 1) {
            throw new UsageException("--levels must be at least 1.");
        }
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) {
        var layouts = new ArrayList<CsvLayout>();
        ReadOptions options = reading.options().withRowNames().withLayoutListener(layouts::add);
        var lines = new ArrayList<List<String>>(List.of(List.of("column", "type", "missing", "values")));
        var remarks = new ArrayList<String>();
        Table table;
        try (var _ = terminal.progress("reading")) {
            table = Tables.read(world, file, columns.isEmpty() ? options : options.withColumns(columns));
            for (ColumnSummary column : ColumnSummary.of(table, shownLevels)) {
                String name = column.name();
                lines.add(
                        List.of(Excerpt.of(name), column.typeName(), Long.toString(column.missing()), values(column)));
                StrayText.find(table, name)
                        .ifPresent(stray -> remarks.add("'" + Excerpt.of(name)
                                + "' holds numbers or dates, but is text because of values such as '"
                                + Excerpt.of(stray.value()) + "' on " + stray.place() + "."
                                + Stream.of(stray.remedies(name))
                                        .map(remedy -> " " + Wording.of(remedy))
                                        .collect(Collectors.joining())));
            }
        }
        terminal.out()
                .println(counted(table.rowCount(), "row") + ", "
                        + counted(table.names().size(), "column") + "\n");
        terminal.out().print(TextTable.align(lines, j -> j == 2 ? Alignment.RIGHT : Alignment.LEFT));
        layouts.forEach(layout -> terminal.note("Read as CSV: " + layout + "."));
        remarks.forEach(terminal::note);
        return ExitStatus.DONE;
    }

    private static String values(ColumnSummary column) {
        if (column.levelCount() == 0) {
            return String.join(" to ", column.range());
        }
        return counted(column.levelCount(), "level") + ": "
                + column.firstLevels().stream()
                        .map(level -> level.contains(",") ? '"' + Excerpt.of(level) + '"' : Excerpt.of(level))
                        .collect(Collectors.joining(", "))
                + (column.levelCount() > column.firstLevels().size() ? ", ..." : "");
    }

    private static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
