package tessera.glm;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import tessera.comm.TesseraException;

/** What a model file holds: one {@link Model}, or a {@link ModelSet} with one for each group. */
public sealed interface SavedModel permits Model, ModelSet {
    /** Reads either kind, and leaves the stream open. Anything else is a {@link TesseraException}. */
    static SavedModel read(InputStream in) throws IOException {
        JsonNode json = ModelJson.parse(in);
        return ModelSetJson.isSet(json) ? ModelSetJson.toSet(json) : Model.fromJson(json);
    }

    /** The columns that prediction reads. */
    List<String> columns();

    /** Those of the {@link #columns} that held text, and should be read as text even if a new file has only digits. */
    List<String> textColumns();

    /** Throws a {@link TesseraException} if a model was saved without the covariance that standard errors need. */
    void requireCovariance();

    /** Writes versioned JSON, and leaves the stream open. */
    void write(OutputStream out) throws IOException;
}
