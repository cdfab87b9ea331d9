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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The layouts of a result or a model in JSON. */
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
        writeObject(out, new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter()), members);
    }

    /** The same in the layout of a model's file. */
    public static void writeWithArraysOnOneLine(OutputStream out, Members members) throws IOException {
        writeObject(out, new DefaultPrettyPrinter(), members);
    }

    private static void writeObject(OutputStream out, DefaultPrettyPrinter layout, Members members) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .setPrettyPrinter(layout)) {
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

    /** Writes members that hold text, numbers and logical values, or lists, arrays and maps of those. */
    public static void writeMembers(JsonGenerator json, Map<?, ?> members) throws IOException {
        for (Map.Entry<?, ?> member : members.entrySet()) {
            json.writeFieldName(member.getKey().toString());
            writeValue(json, member.getValue());
        }
    }

    /** A number that is not finite is null. */
    public static void writeValue(JsonGenerator json, Object value) throws IOException {
        switch (value) {
            case Double real when !Double.isFinite(real) -> json.writeNull();
            case double[] numbers -> json.writeArray(numbers, 0, numbers.length);
            case int[] numbers -> json.writeArray(numbers, 0, numbers.length);
            case Map<?, ?> object -> write(json, inner -> writeMembers(inner, object));
            case List<?> items -> {
                json.writeStartArray();
                for (Object item : items) {
                    writeValue(json, item);
                }
                json.writeEndArray();
            }
            default -> json.writeObject(value);
        }
    }

    private static void write(JsonGenerator json, Members members) throws IOException {
        json.writeStartObject();
        members.writeTo(json);
        json.writeEndObject();
    }
}
