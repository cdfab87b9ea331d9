package tessera.launch.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.dmat.Pca;
import tessera.io.NumericColumns;
import tessera.io.OutputFile;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.launch.frame.DistinctFiles;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.launch.frame.UsageException;
import tessera.report.PcaReport;
import tessera.table.Table;

/** {@code tessera pca}. */
@Command(
        name = "pca",
        description = "Find the principal components of the numeric columns of a table or a matrix.",
        footer = "%nExample:%n  tessera pca examples/data/penguins.csv --scale --keep species --scores scores.csv")
public final class PcaCommand extends RankCommand {
    @Parameters(paramLabel = "DATA", description = "A file, a folder, a quoted glob, or - for standard input.")
    private Path data = Path.of("");

    @Mixin
    private VariableOptions choice = new VariableOptions();

    @Option(names = "--scale", description = "Give each column unit variance first, as suits mixed units.")
    private boolean scale;

    @Option(names = "--components", paramLabel = "K", description = "Give loadings and scores for the first K only.")
    private @Nullable Integer components;

    @Option(names = "--format", paramLabel = "text|json|csv", description = "How to print the result. Default: text.")
    private Format format = Format.TEXT;

    @Option(names = "--loadings", paramLabel = "FILE", description = "Write the loadings, a row for each variable.")
    private @Nullable Path loadings;

    @Option(
            names = {"--scores", "--out"},
            paramLabel = "FILE",
            description = "Write the scores, a row for each input row.")
    private @Nullable Path scores;

    @Option(names = "--project", paramLabel = "NEW", description = "Write the scores of these rows, not of DATA's.")
    private @Nullable Path project;

    @Option(names = "--scree", paramLabel = "FILE.svg", description = "Draw each component's share of the variance.")
    private @Nullable Path scree;

    @Mixin
    private Destination destination = new Destination();

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Override
    protected void prepare() {
        reading.options();
        List<Path> outputs = given(loadings, scores, scree);
        DistinctFiles.require(given(data, project), outputs);
        if (outputs.contains(Path.of(Tables.STANDARD_STREAM))) {
            throw new UsageException(
                    "--loadings, --scores and --scree need file names; the summary takes standard output.");
        }
        choice.check();
        if (components != null && components < 1) {
            throw new UsageException("--components must be at least 1.");
        }
        if (scores == null && (project != null || !choice.kept().isEmpty())) {
            throw new UsageException("--keep and --project shape the scores, so they need --scores FILE.");
        }
        if (choice.kept().stream().anyMatch(name -> name.matches("PC[0-9]+"))) {
            throw new UsageException("--keep cannot carry a column that is named like a component, such as PC1.");
        }
        if (scree != null && !scree.toString().toLowerCase(Locale.ROOT).endsWith(".svg")) {
            throw new UsageException("The scree plot is an SVG image, so its name must end in .svg.");
        }
    }

    @Override
    protected boolean usesBlas() {
        return true;
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) throws IOException {
        given(loadings, scores).forEach(path -> Tables.checkWritable(world, path, WriteOptions.DEFAULTS));
        given(scree).forEach(path -> OutputFile.check(world, path));
        NumericColumns variables;
        try (var _ = terminal.progress("reading")) {
            variables = choice.read(world, data, reading.options(), project == null ? choice.kept() : List.of());
        }
        Pca pca;
        try (var _ = terminal.progress("decomposing")) {
            pca = variables.pca(scale, componentCount(variables.matrix()));
        }
        variables.notes().forEach(terminal::note);
        PcaReport report = PcaReport.of(pca).withDroppedRows(variables.droppedRows());
        try (var _ = terminal.progress("writing")) {
            // The scores go first, since a fault in the new rows should leave every old file in place.
            if (scores != null) {
                writeScores(pca, variables, scores, terminal);
            }
            if (loadings != null) {
                Tables.write(report.loadings(), loadings, destination.options(terminal));
            }
            if (scree != null) {
                report.writeScreePlot(scree);
            }
        }
        int shown = components == null ? PcaReport.SHOWN : components;
        switch (format) {
            case TEXT ->
                terminal.out().print(report.text(shown, "--format csv has all", "--loadings FILE writes a table"));
            case JSON -> report.writeJson(terminal.out());
            case CSV -> destination.write(report.variances(), Destination.STANDARD_OUTPUT, terminal);
        }
        return ExitStatus.DONE;
    }

    /** Only as many as will be shown or written, since the scores are as long as the data. */
    private int componentCount(DdMatrix x) {
        int all = (int) Math.min(x.getNumRows(), x.getNumCols());
        if (components != null && components > all && x.getNumRows() > 1) {
            throw new TesseraException("--components is " + components + ", but " + x.getNumRows()
                    + " complete rows of " + x.getNumCols() + " variables have only " + all + ".");
        }
        boolean needsAll = format == Format.JSON || loadings != null || scores != null;
        return components != null ? components : needsAll ? all : Math.min(all, PcaReport.SHOWN);
    }

    private void writeScores(Pca pca, NumericColumns variables, Path path, Terminal terminal) {
        if (project == null) {
            Tables.write(variables.toTable(pca.scores(), choice.kept()), path, destination.options(terminal));
            return;
        }
        Table table = Tables.read(
                pca.scores().grid().world(),
                project,
                VariableOptions.narrowed(reading.options(), pca.variables(), choice.kept()));
        NumericColumns fresh = NumericColumns.of(table, pca.variables());
        Tables.write(fresh.toTable(pca.project(fresh.matrix()), choice.kept()), path, destination.options(terminal));
        if (fresh.droppedRows() > 0) {
            terminal.note("New rows left without scores for missing values: " + fresh.droppedRows() + ".");
        }
    }

    private static List<Path> given(@Nullable Path... paths) {
        return Stream.of(paths).filter(Objects::nonNull).toList();
    }
}
