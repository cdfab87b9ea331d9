package tessera.glm;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A value in a model's file. Asking for it as what it is not throws.
 *
 * @param key the one at the top of the file under which it stands, which an error names
 */
record StoredValue(JsonNode json, String key) {
    static StoredValue root(JsonNode json) {
        return new StoredValue(json, "");
    }

    StoredValue get(String member) {
        return new StoredValue(json.path(member), key.isEmpty() ? member : key);
    }

    Optional<StoredValue> optional(String member) {
        return json.hasNonNull(member) ? Optional.of(get(member)) : Optional.empty();
    }

    String text() {
        ModelJson.require(json.isTextual(), key);
        return json.textValue();
    }

    boolean flag() {
        ModelJson.require(json.isBoolean(), key);
        return json.booleanValue();
    }

    double number() {
        ModelJson.require(json.isNumber(), key);
        return json.doubleValue();
    }

    int index() {
        ModelJson.require(json.isNumber() && json.doubleValue() == json.intValue(), key);
        return json.intValue();
    }

    double[] numbers() {
        ModelJson.require(json.isArray(), key);
        var numbers = new double[json.size()];
        for (int k = 0; k < numbers.length; k++) {
            numbers[k] = new StoredValue(json.get(k), key).number();
        }
        return numbers;
    }

    List<String> texts() {
        return list(StoredValue::text);
    }

    <T> List<T> list(Function<StoredValue, T> item) {
        ModelJson.require(json.isArray(), key);
        return json.valueStream()
                .map(value -> item.apply(new StoredValue(value, key)))
                .toList();
    }

    /** In the order of the file. */
    <T> Map<String, T> map(Function<StoredValue, T> member) {
        ModelJson.require(json.isObject(), key);
        var map = new LinkedHashMap<String, T>();
        json.forEachEntry((name, value) -> map.put(name, member.apply(new StoredValue(value, key))));
        return map;
    }
}
