package tessera.launch.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tessera.comm.Communicator;
import tessera.comm.text.TextTable;
import tessera.glm.Holdout;
import tessera.glm.ModelEvaluation;
import tessera.io.OutputFile;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.launch.frame.DistinctFiles;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.launch.frame.UsageException;
import tessera.report.EvaluationReport;
import tessera.table.Table;

/** {@code tessera evaluate}. */
@Command(name = "evaluate", description = "Measure how well a model that glm saved predicts held-out rows.")
public final class EvaluateCommand extends RankCommand {
    @Mixin
    private ModelAndData input = new ModelAndData();

    @Option(names = "--format", paramLabel = "text|json", description = "How to print the result. Default: text.")
    private Format format = Format.TEXT;

    @Option(names = "--report", paramLabel = "FILE.html", description = "Write a web page with the measures and plots.")
    private @Nullable Path report;

    @Option(names = "--weights", paramLabel = "EXPR", description = "Weights in place of the fit's, or 1 for none.")
    private @Nullable String weights;

    @Option(
            names = "--subset",
            paramLabel = "EXPR",
            description = "Use only the rows that meet a condition, such as 'month > 9'.")
    private @Nullable String subset;

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Override
    protected void prepare() {
        if (format == Format.CSV) {
            throw new UsageException("An evaluation is not one table. Use --format text or json.");
        }
        if (Path.of(Tables.STANDARD_STREAM).equals(report)) {
            throw new UsageException("The measures go to standard output, so --report needs a file name.");
        }
        reading.options();
        DistinctFiles.require(input.files(), outputs());
    }

    private List<Path> outputs() {
        return report == null ? List.of() : List.of(report);
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) throws IOException {
        outputs().forEach(path -> OutputFile.check(world, path));
        Holdout asFitted = Holdout.of(input.readModel(world));
        Holdout weighted = weights == null ? asFitted : asFitted.withWeights(weights);
        Holdout holdout = subset == null ? weighted : weighted.withSubset(subset);
        ReadOptions options = reading.options()
                .withCategories(holdout.textColumns())
                .withColumns(names -> {
                    List<String> needed = holdout.columns(names);
                    input.requireColumns(names, needed);
                    return needed;
                });
        Table table;
        try (var _ = terminal.progress("reading")) {
            table = Tables.read(world, input.data(), options);
        }
        ModelEvaluation result;
        try (var _ = terminal.progress("evaluating")) {
            result = holdout.evaluate(table);
        }
        if (format == Format.JSON) {
            result.writeJson(terminal.out());
            result.notes().forEach(note -> terminal.note(TextTable.printable(note)));
        } else {
            terminal.out().print(result + "\n");
        }
        if (report != null) {
            EvaluationReport.write(world, result, report);
        }
        return GroupFailures.report(
                world,
                terminal,
                result.failures(),
                result.groups().size() + (long) result.failures().size());
    }
}
