package tessera.launch.command;

import static tessera.glm.Predictions.PREDICTION;
import static tessera.glm.Predictions.STD_ERROR;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tessera.comm.Communicator;
import tessera.comm.text.TextTable;
import tessera.glm.GroupPredictions;
import tessera.glm.Model;
import tessera.glm.ModelSet;
import tessera.glm.PredictionCounts;
import tessera.glm.Predictions;
import tessera.glm.RowCondition;
import tessera.glm.SavedModel;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.launch.frame.DistinctFiles;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.table.Table;

/** {@code tessera predict}. */
@Command(name = "predict", description = "Predict each row of a table with a model that glm saved.")
public final class PredictCommand extends RankCommand {
    @Mixin
    private ModelAndData input = new ModelAndData();

    @Option(
            names = "--type",
            paramLabel = "response|link",
            description = "Predict the mean or the probabilities (the default), or the linear predictor.")
    private Predictions.Scale scale = Predictions.Scale.RESPONSE;

    @Option(names = "--se", description = "Add each prediction's standard error.")
    private boolean standardErrors;

    @Option(
            names = "--unseen",
            paramLabel = "empty|error",
            description = "Leave a row empty (the default) or stop, at a level or group for which there is no fit.")
    private Predictions.Unseen unseen = Predictions.Unseen.EMPTY;

    @Option(
            names = "--subset",
            paramLabel = "EXPR",
            description = "Predict only the rows that meet a condition, such as 'month > 9'.")
    private @Nullable String subset;

    @Mixin
    private KeptColumns keep = new KeptColumns();

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Write a file in the format of its extension. Default: CSV on standard output.")
    private Path out = Destination.STANDARD_OUTPUT;

    @Mixin
    private Destination destination = new Destination();

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Override
    protected void prepare() {
        reading.options();
        DistinctFiles.require(input.files(), List.of(out));
        keep.requireApartFrom(standardErrors ? List.of(PREDICTION, STD_ERROR) : List.of(PREDICTION));
    }

    @Override
    protected boolean usesBlas() {
        return standardErrors;
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) throws IOException {
        Tables.checkWritable(world, out, WriteOptions.DEFAULTS);
        SavedModel saved = input.readModel(world);
        if (standardErrors) {
            saved.requireCovariance();
        }
        Table table;
        try (var _ = terminal.progress("reading")) {
            table = Tables.read(world, input.data(), options(saved.columns(), saved.textColumns()));
        }
        if (subset != null) {
            table = RowCondition.of(subset).filter(table);
        }
        return switch (saved) {
            case Model model -> predict(model, table, terminal);
            case ModelSet set -> predict(set, table, terminal);
        };
    }

    private ExitStatus predict(ModelSet set, Table table, Terminal terminal) {
        GroupPredictions predictions = set.predict(table, scale, standardErrors, unseen);
        write(table, predictions.table(), terminal);
        explain(predictions.counts(), terminal);
        return GroupFailures.report(table.communicator(), terminal, predictions.failures(), predictions.groups());
    }

    private ExitStatus predict(Model model, Table table, Terminal terminal) {
        Predictions predictions;
        Table results;
        try (var _ = terminal.progress("predicting")) {
            predictions = model.predict(table, scale, unseen);
            results = predictions.table(standardErrors);
        }
        write(table, results, terminal);
        explain(predictions.counts(), terminal);
        return ExitStatus.DONE;
    }

    private void explain(PredictionCounts counts, Terminal terminal) {
        counts.notes(standardErrors).forEach(note -> terminal.note(TextTable.printable(note)));
    }

    private void write(Table input, Table results, Terminal terminal) {
        keep.requireApartFrom(results.names());
        destination.write(keep.before(results, input), out, terminal);
    }

    private ReadOptions options(List<String> columns, List<String> textColumns) {
        return keep.reading(reading.options(), names -> {
                    input.requireColumns(names, columns);
                    List<String> chosenBy =
                            subset == null ? List.of() : RowCondition.of(subset).columns(names);
                    // A model with no predictor still needs to know how many rows there are.
                    Stream<String> needed =
                            columns.isEmpty() && keep.isEmpty() ? names.stream().limit(1) : columns.stream();
                    return Stream.concat(needed, chosenBy.stream()).distinct().toList();
                })
                .withCategories(textColumns);
    }
}
