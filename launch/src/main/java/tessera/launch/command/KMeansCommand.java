package tessera.launch.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.dmat.KMeans;
import tessera.io.NumericColumns;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.launch.frame.DistinctFiles;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.launch.frame.UsageException;
import tessera.report.KMeansReport;

/** {@code tessera kmeans}. */
@Command(
        name = "kmeans",
        description = "Cluster the rows of a table or a matrix by their numeric columns.",
        footer =
                "%nExample:%n  tessera kmeans examples/data/penguins.csv --centers 3 --keep species --out clusters.csv")
public final class KMeansCommand extends RankCommand {
    @Parameters(paramLabel = "DATA", description = "A file, a folder, a quoted glob, or - for standard input.")
    private Path data = Path.of("");

    @Option(names = "--centers", paramLabel = "K", required = true, description = "How many clusters to find.")
    private int centers;

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the starting centres. Default: 1.")
    private long seed = 1;

    @Option(names = "--max-rounds", paramLabel = "N", description = "Stop after so many rounds. Default: 1000.")
    private int maxRounds = KMeans.DEFAULT_ROUNDS;

    @Mixin
    private VariableOptions choice = new VariableOptions();

    @Option(names = "--format", paramLabel = "text|json|csv", description = "How to print the result. Default: text.")
    private Format format = Format.TEXT;

    @Option(names = "--out", paramLabel = "FILE", description = "Write each input row's cluster, counted from 1.")
    private @Nullable Path out;

    @Mixin
    private Destination destination = new Destination();

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Override
    protected void prepare() {
        reading.options();
        choice.check();
        DistinctFiles.require(List.of(data), out == null ? List.of() : List.of(out));
        if (centers < 1 || maxRounds < 1) {
            throw new UsageException((centers < 1 ? "--centers" : "--max-rounds") + " must be at least 1.");
        }
        if (Destination.STANDARD_OUTPUT.equals(out)) {
            throw new UsageException("--out needs a file name; the summary takes standard output.");
        }
        if (out == null && !choice.kept().isEmpty()) {
            throw new UsageException("--keep carries columns into the file of clusters, so it needs --out FILE.");
        }
        if (choice.kept().contains(KMeansReport.CLUSTER)) {
            throw new UsageException("--keep cannot carry a column named cluster, since the result has that name.");
        }
    }

    @Override
    protected boolean usesBlas() {
        return true;
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) throws IOException {
        if (out != null) {
            Tables.checkWritable(world, out, WriteOptions.DEFAULTS);
        }
        NumericColumns variables;
        try (var _ = terminal.progress("reading")) {
            variables = choice.read(world, data, reading.options(), choice.kept());
        }
        KMeans clusters;
        try (var _ = terminal.progress("clustering")) {
            clusters = variables.kmeans(centers, seed, maxRounds);
        }
        variables.notes().forEach(terminal::note);
        KMeansReport report = KMeansReport.of(clusters).withDroppedRows(variables.droppedRows());
        if (out != null) {
            destination.write(variables.toTable(report.labels(), choice.kept()), out, terminal);
        }
        switch (format) {
            case TEXT -> terminal.out().print(report.text());
            case JSON -> report.writeJson(terminal.out());
            case CSV -> destination.write(report.clusters(), Destination.STANDARD_OUTPUT, terminal);
        }
        if (!clusters.converged()) {
            terminal.note("k-means did not converge: rows still changed cluster in round " + maxRounds
                    + ". Raise --max-rounds.");
            return ExitStatus.NO_TRUSTWORTHY_ESTIMATE;
        }
        return ExitStatus.DONE;
    }
}
