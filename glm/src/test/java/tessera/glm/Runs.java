package tessera.glm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.io.Output;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.table.Table;

/** Fits and predicts from files, on embedded ranks. */
final class Runs {
    static final Path ROOT = Path.of(System.getProperty("tessera.root"));

    private Runs() {}

    /** Rank 0's result. */
    static <T> T fit(int ranks, Path data, Glm glm, Function<GlmFit, T> work) {
        return Spmd.local(ranks, world -> work.apply(fit(world, data, glm))).getFirst();
    }

    static GlmFit fit(Communicator world, Path data, Glm glm) {
        return glm.fit(Tables.read(world, data, ReadOptions.DEFAULTS.withColumns(glm::columns)));
    }

    /** The fit's model, after it has been saved and loaded. */
    static Model model(int ranks, Path data, Glm glm) {
        return (Model) load(text(fit(ranks, data, glm, GlmFit::model)::write));
    }

    static SavedModel load(String json) {
        try {
            return SavedModel.read(new ByteArrayInputStream(json.getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Table newRows(Communicator world, Path data, SavedModel model) {
        return Tables.read(world, data, ReadOptions.DEFAULTS.withCategories(model.textColumns()));
    }

    /** All rows' predictions and their standard errors. */
    static Table predict(int ranks, Path data, SavedModel saved, Predictions.Scale scale) {
        return Spmd.local(
                        ranks,
                        world -> predict(newRows(world, data, saved), saved, scale)
                                .collect())
                .getFirst();
    }

    static Table predict(Table rows, SavedModel saved, Predictions.Scale scale) {
        return switch (saved) {
            case Model model -> model.predict(rows, scale).table(true);
            case ModelSet set -> set.predict(rows, scale, true).table();
        };
    }

    static String text(Output.Part content) {
        var bytes = new ByteArrayOutputStream();
        try {
            content.writeTo(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(UTF_8);
    }

    /** Asserts that every rank gets an error with each phrase exactly once. */
    static void assertFails(int ranks, Consumer<Communicator> work, String... phrases) {
        Spmd.local(
                        ranks,
                        world -> assertThrows(TesseraException.class, () -> work.accept(world))
                                .getMessage())
                .forEach(message -> assertSaysOnce(message, phrases));
    }

    static void assertSaysOnce(String message, String... phrases) {
        for (String phrase : phrases) {
            assertTrue(
                    message.contains(phrase) && message.indexOf(phrase) == message.lastIndexOf(phrase),
                    () -> "Not once: '" + phrase + "' in " + message);
        }
    }
}
