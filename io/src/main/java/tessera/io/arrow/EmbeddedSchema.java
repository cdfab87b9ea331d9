package tessera.io.arrow;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import tessera.io.binary.Limits;
import tessera.io.binary.TickUnit;

/** The Arrow schema that pandas, Polars and R leave in a Parquet file, for the types that Parquet itself lacks. */
public final class EmbeddedSchema {
    private EmbeddedSchema() {}

    /** The columns that are durations, by name, with their units. */
    public static Map<String, TickUnit> durations(Map<String, String> metadata) throws IOException {
        var units = new HashMap<String, TickUnit>();
        String encoded = metadata.get("ARROW:schema");
        if (encoded != null) {
            var in = new ByteArrayInputStream(Base64.getDecoder().decode(encoded));
            Schema schema = new MessageReader(new ArrowStreamReader.Source(in)).schema();
            for (int j = 0; j < Limits.check(schema.fieldsLength(), Limits.MAX_COLUMNS, "columns"); j++) {
                Field field = schema.fields(j);
                if (field.typeType() == Type.Duration) {
                    units.put(field.name(), SchemaFlattener.ticks(((Duration) field.type(new Duration())).unit()));
                }
            }
        }
        return units;
    }
}
