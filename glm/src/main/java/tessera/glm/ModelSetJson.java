package tessera.glm;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.glm.text.JsonOutput;

/**
 * The stored form of a {@link ModelSet}. It is one JSON object: a head that names the key columns, and an entry for
 * each group with its key, its status and, if it has one, its model. The set has the highest version of
 * its models: in version 1, only a group that converged has one.
 */
final class ModelSetJson {
    private static final String FORMAT = "tessera-glm-set";

    private ModelSetJson() {}

    /** @param models as {@link ModelJson#toLine} gives them */
    static int versionFor(Stream<String> models) {
        return models.mapToInt(ModelJson::versionOf).max().orElse(1);
    }

    /** All that comes before the first entry. */
    static String head(int version, List<String> keys, List<String> textKeys) {
        String object = JsonOutput.line(json -> {
            json.writeStringField("format", FORMAT);
            json.writeNumberField("version", version);
            JsonOutput.writeStrings(json, "by", keys);
            JsonOutput.writeStrings(json, "text_keys", textKeys);
        });
        return object.substring(0, object.length() - 1) + ",\"groups\":[\n";
    }

    /**
     * The pieces of a group's entry.
     *
     * @param model as {@link ModelJson#toLine} gives it
     */
    static List<String> entry(List<@Nullable String> key, String status, Optional<String> model) {
        String object = JsonOutput.line(json -> {
            JsonOutput.writeStrings(json, "key", key);
            json.writeStringField("status", status);
        });
        return model.map(line -> List.of(object.substring(0, object.length() - 1), ",\"model\":", line, "}"))
                .orElse(List.of(object));
    }

    static boolean isSet(JsonNode json) {
        return json.path("format").asText().equals(FORMAT);
    }

    static ModelSet toSet(JsonNode json) {
        ModelJson.requireKnownVersion(json, "set of models");
        List<String> keys = names(json, "by");
        require(!keys.isEmpty(), "by");
        List<String> textKeys = names(json, "text_keys");
        require(keys.containsAll(textKeys), "text_keys");
        require(json.path("groups").isArray(), "groups");
        return toSet(keys, textKeys, json.path("groups").valueStream());
    }

    static ModelSet toSet(List<String> keys, List<String> textKeys, Stream<JsonNode> groups) {
        SequencedMap<List<@Nullable String>, ModelSet.Entry> entries = new LinkedHashMap<>();
        groups.forEachOrdered(group -> {
            List<@Nullable String> key = new ArrayList<>();
            for (JsonNode value : group.path("key")) {
                require(value.isTextual() || value.isNull(), "key");
                key.add(value.textValue());
            }
            require(key.size() == keys.size() && !entries.containsKey(key), "key");
            String status = group.path("status").asText();
            boolean converged = status.equals(Status.CONVERGED.toString());
            Optional<Model> model =
                    Optional.of(group.path("model")).filter(JsonNode::isObject).map(Model::fromJson);
            require(model.isPresent() || !converged, "model");
            require(model.isEmpty() || converged || status.equals(Status.SEPARATED.toString()), "status");
            entries.put(key, new ModelSet.Entry(status, model));
        });
        return new ModelSet(keys, textKeys, entries);
    }

    private static List<String> names(JsonNode json, String field) {
        require(json.path(field).isArray(), field);
        var names = new ArrayList<String>();
        for (JsonNode name : json.path(field)) {
            require(name.isTextual(), field);
            names.add(name.asText());
        }
        return List.copyOf(names);
    }

    private static void require(boolean sound, String field) {
        if (!sound) {
            throw new TesseraException(
                    "The saved set of models is damaged: its \"" + field + "\" is missing or does not fit the rest.");
        }
    }
}
