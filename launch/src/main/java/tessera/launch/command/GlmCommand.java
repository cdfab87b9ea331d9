package tessera.launch.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.text.TextTable;
import tessera.glm.Glm;
import tessera.glm.GlmFit;
import tessera.glm.GroupFits;
import tessera.glm.Inference;
import tessera.glm.InferenceOptions;
import tessera.glm.PenaltyPath;
import tessera.glm.Status;
import tessera.glm.Summary;
import tessera.glm.UnsuitableOptionException;
import tessera.io.Output;
import tessera.io.OutputFile;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.launch.frame.DistinctFiles;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.launch.frame.UsageException;
import tessera.launch.frame.Wording;
import tessera.report.FitReport;
import tessera.table.Groups;
import tessera.table.Table;

/** {@code tessera glm}. */
@Command(
        name = "glm",
        description = "Fit a generalized linear model.",
        footer = {
            "",
            "Example:",
            "  tessera glm examples/data/penguins.csv --formula 'sex ~ species + body_mass_g' --family binomial"
        })
public final class GlmCommand extends RankCommand {
    @Parameters(paramLabel = "DATA", description = "A file, a folder, a quoted glob, or - for standard input.")
    private Path data = Path.of("");

    @Mixin
    private ModelOptions model = new ModelOptions();

    @Mixin
    private InferenceFlags inference = new InferenceFlags();

    @Option(
            names = "--by",
            paramLabel = "COL",
            split = ",",
            description = "Fit each group of rows, and print one CSV table or JSON object.")
    private List<String> by = new ArrayList<>();

    @Option(names = "--format", paramLabel = "text|json|csv", description = "How to print the result. Default: text.")
    private Format format = Format.TEXT;

    @Option(
            names = "--save",
            paramLabel = "MODEL.json",
            description = "Save the model for tessera predict and evaluate.")
    private @Nullable Path save;

    @Option(
            names = "--save-covariance",
            description = "Save the covariance even of over 1,000 coefficients, as predict --se needs.")
    private boolean saveCovariance;

    @Option(names = "--report", paramLabel = "FILE.html", description = "Write a web page with the summary and plots.")
    private @Nullable Path report;

    @Option(
            names = "--diagnostics",
            paramLabel = "FILE",
            description = "Write each row's fitted value, residuals, leverage and Cook's distance.")
    private @Nullable Path diagnostics;

    @Option(
            names = "--effects",
            paramLabel = "FILE",
            description = "Write the effect of each level of the absorbed factors.")
    private @Nullable Path effects;

    @Mixin
    private KeptColumns keep = new KeptColumns();

    @Mixin
    private Destination destination = new Destination();

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Override
    protected void prepare() {
        keep.requireApartFrom(checkedModel().diagnosticColumns());
        if (format != Format.JSON && !printsText()) {
            inference.requireOneTable();
        }
        if (diagnostics == null && !keep.isEmpty()) {
            throw new UsageException("--keep goes with --diagnostics.");
        }
        if (!by.isEmpty() && (report != null || diagnostics != null)) {
            throw new UsageException("--report and --diagnostics describe one fit, so they cannot go with --by.");
        }
        if (effects != null && !model.glm().absorbsFactors()) {
            throw new UsageException("--effects goes with absorbed factors, as in 'y ~ x | firm + year'.");
        }
        if (saveCovariance && save == null) {
            throw new UsageException("--save-covariance goes with --save.");
        }
        reading.options();
        DistinctFiles.require(List.of(data), outputs());
        if (outputs().contains(Path.of(Tables.STANDARD_STREAM))) {
            throw new UsageException(
                    "The summary goes to standard output, so --effects, --save, --report and --diagnostics need file names.");
        }
    }

    private boolean printsText() {
        return format == Format.TEXT && (by.isEmpty() || inference.judgesTerms());
    }

    /** What the library refuses before it has seen the data is wrong usage. */
    private Glm checkedModel() {
        try {
            Glm glm = model.glm();
            glm.check(saveCovariance ? inference.options().withSavedCovariance() : inference.options());
            return glm;
        } catch (UnsuitableOptionException e) {
            String flags = e.options().stream().map(Wording::flag).collect(Collectors.joining(" or "));
            throw new UsageException(e.problem() + (flags.isEmpty() ? "" : " Leave out " + flags + "."));
        } catch (TesseraException e) {
            throw new UsageException(e);
        }
    }

    private List<Path> outputs() {
        return Stream.of(save, report, diagnostics, effects)
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    protected boolean usesBlas() {
        return true;
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) throws IOException {
        outputs().forEach(path -> OutputFile.check(world, path));
        Stream.of(diagnostics, effects)
                .filter(Objects::nonNull)
                .forEach(path -> Tables.checkWritable(world, path, WriteOptions.DEFAULTS));
        Glm glm = model.glm();
        return by.isEmpty() ? fitAll(glm, world, terminal) : fitGroups(glm, world, terminal);
    }

    private ExitStatus fitAll(Glm glm, Communicator world, Terminal terminal) throws IOException {
        long start = System.nanoTime();
        Table table;
        try (var _ = terminal.progress("reading")) {
            table = Tables.read(world, data, keep.reading(reading.options(), glm::columns));
        }
        long read = System.nanoTime();
        GlmFit fit;
        Inference results;
        try (var _ = terminal.progress("fitting")) {
            fit = glm.fit(KeptColumns.data(table));
            results = fit.inference(inference.options()).worded(Wording::of);
        }
        long fitted = System.nanoTime();

        switch (format) {
            case TEXT -> terminal.out().print(results + "\n");
            case JSON ->
                results.writeJson(
                        terminal.out(),
                        List.of(
                                Map.entry("read_seconds", (read - start) / 1e9),
                                Map.entry("fit_seconds", (fitted - read) / 1e9)));
            case CSV -> destination.write(results.coefficients(world), Destination.STANDARD_OUTPUT, terminal);
        }
        explain(results.summary(), terminal);
        try (var _ = terminal.progress("writing")) {
            writeFiles(table, fit, results, terminal);
        }
        return fit.summary().status() == Status.CONVERGED ? ExitStatus.DONE : ExitStatus.NO_TRUSTWORTHY_ESTIMATE;
    }

    /** Says on standard error what the output does not, or what must be seen even if the output goes to a file. */
    private void explain(Summary summary, Terminal terminal) {
        if (format == Format.CSV) {
            if (summary.droppedRows() > 0) {
                terminal.note("Rows dropped for missing values: " + summary.droppedRows() + ".");
            }
            summary.part(PenaltyPath.class)
                    .ifPresent(path -> terminal.note("The estimates are those at lambda " + path.lambda() + "."));
            summary.notes().forEach(note -> terminal.note(TextTable.printable(note)));
        }
        summary.diagnosis()
                .map(words ->
                        format == Format.TEXT ? "This fit has no trustworthy estimate; its summary says why." : words)
                .ifPresent(words -> terminal.note(TextTable.printable(words)));
    }

    private void writeFiles(Table table, GlmFit fit, Inference results, Terminal terminal) {
        if (save != null) {
            saveModel(fit, save, terminal);
        }
        if (diagnostics != null) {
            Tables.write(keep.before(fit.diagnostics(), table), diagnostics, destination.options(terminal));
        }
        if (effects != null && fit.whyNoModel().isPresent()) {
            terminal.note("No effects were written: " + fit.whyNoModel().get() + ".");
        } else if (effects != null) {
            Tables.write(fit.effects(), effects, destination.options(terminal));
        }
        if (report != null) {
            FitReport.write(fit, results, report);
        }
    }

    private void saveModel(GlmFit fit, Path file, Terminal terminal) {
        if (fit.whyNoModel().isPresent()) {
            terminal.note("No model was saved: " + fit.whyNoModel().get() + ".");
            return;
        }
        OutputFile.writeOnRoot(
                fit.communicator(), file, saveCovariance ? fit.modelPartWithCovariance()::writeTo : fit.model()::write);
        if (fit.summary().status() == Status.SEPARATED) {
            terminal.note("The limiting model was saved.");
        }
    }

    private ExitStatus fitGroups(Glm glm, Communicator world, Terminal terminal) {
        Groups groups;
        try (var _ = terminal.progress("reading")) {
            groups = Tables.read(world, data, reading.options().withColumns(names -> glm.columns(names, by)))
                    .partitionBy(by.toArray(String[]::new));
        }
        if (groups.count() == 0) {
            throw new TesseraException(data + " has no rows to fit.");
        }
        InferenceOptions options = save == null ? inference.options().withoutModels() : inference.options();
        options = saveCovariance ? options.withSavedCovariance() : options;
        options = effects == null ? options : options.withEffects();
        GroupFits fits = glm.fit(groups.withoutFailureReport(), options).worded(Wording::of);
        if (format == Format.JSON) {
            Output.to(world, terminal.out()).append(fits.jsonPart()::writeTo);
        } else if (printsText()) {
            Output.to(world, terminal.out()).append(fits.textPart()::writeTo);
        } else {
            destination.write(fits.table(), Destination.STANDARD_OUTPUT, terminal);
        }
        if (effects != null) {
            Tables.write(fits.effects(), effects, destination.options(terminal));
        }
        long converged = fits.count(Status.CONVERGED);
        long models = fits.modelCount();
        if (save != null && models > 0) {
            OutputFile.write(world, save, file -> file.append(fits.modelsPart()::writeTo));
        }
        long doubtful = fits.count() - converged - fits.failures().size();
        if (doubtful > 0) {
            terminal.note("Groups with no trustworthy estimate: " + doubtful + " of " + fits.count()
                    + ". Their status says why.");
        }
        if (save != null && converged < fits.count()) {
            terminal.note(
                    models == 0
                            ? "No model was saved."
                            : "Models were saved for " + models + " of the " + fits.count() + " groups"
                                    + (models > converged ? ", with limiting models for " + (models - converged) : "")
                                    + ".");
        }
        ExitStatus status = GroupFailures.report(world, terminal, fits.failures(), fits.count());
        return fits.failures().isEmpty() && doubtful > 0 ? ExitStatus.NO_TRUSTWORTHY_ESTIMATE : status;
    }
}
