package tessera.launch.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.jobs.Apply;
import tessera.launch.frame.DistinctFiles;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.table.Groups;
import tessera.table.Table;
import tessera.table.text.Excerpt;

/** {@code tessera apply}. */
@Command(
        name = "apply",
        description = "Stream a table's groups through a program on every rank, and collect the table that it prints.",
        customSynopsis = "tessera apply DATA --by COL[,COL] [OPTIONS] -- COMMAND...",
        footer = {"", "Example:", "  tessera apply sales.csv --by shop -- Rscript examples/forecast/ets.R"})
public final class ApplyCommand extends RankCommand {
    @Parameters(
            index = "0",
            paramLabel = "DATA",
            description = "A file, a folder, a quoted glob, or - for standard input.")
    private Path data = Path.of("");

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "A program that reads whole groups, and prints CSV with a header or an Arrow stream.")
    private List<String> command = new ArrayList<>();

    @Option(
            names = "--by",
            required = true,
            paramLabel = "COL",
            split = ",",
            description = "The columns that make a group.")
    private List<String> keys = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "csv|arrow",
            description =
                    "What the program reads: CSV (the default), or an Arrow stream with one batch for each group.")
    private Apply.Format format = Apply.Format.CSV;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Write a file in the format of its extension. Default: CSV on standard output.")
    private Path out = Destination.STANDARD_OUTPUT;

    @Option(
            names = "--retry",
            negatable = true,
            description = "When the program fails, send its groups again in smaller runs, to find those at fault."
                    + " Default: each group is sent once.")
    private boolean retry;

    @Mixin
    private Destination destination = new Destination();

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Override
    protected void prepare() {
        reading.options();
        DistinctFiles.require(List.of(data), List.of(out));
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) {
        Tables.checkWritable(world, out, WriteOptions.DEFAULTS);
        Groups groups;
        try (var _ = terminal.progress("reading")) {
            groups = Tables.read(world, data, reading.options()).partitionBy(keys.toArray(String[]::new));
        }
        Apply.Result result;
        try (var progress = terminal.progress("applying")) {
            Apply apply = Apply.of(command.toArray(String[]::new))
                    .withFormat(format)
                    .withoutFailureReport()
                    .withProgress((sent, failed) -> {
                        progress.update((double) sent / (double) Math.max(1, groups.count()));
                        progress.update(sent + " of " + groups.count() + " groups sent"
                                + (failed > 0 ? ", " + failed + " failed" : ""));
                    });
            result = (retry ? apply.withRetry() : apply).run(groups);
        }
        if (result.table().isPresent()) {
            Table table = result.table().get();
            if (table.names().size() == 1 && table.names().getFirst().contains("  ")) {
                terminal.note("The command printed one column, '"
                        + Excerpt.of(table.names().getFirst())
                        + "'. If it meant several, it must part them with commas, as R's write.csv does.");
            }
            destination.write(table, out, terminal);
        } else if (result.failures().isEmpty()) {
            terminal.note("The command printed no table, so none was written.");
        }
        return GroupFailures.report(world, terminal, result.failures(), groups.count());
    }
}
