package tessera.io.parquet;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.DeclaredColumn.Levels;
import tessera.io.binary.StoredColumn;
import tessera.io.binary.TickUnit;
import tessera.io.ipc.EmbeddedSchema;

/** What a Parquet file's key-value metadata says of the types that Parquet itself lacks: factors, durations, zones, codes. */
final class TypeHints {
    private final Map<String, String> metadata;
    private final Optional<EmbeddedSchema> arrow;
    private final Map<String, Levels> factors;

    TypeHints(Map<String, String> metadata) throws IOException {
        this.metadata = metadata;
        arrow = EmbeddedSchema.in(metadata);
        factors = arrow.isPresent() ? arrow.get().factors() : pandasCategories(metadata.getOrDefault("pandas", ""));
    }

    /** fastparquet leaves pandas' description of the columns, but no Arrow schema. */
    private static Map<String, Levels> pandasCategories(String json) throws IOException {
        var categories = new HashMap<String, Levels>();
        if (json.contains("categorical")) {
            JsonNode frame = JsonMapper.builder()
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .build()
                    .readTree(json);
            for (JsonNode column : frame.path("columns")) {
                if (column.path("pandas_type").asText().equals("categorical")) {
                    categories.put(
                            DeclaredColumn.tableName(column.path("field_name")
                                    .asText(column.path("name").asText())),
                            Levels.of(column.path("metadata").path("ordered").asBoolean()));
                }
            }
        }
        return categories;
    }

    Levels levels(String name) {
        return factors.getOrDefault(DeclaredColumn.tableName(name), Levels.NONE);
    }

    Optional<TickUnit> duration(String name) {
        return arrow.map(schema -> schema.durations().get(DeclaredColumn.tableName(name)));
    }

    String zone(String name) {
        return arrow.map(schema -> schema.zones().get(DeclaredColumn.tableName(name)))
                .orElse("");
    }

    boolean holdsCodes(String name) {
        return metadata.containsKey(StoredColumn.CODES_KEY + ":" + name);
    }

    /**
     * Whether a factor's dictionary pages list its levels. Arrow's writer keeps the dictionary only of text: of numbers it
     * makes a new one, in which their order is that of the rows.
     */
    boolean listsLevels(Kind kind) {
        return kind == Kind.TEXT || arrow.isEmpty();
    }
}
