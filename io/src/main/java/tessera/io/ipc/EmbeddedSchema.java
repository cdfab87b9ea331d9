package tessera.io.ipc;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tessera.io.binary.DeclaredColumn;
import tessera.io.binary.DeclaredColumn.Kind;
import tessera.io.binary.DeclaredColumn.Levels;
import tessera.io.binary.StoredColumn;
import tessera.io.binary.TickUnit;

/**
 * The Arrow schema that pandas, Polars, R and Tessera leave in a Parquet file, for the types that Parquet itself lacks.
 *
 * @param factors by the columns' names in a table
 * @param durations their units, by the same names
 * @param zones the time zones of date-times, by the same names
 */
public record EmbeddedSchema(Map<String, Levels> factors, Map<String, TickUnit> durations, Map<String, String> zones) {
    /** Where a Parquet file's key-value metadata holds it. */
    public static final String KEY = "ARROW:schema";

    public static Optional<EmbeddedSchema> in(Map<String, String> metadata) throws IOException {
        String encoded = metadata.get(KEY);
        if (encoded == null) {
            return Optional.empty();
        }
        var in = new ByteArrayInputStream(Base64.getDecoder().decode(encoded));
        var schema = new EmbeddedSchema(new HashMap<>(), new HashMap<>(), new HashMap<>());
        for (ArrowColumn column : SchemaFlattener.of(new MessageReader(in).schema())) {
            DeclaredColumn field = column.field();
            schema.factors.put(field.name(), field.levels());
            schema.zones.put(field.name(), field.zone());
            if (field.kind() == Kind.DURATION && column.values() instanceof ValueLayout.Times times) {
                schema.durations.put(field.name(), times.unit());
            }
        }
        return Optional.of(schema);
    }

    /** The value for {@link #KEY}. */
    public static String encode(List<StoredColumn> columns) throws IOException {
        var out = new ByteArrayOutputStream();
        new IpcWriter(out, columns).writeSchema();
        return Base64.getEncoder().encodeToString(out.toByteArray());
    }
}
