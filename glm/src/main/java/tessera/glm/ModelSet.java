package tessera.glm;

import static tessera.glm.Predictions.PREDICTION;
import static tessera.glm.Predictions.STD_ERROR;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.glm.EmptyRows.Cause;
import tessera.glm.Predictions.Scale;
import tessera.glm.Predictions.Unseen;
import tessera.table.Column;
import tessera.table.Group;
import tessera.table.GroupResults;
import tessera.table.Groups;
import tessera.table.IntegerColumn;
import tessera.table.Table;

/** A {@link Model} for each group of a table. Immutable, and tied to no communicator. */
public final class ModelSet implements SavedModel {
    /** The place of each row in the input. No formula can mention this name. */
    private static final String POSITION = "\0position";

    /** Holds a group's {@link PredictionCounts} in the first row of its results, and so brings them back from any rank. */
    private static final String COUNTS = "\0counts";

    /** How many arrays of a double for each row the order of the results takes, beside copies of them and of the rows. */
    private static final int GROUPING_ARRAYS = 16;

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
        List<List<String>> lines = new ArrayList<>();
        int version = 1;
        for (Map.Entry<List<@Nullable String>, Entry> group : entries.entrySet()) {
            Optional<String> model = group.getValue().model().map(ModelJson::of).map(ModelJson::toLine);
            version = Math.max(version, ModelSetJson.versionFor(model.stream()));
            lines.add(ModelSetJson.entry(group.getKey(), group.getValue().status(), model));
        }
        JsonArrayPart.whole(ModelSetJson.head(version, keys, textKeys), lines).writeTo(out);
    }

    /** The names of the key columns. */
    public List<String> keys() {
        return keys;
    }

    /** The model of the group whose key has these values as text, with null for a missing one. */
    public Optional<Model> model(@Nullable String... key) {
        return Optional.ofNullable(entries.get(Arrays.asList(key))).flatMap(Entry::model);
    }

    List<Model> models() {
        return entries.values().stream()
                .flatMap(entry -> entry.model().stream())
                .toList();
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

    @Override
    public void requireCovariance() {
        for (Map.Entry<List<@Nullable String>, Entry> group : entries.entrySet()) {
            group.getValue()
                    .model()
                    .ifPresent(model -> model.requireCovariance("The model of the group " + group.getKey()));
        }
    }

    /** Predicts the mean of the response, without standard errors. Collective. */
    public GroupPredictions predict(Table table) {
        return predict(table, Scale.RESPONSE, false);
    }

    /**
     * Predicts each row with its group's model, and prints nothing. A row is left empty and counted if its group has no
     * model, or if it has a level that its group's fit has not seen. Collective.
     */
    public GroupPredictions predict(Table table, Scale scale, boolean standardErrors) {
        return predict(table, scale, standardErrors, Unseen.EMPTY);
    }

    /** The same with a choice: such a row can be a {@link TesseraException} that names it. Collective. */
    public GroupPredictions predict(Table table, Scale scale, boolean standardErrors, Unseen unseen) {
        if (standardErrors) {
            requireCovariance();
        }
        Table used =
                table.select(columns().stream().map(table::resolve).distinct().toArray(String[]::new));
        List<String> levels = withThoseOfModels(List.of(), Model::levels);
        List<String> wanted = resultNames(scale, standardErrors, !levels.isEmpty());
        Table rows = used.leavingRoomFor(2 * used.names().size() + GROUPING_ARRAYS + 4 * wanted.size());
        Groups.Function model = group -> predict(group, scale, standardErrors, wanted, levels);
        GroupPredictions predictions = rows.ranges().isWhole()
                ? predict(rows, model, wanted, UnaryOperator.identity())
                : PiecewisePredictions.of(
                        rows,
                        keys,
                        wanted,
                        (piece, failed) -> predict(
                                piece,
                                group -> failed.contains(group.toString())
                                        ? empty(group, wanted, Cause.FAILED_GROUP, "")
                                        : model.apply(group),
                                wanted,
                                groups -> groups.withProgress((_, _) -> {})));
        if (unseen == Unseen.ERROR) {
            refuseUnseen(predictions.counts());
        }
        if (levels.isEmpty()) {
            return predictions;
        }
        Table numbers = predictions.table();
        return new GroupPredictions(
                numbers.with(PREDICTION, PredictedLevels.asText(numbers.numberPieces(PREDICTION), levels)),
                predictions.counts(),
                predictions.groups(),
                predictions.failures());
    }

    /** Groups may differ in the levels of their response, and each level of any has its columns. */
    private List<String> resultNames(Scale scale, boolean standardErrors, boolean hasLevels) {
        if (!hasLevels) {
            return standardErrors ? List.of(PREDICTION, STD_ERROR) : List.of(PREDICTION);
        }
        List<String> values =
                withThoseOfModels(List.of(PREDICTION), model -> PredictedLevels.names(model, scale, false));
        return standardErrors ? withThoseOfModels(values, model -> PredictedLevels.names(model, scale, true)) : values;
    }

    /** For a table in memory. Collective. */
    private GroupPredictions predict(
            Table table, Groups.Function model, List<String> wanted, UnaryOperator<Groups> settings) {
        long first = table.firstRow();
        Column positions = IntegerColumn.of(IntStream.range(0, table.localRowCount())
                .mapToLong(row -> first + row)
                .toArray());
        GroupResults results = settings.apply(table.with(POSITION, positions).partitionBy(keys.toArray(String[]::new)))
                .withoutFailureReport()
                .apply(model, (group, _) -> empty(group, wanted, Cause.FAILED_GROUP, ""));
        Table.Builder ordered = Table.builder(table.communicator());
        if (table.rowCount() == 0) {
            wanted.forEach(ordered::numbers);
            return new GroupPredictions(ordered.build(), PredictionCounts.NONE, results.groups(), results.failures());
        }
        PredictionCounts counts = counts(results.table());
        var order = new InputOrder(((IntegerColumn) results.table().column(POSITION)).values(), table);
        wanted.forEach(
                name -> ordered.numbers(name, order.restore(results.table().numbers(name))));
        return new GroupPredictions(ordered.build(), counts, results.groups(), results.failures());
    }

    private static PredictionCounts counts(Table results) {
        return IntStream.range(0, results.localRowCount())
                .mapToObj(results.column(COUNTS)::text)
                .filter(Objects::nonNull)
                .map(PredictionCounts::decode)
                .reduce(PredictionCounts.NONE, PredictionCounts::plus)
                .summedOver(results.communicator());
    }

    private static void refuseUnseen(PredictionCounts counts) {
        for (EmptyRows rows : counts.empty()) {
            if (rows.cause() == Cause.NO_MODEL || rows.cause() == Cause.UNSEEN_LEVEL) {
                throw new TesseraException("There is " + rows.reason() + ": " + rows.example() + ".");
            }
        }
    }

    private Table predict(Group group, Scale scale, boolean standardErrors, List<String> wanted, List<String> levels) {
        Entry entry = entries.get(group.key());
        if (entry == null) {
            return group.key().contains(null)
                    ? empty(group, wanted, Cause.MISSING_PREDICTOR, "")
                    : empty(group, wanted, Cause.NO_MODEL, ", which the fit has not seen");
        }
        if (entry.model().isEmpty()) {
            return empty(group, wanted, Cause.NO_MODEL, ", whose fit has the status " + entry.status());
        }
        Model model = entry.model().get();
        Predictions predictions = model.predict(group.rows(), scale);
        var columns = new HashMap<String, double[]>();
        predictions.numbers(standardErrors).forEach((name, column) -> columns.put(name, predictions.whole(column)));
        if (!levels.isEmpty()) {
            int[] places = model.levels().stream().mapToInt(levels::indexOf).toArray();
            columns.put(
                    PREDICTION,
                    Arrays.stream(predictions.values())
                            .map(k -> Double.isNaN(k) ? k : places[(int) k])
                            .toArray());
        }
        return rows(group, wanted, columns, predictions.counts());
    }

    private static Table empty(Group group, List<String> wanted, Cause cause, String remark) {
        return rows(group, wanted, Map.of(), allEmpty(group, cause, remark));
    }

    static PredictionCounts allEmpty(Group group, Cause cause, String remark) {
        var all = new EmptyRows(
                cause,
                "",
                group.rows().localRowCount(),
                group + " in " + group.rows().place(0) + remark);
        return new PredictionCounts(List.of(all), 0, 0);
    }

    /** The wanted columns that are not given are empty. */
    private static Table rows(
            Group group, List<String> wanted, Map<String, double[]> columns, PredictionCounts counts) {
        var missing = new double[group.rows().localRowCount()];
        Arrays.fill(missing, Double.NaN);
        @Nullable String[] encoded = new String[missing.length];
        encoded[0] = counts.isNone() ? null : counts.encode();
        Table.Builder result = group.result().add(POSITION, group.rows().column(POSITION));
        wanted.forEach(name -> result.numbers(name, columns.getOrDefault(name, missing)));
        return result.text(COUNTS, encoded).build();
    }
}
