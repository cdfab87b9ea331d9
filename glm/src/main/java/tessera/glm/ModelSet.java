package tessera.glm;

import static tessera.glm.Predictions.PREDICTION;
import static tessera.glm.Predictions.STD_ERROR;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.table.Column;
import tessera.table.Group;
import tessera.table.GroupResults;
import tessera.table.IntegerColumn;
import tessera.table.Table;

/** A {@link Model} for each group of a table. Immutable, and tied to no communicator. */
public final class ModelSet implements SavedModel {
    /** The place of each row in the input. No formula can mention this name. */
    private static final String POSITION = "\0position";

    /** A group's model, or the status that left it without one. */
    record Entry(String status, Optional<Model> model) {}

    private final List<String> keys;
    private final List<String> textKeys;
    private final SequencedMap<List<@Nullable String>, Entry> entries;

    ModelSet(List<String> keys, List<String> textKeys, SequencedMap<List<@Nullable String>, Entry> entries) {
        this.keys = keys;
        this.textKeys = textKeys;
        this.entries = entries;
    }

    /** Reads what {@link #write} wrote. Anything else is a {@link TesseraException}. */
    public static ModelSet read(InputStream in) throws IOException {
        if (SavedModel.read(in) instanceof ModelSet set) {
            return set;
        }
        throw new TesseraException("This is a single saved model, not a set. Read it with Model.read.");
    }

    @Override
    public void write(OutputStream out) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Map.Entry<List<@Nullable String>, Entry> group : entries.entrySet()) {
            Optional<String> model = group.getValue().model().map(ModelJson::of).map(ModelJson::toLine);
            lines.add(ModelSetJson.entry(group.getKey(), group.getValue().status(), model));
        }
        JsonArrayPart.whole(ModelSetJson.head(keys, textKeys), lines).writeTo(out);
    }

    /** The names of the key columns. */
    public List<String> keys() {
        return keys;
    }

    /** The model of the group whose key has these values as text, with null for a missing one. */
    public Optional<Model> model(@Nullable String... key) {
        return Optional.ofNullable(entries.get(Arrays.asList(key))).flatMap(Entry::model);
    }

    @Override
    public List<String> columns() {
        return withThoseOfModels(keys, Model::columns);
    }

    @Override
    public List<String> textColumns() {
        return withThoseOfModels(textKeys, Model::textColumns);
    }

    private List<String> withThoseOfModels(List<String> first, Function<Model, List<String>> columns) {
        var all = new LinkedHashSet<>(first);
        entries.values().forEach(entry -> entry.model().map(columns).ifPresent(all::addAll));
        return List.copyOf(all);
    }

    /** Predicts the mean of the response, without standard errors. Collective. */
    public GroupResults predict(Table table) {
        return predict(table, Predictions.Scale.RESPONSE, false);
    }

    /**
     * Predicts each row with its group's model. Collective. The result has the columns of {@link Predictions#table},
     * and the input's rows in their order and on their ranks. A group that cannot be predicted has missing predictions,
     * and is among the result's failures, which are not printed.
     */
    public GroupResults predict(Table table, Predictions.Scale scale, boolean standardErrors) {
        long first = table.firstRow();
        Column positions = IntegerColumn.of(IntStream.range(0, table.localRowCount())
                .mapToLong(row -> first + row)
                .toArray());
        GroupResults results = table.select(
                        columns().stream().map(table::resolve).distinct().toArray(String[]::new))
                .with(POSITION, positions)
                .partitionBy(keys.toArray(String[]::new))
                .withoutFailureReport()
                .apply(group -> predict(group, scale, standardErrors), (group, _) -> unpredicted(group));
        Table.Builder ordered = Table.builder(table.communicator());
        List<String> wanted = standardErrors ? List.of(PREDICTION, STD_ERROR) : List.of(PREDICTION);
        for (String name : wanted) {
            ordered.numbers(
                    name,
                    table.rowCount() == 0 ? new double[0] : InputOrder.restore(results.table(), POSITION, name, table));
        }
        return new GroupResults(ordered.build(), results.groups(), results.failures());
    }

    private Table predict(Group group, Predictions.Scale scale, boolean standardErrors) {
        List<@Nullable String> key = group.key();
        Entry entry = entries.get(key);
        if (entry == null) {
            if (key.contains(null)) {
                return unpredicted(group); // like any other missing predictor
            }
            throw new TesseraException("The set has no model for this group.");
        }
        Predictions predictions = entry.model()
                .orElseThrow(
                        () -> new TesseraException("It has no model: its fit's status was " + entry.status() + "."))
                .predict(group.rows(), scale);
        double[] values = predictions.values();
        return rows(group, values, standardErrors ? predictions.standardErrors() : values);
    }

    private static Table unpredicted(Group group) {
        var missing = new double[group.rows().localRowCount()];
        Arrays.fill(missing, Double.NaN);
        return rows(group, missing, missing);
    }

    private static Table rows(Group group, double[] values, double[] errors) {
        return group.result()
                .add(POSITION, group.rows().column(POSITION))
                .numbers(PREDICTION, values)
                .numbers(STD_ERROR, errors)
                .build();
    }
}
