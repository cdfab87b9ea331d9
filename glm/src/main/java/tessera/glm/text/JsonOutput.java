package tessera.glm.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two layouts of a result in JSON. */
public final class JsonOutput {
    private static final JsonFactory FACTORY = new JsonFactory();

    /** Writes the members of an object that is already open. */
    @FunctionalInterface
    public interface Members {
        void writeTo(JsonGenerator json) throws IOException;
    }

    private JsonOutput() {}

    /** Writes an indented object and a line end, and leaves the stream open. */
    public static void writeObject(OutputStream out, Members members) throws IOException {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("");
        try (JsonGenerator json = FACTORY.createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .setPrettyPrinter(new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter()))) {
            write(json, members);
            json.writeRaw('\n');
        }
    }

    /** An object on one line. */
    public static String line(Members members) {
        var text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            write(json, members);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Writes a member that is an array of strings and nulls. */
    public static void writeStrings(JsonGenerator json, String name, List<? extends @Nullable String> values)
            throws IOException {
        json.writeArrayFieldStart(name);
        for (String value : values) {
            json.writeString(value);
        }
        json.writeEndArray();
    }

    private static void write(JsonGenerator json, Members members) throws IOException {
        json.writeStartObject();
        members.writeTo(json);
        json.writeEndObject();
    }
}
