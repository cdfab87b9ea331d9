package tessera.launch.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.glm.SavedModel;
import tessera.io.Tables;
import tessera.table.text.ColumnNames;

/** A saved model and the new rows for it: a picocli mixin. */
final class ModelAndData {
    /** Tessera names the format within so many bytes. */
    private static final int HEAD_BYTES = 64;

    @Parameters(index = "0", paramLabel = "MODEL.json", description = "A model saved by tessera glm --save.")
    private Path modelFile = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "DATA",
            description = "A file, a folder, a quoted glob, or - for standard input.")
    private Path data = Path.of("");

    Path data() {
        return data;
    }

    List<Path> files() {
        return List.of(modelFile, data);
    }

    /** Throws unless the data's names include the needed ones. */
    void requireColumns(List<String> names, List<String> needed) {
        try {
            for (String column : needed) {
                var _ = ColumnNames.indexOf(names, column);
            }
        } catch (TesseraException e) {
            String source = data.toString().equals(Tables.STANDARD_STREAM) ? "Standard input" : data.toString();
            throw new TesseraException(source + " lacks a column that the model needs. " + e.getMessage(), e);
        }
    }

    /** Rank 0 reads the file, which may be a pipe, and all ranks parse it at once. */
    SavedModel readModel(Communicator world) {
        byte[] bytes = world.broadcastBytes(world.agree(() -> world.rank() == 0 ? modelBytes() : new byte[0]), 0);
        return world.agree(() -> parse(new ByteArrayInputStream(bytes)));
    }

    private SavedModel parse(InputStream in) {
        try {
            return SavedModel.read(in);
        } catch (TesseraException e) {
            throw e.withPrefix("Cannot use " + modelFile + " as the model. ");
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private byte[] modelBytes() {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(modelFile))) {
            in.mark(Integer.MAX_VALUE);
            if (!new String(in.readNBytes(HEAD_BYTES), ISO_8859_1).contains("\"tessera-glm")) {
                // This is probably a data file, which parsing refuses at its first line however large it is.
                in.reset();
                var _ = parse(in);
            }
            in.reset();
            return in.readAllBytes();
        } catch (NoSuchFileException e) {
            throw new TesseraException("There is no model file " + modelFile + ".", e);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private TesseraException unreadable(IOException e) {
        return new TesseraException("Cannot read the model file " + modelFile + ": " + e.getMessage() + ".", e);
    }
}
