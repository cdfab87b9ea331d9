package tessera.glm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.table.Column;
import tessera.table.Group;
import tessera.table.GroupResults;
import tessera.table.IntegerColumn;
import tessera.table.Table;

/**
 * A {@link Model} for each group of a table, as {@code tessera glm --by --save} stores them. Immutable. The file is one
 * JSON object: a head that names the key columns, and an entry for each group with its key and its model, or the status
 * that left it without one.
 */
public final class ModelSet {
    /** The columns of {@link #predict}'s table. */
    public static final String PREDICTION = "prediction";

    public static final String STD_ERROR = "std_error";

    /** What ends the file, after the last entry. */
    public static final String TAIL = "\n]}\n";

    private static final String FORMAT = "tessera-glm-set";
    private static final int VERSION = 1;

    /** The place of each row in the input. No formula can mention this name. */
    private static final String POSITION = "\0position";

    private final List<String> keys;
    private final Set<String> columns = new LinkedHashSet<>();
    private final Set<String> textColumns = new LinkedHashSet<>();
    private final Map<List<@Nullable String>, Model> models = new HashMap<>();
    private final Map<List<@Nullable String>, String> statuses = new HashMap<>();

    private ModelSet(JsonNode json) {
        if (json.path("version").asInt() != VERSION) {
            throw new TesseraException("The saved set of models has version " + json.path("version")
                    + ", and this Tessera reads version " + VERSION + ".");
        }
        keys = names(json, "by");
        require(!keys.isEmpty(), "by");
        columns.addAll(keys);
        textColumns.addAll(names(json, "text_keys"));
        require(keys.containsAll(textColumns), "text_keys");
        require(json.path("groups").isArray(), "groups");
        json.path("groups").forEach(this::add);
    }

    private void add(JsonNode entry) {
        List<@Nullable String> key = new ArrayList<>();
        for (JsonNode value : entry.path("key")) {
            require(value.isTextual() || value.isNull(), "key");
            key.add(value.textValue());
        }
        require(
                key.size() == keys.size()
                        && statuses.put(key, entry.path("status").asText()) == null,
                "key");
        boolean converged = entry.path("status").asText().equals(Status.CONVERGED.toString());
        require(converged == entry.path("model").isObject(), converged ? "model" : "status");
        if (converged) {
            Model model = Model.fromJson(entry.path("model"));
            models.put(key, model);
            columns.addAll(model.columns());
            textColumns.addAll(model.textColumns());
        }
    }

    private static List<String> names(JsonNode json, String field) {
        require(json.path(field).isArray(), field);
        var names = new ArrayList<String>();
        for (JsonNode name : json.path(field)) {
            require(name.isTextual(), field);
            names.add(name.asText());
        }
        return names;
    }

    private static void require(boolean sound, String field) {
        if (!sound) {
            throw new TesseraException(
                    "The saved set of models is damaged: its \"" + field + "\" is missing or does not fit the rest.");
        }
    }

    /** Reads the JSON of a set or of one model, which {@link #fromJson} tells apart. */
    public static JsonNode parse(InputStream in) throws IOException {
        return SavedModel.parse(in);
    }

    /** Empty if the JSON does not claim to be a set. A damaged set is a {@link TesseraException}. */
    public static Optional<ModelSet> fromJson(JsonNode json) {
        return json.path("format").asText().equals(FORMAT) ? Optional.of(new ModelSet(json)) : Optional.empty();
    }

    /**
     * What starts the file. The ranks can then write their {@link #entry entries} in turn, with commas between them.
     *
     * @param textKeys those of the keys that held text
     */
    public static String head(List<String> keys, List<String> textKeys) {
        ObjectNode head =
                JsonNodeFactory.instance.objectNode().put("format", FORMAT).put("version", VERSION);
        keys.forEach(head.putArray("by")::add);
        textKeys.forEach(head.putArray("text_keys")::add);
        String object = head.toString();
        return object.substring(0, object.length() - 1) + ",\"groups\":[\n";
    }

    /** One group's part of the file. It has a model exactly if its status is {@code converged}. */
    public static String entry(Group group, String status, Optional<Model> model) {
        ObjectNode entry = JsonNodeFactory.instance.objectNode();
        ArrayNode key = entry.putArray("key");
        for (String value : group.key()) {
            key.add(value);
        }
        entry.put("status", status);
        model.ifPresent(present -> entry.set("model", present.toJson()));
        return entry.toString();
    }

    /** The columns that prediction reads, keys first. */
    public List<String> columns() {
        return List.copyOf(columns);
    }

    /** Those of the {@link #columns} that should be read as text. */
    public List<String> textColumns() {
        return List.copyOf(textColumns);
    }

    /**
     * Predicts each row with its group's model. Collective. The result has the input's rows in their order and on their
     * ranks. A group that cannot be predicted is a failure, and its predictions are missing.
     */
    public GroupResults predict(Table table, Predictions.Scale scale, boolean standardErrors) {
        long first = table.firstRow();
        Column positions = IntegerColumn.of(IntStream.range(0, table.localRowCount())
                .mapToLong(row -> first + row)
                .toArray());
        GroupResults results = table.select(
                        columns.stream().map(table::resolve).distinct().toArray(String[]::new))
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
        Model model = models.get(key);
        if (model == null) {
            String status = statuses.get(key);
            if (status == null && key.contains(null)) {
                return unpredicted(group); // like any other missing predictor
            }
            throw new TesseraException(
                    status == null
                            ? "The set has no model for this group."
                            : "It has no model: its fit's status was " + status + ".");
        }
        Predictions predictions = model.predict(group.rows(), scale);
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
