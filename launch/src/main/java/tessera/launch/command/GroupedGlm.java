package tessera.launch.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.glm.Coefficient;
import tessera.glm.Glm;
import tessera.glm.GlmFit;
import tessera.glm.ModelSet;
import tessera.glm.Status;
import tessera.glm.Summary;
import tessera.io.Output;
import tessera.io.OutputFile;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.io.file.ByteRelay;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.Terminal;
import tessera.report.CoefficientColumns;
import tessera.report.Findings;
import tessera.report.FindingsJson;
import tessera.table.Column;
import tessera.table.Group;
import tessera.table.GroupResults;
import tessera.table.Groups;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.text.ColumnNames;

/**
 * {@code tessera glm --by}: a fit for each group, and one table of them all.
 *
 * @param json whether to print a JSON object in place of the table
 */
record GroupedGlm(Glm glm, InferenceOptions inference, List<String> by, boolean json, Optional<Path> save) {
    private static final String FAILED = "failed";
    private static final JsonFactory JSON = new JsonFactory();

    // The results' own columns go by names that no key can have, until they are printed.
    private static final String OWN = "\0";
    private static final String STATUS = OWN + "status";
    private static final String MESSAGE = OWN + "message";

    // These are filled on each group's first row only, and are not part of the printed table.
    private static final String OBJECT = OWN + OWN + "object";
    private static final String CONVERGED = OWN + OWN + "converged";
    private static final String ENTRY = OWN + OWN + "entry";

    private static final List<String> FIT_COLUMNS =
            List.of("n", "dropped_rows", "df_residual", "deviance", "null_deviance", "aic", "dispersion", "iterations");

    ExitStatus run(Communicator world, Terminal terminal, Path data, ReadOptions options) throws IOException {
        Groups groups;
        try (var _ = terminal.progress("reading")) {
            Table table = Tables.read(
                    world,
                    data,
                    options.withColumns(names -> Stream.concat(by.stream(), modelColumns(names).stream())
                            .toList()));
            groups = table.partitionBy(by.toArray(String[]::new));
        }
        if (groups.count() == 0) {
            throw new TesseraException(data + " has no rows to fit.");
        }
        String[] columns = modelColumns(groups.table().names()).stream()
                .map(groups.table()::resolve)
                .distinct()
                .toArray(String[]::new);
        GroupResults results = groups.withoutFailureReport()
                .apply(
                        group -> fit(group, groups.keys(), columns),
                        (group, cause) -> failed(group, groups.keys(), cause));
        Table table = results.table();
        if (json) {
            printJson(table, terminal.out());
        } else {
            Tables.write(tidy(table), terminal.out());
        }
        long converged = converged(table);
        if (save.isPresent() && converged > 0) {
            List<String> textKeys = groups.keys().stream()
                    .filter(key -> table.column(key) instanceof TextColumn)
                    .toList();
            Output.Part part = joined(table, ENTRY, ModelSet.head(groups.keys(), textKeys), ModelSet.TAIL);
            OutputFile.write(world, save.get(), output -> output.append(part));
        }
        long doubtful = groups.count() - converged - results.failures().size();
        if (doubtful > 0) {
            terminal.note("Groups with no trustworthy estimate: " + doubtful + " of " + groups.count()
                    + ". Their status says why.");
        }
        if (save.isPresent() && converged < groups.count()) {
            terminal.note(
                    converged == 0
                            ? "No model was saved."
                            : "Models were saved for the " + converged + " groups that converged.");
        }
        List<Failure> failures = results.failures();
        ExitStatus status = GroupFailures.report(world, terminal, failures, groups.count());
        return failures.isEmpty() && doubtful > 0 ? ExitStatus.NO_TRUSTWORTHY_ESTIMATE : status;
    }

    /** A dot in the formula does not stand for the keys, unless the formula also names one. */
    private List<String> modelColumns(List<String> names) {
        var others = new ArrayList<>(names);
        by.forEach(key -> others.remove(names.get(ColumnNames.indexOf(names, key))));
        try {
            return glm.columns(others);
        } catch (TesseraException _) {
            return glm.columns(names);
        }
    }

    private Table fit(Group group, List<String> keys, String[] columns) {
        GlmFit fit = glm.fit(group.rows().select(columns));
        Findings findings = inference.findings(fit);
        Summary summary = fit.summary();
        String status = summary.status().toString();
        String[] terms = summary.coefficients().stream().map(Coefficient::term).toArray(String[]::new);
        var numbers = new LinkedHashMap<>(CoefficientColumns.of(findings));
        double[] figures = {
            (double) summary.n(),
            (double) summary.droppedRows(),
            (double) summary.dfResidual(),
            summary.deviance(),
            summary.nullDeviance(),
            summary.aic(),
            summary.dispersion(),
            summary.iterations()
        };
        int rows = Math.max(1, terms.length);
        for (int k = 0; k < figures.length; k++) {
            numbers.put(FIT_COLUMNS.get(k), repeated(figures[k], rows));
        }
        String message = String.join(
                " ",
                Stream.concat(summary.diagnosis().stream(), summary.notes().stream())
                        .toList());
        return rows(group, status, Arrays.copyOf(terms, rows), numbers, message)
                .add(
                        OBJECT,
                        onFirstRow(
                                json ? object(group, keys, out -> new FindingsJson(out).writeFields(findings)) : null,
                                rows))
                .add(
                        ENTRY,
                        onFirstRow(
                                save.isEmpty()
                                        ? null
                                        : ModelSet.entry(
                                                group,
                                                status,
                                                summary.status() == Status.CONVERGED
                                                        ? Optional.of(fit.model())
                                                        : Optional.empty()),
                                rows))
                .build();
    }

    private Table failed(Group group, List<String> keys, String cause) {
        Fields fields = out -> {
            out.writeStringField("status", FAILED);
            out.writeStringField("diagnosis", cause);
        };
        return rows(group, FAILED, new String[1], Map.of(), cause)
                .add(OBJECT, onFirstRow(json ? object(group, keys, fields) : null, 1))
                .add(ENTRY, onFirstRow(save.isEmpty() ? null : ModelSet.entry(group, FAILED, Optional.empty()), 1))
                .build();
    }

    private Table.Builder rows(
            Group group, String status, @Nullable String[] terms, Map<String, double[]> numbers, String message) {
        Table.Builder rows =
                group.result().add(STATUS, repeated(status, terms.length)).text(OWN + "term", terms);
        for (String name : Stream.concat(inference.coefficientColumns().stream(), FIT_COLUMNS.stream())
                .toList()) {
            double[] values = numbers.get(name);
            rows.numbers(OWN + name, values != null && values.length > 0 ? values : repeated(Double.NaN, terms.length));
        }
        var converged = new double[terms.length];
        converged[0] = status.equals(Status.CONVERGED.toString()) ? 1 : 0;
        return rows.numbers(CONVERGED, converged)
                .add(MESSAGE, repeated(message.isEmpty() ? null : message, terms.length));
    }

    private static double[] repeated(double value, int rows) {
        var values = new double[rows];
        Arrays.fill(values, value);
        return values;
    }

    private static Column repeated(@Nullable String value, int rows) {
        return TextColumn.ofCodes(new int[rows], Arrays.<@Nullable String>asList(value));
    }

    private static Column onFirstRow(@Nullable String value, int rows) {
        @Nullable String[] values = new String[rows];
        values[0] = value;
        return TextColumn.of(values);
    }

    private interface Fields {
        void writeTo(JsonGenerator out) throws IOException;
    }

    private static String object(Group group, List<String> keys, Fields fields) {
        var text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            out.writeStartObject();
            out.writeObjectFieldStart("key");
            for (int k = 0; k < keys.size(); k++) {
                out.writeStringField(keys.get(k), group.key().get(k));
            }
            out.writeEndObject();
            fields.writeTo(out);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** A key that has the name of a result, such as {@code status}, is printed as {@code by_status}. */
    private static Table tidy(Table results) {
        SequencedMap<String, Column> columns = new LinkedHashMap<>();
        for (String name : results.names().reversed()) {
            if (!name.startsWith(OWN + OWN)) {
                String shown = name.replace(OWN, "");
                while (columns.containsKey(shown)) {
                    shown = "by_" + shown;
                }
                columns.putFirst(shown, results.column(name));
            }
        }
        Table.Builder table = Table.builder(results.communicator());
        columns.forEach(table::add);
        return table.build();
    }

    /** The number of groups that converged. Collective. */
    private static long converged(Table results) {
        double mine = Arrays.stream(results.numbers(CONVERGED)).sum();
        return results.communicator().allreduce((long) mine, Op.SUM);
    }

    private static void printJson(Table results, OutputStream out) throws IOException {
        Communicator world = results.communicator();
        Output.Part part = joined(results, OBJECT, "{\"groups\":[\n", "\n]}\n");
        var relay = new ByteRelay(world);
        if (world.rank() > 0) {
            relay.send(0, part::writeTo);
            return;
        }
        part.writeTo(out);
        for (int rank = 1; rank < world.size(); rank++) {
            relay.receive(rank, out);
        }
    }

    /** This rank's part of a JSON array of a column's values. Collective. */
    private static Output.Part joined(Table results, String name, String head, String tail) {
        Communicator world = results.communicator();
        List<String> values = results.text(name).dictionary(); // each holds its key, so none repeats
        boolean first = world.exclusiveScan(values.size(), Op.SUM) == 0;
        return out -> {
            out.write((world.rank() == 0 ? head : "").getBytes(UTF_8));
            for (int k = 0; k < values.size(); k++) {
                out.write(((first && k == 0 ? "" : ",\n") + values.get(k)).getBytes(UTF_8));
            }
            out.write((world.rank() == world.size() - 1 ? tail : "").getBytes(UTF_8));
        };
    }
}
