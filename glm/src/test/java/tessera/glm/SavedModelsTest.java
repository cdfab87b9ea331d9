package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.TesseraException;
import tessera.table.Table;

/** The files in {@code saved} must open for ever, so never edit them. Release 0.1.0 wrote those of version 1, from the penguins. */
class SavedModelsTest {
    private static final Path SAVED = Runs.ROOT.resolve("glm/src/test/resources/tessera/glm/saved");

    @TempDir
    Path folder;

    private Path rows() throws IOException {
        return Files.writeString(folder.resolve("new.csv"), """
                species,sex,bill_depth_mm,body_mass_g,flipper_length_mm,year
                Adelie,male,18,3800,190,2008
                Gentoo,female,15,5000,215,2009
                """);
    }

    /** The values are those of R 4.2's predict.glm. */
    @ParameterizedTest
    @CsvSource({
        "tessera-glm-1.json, 0.532472435250, 0.451746015392, 0.0742252328839, 0.1190151376721",
        "tessera-glm-set-1.json, 3997.2696583489, 4723.7936556110, 38.4841370766, 35.7375925909"
    })
    void whatAReleaseSavedStillPredicts(String file, double first, double second, double firstError, double secondError)
            throws IOException {
        Table predicted =
                Runs.predict(2, rows(), Runs.load(Files.readString(SAVED.resolve(file))), Predictions.Scale.RESPONSE);
        assertArrayEquals(new double[] {first, second}, predicted.numbers("prediction"), 1e-10 * first);
        assertArrayEquals(new double[] {firstError, secondError}, predicted.numbers("std_error"), 1e-8 * firstError);
    }

    @ParameterizedTest
    @CsvSource({
        "tessera-glm-1.json, '\"text_columns\" *: *\\[', '$0\"island\",', text_columns",
        "tessera-glm-set-1.json, '\"text_keys\":\\[', '$0\"island\",', text_keys",
        "tessera-glm-set-1.json, converged, Converged, status"
    })
    void anEditThatContradictsTheRestIsNamed(String file, String pattern, String replacement, String field)
            throws IOException {
        String edited = Files.readString(SAVED.resolve(file)).replaceFirst(pattern, replacement);
        Runs.assertFails(1, _ -> Runs.load(edited), "damaged", '"' + field + '"');
    }

    /** Each shop has 2 and 4 customers on Mondays. The first has none on Sundays, and the second 5 and 7. */
    @Test
    void aSetWithALimitingModelStillPredicts() throws IOException {
        Path rows = Files.writeString(folder.resolve("days.csv"), "shop,day\n1,Mon\n1,Sun\n2,Sun\n");
        SavedModel set = Runs.load(Files.readString(SAVED.resolve("tessera-glm-set-2.json")));
        Table predicted = Runs.predict(2, rows, set, Predictions.Scale.RESPONSE);
        assertArrayEquals(new double[] {3, 0, 6}, predicted.numbers("prediction"), 1e-8);
        assertArrayEquals(
                new double[] {Math.sqrt(1.5), Double.NaN, Math.sqrt(3)}, predicted.numbers("std_error"), 1e-7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tessera-glm-1.json", "tessera-glm-set-1.json", "tessera-glm-set-2.json"})
    void whatWasLoadedIsSavedAsTheSameBytes(String file) throws IOException {
        String saved = Files.readString(SAVED.resolve(file));
        assertEquals(saved, Runs.text(Runs.load(saved)::write));
    }

    @Test
    void damageIsNamed() throws IOException {
        String model = Files.readString(SAVED.resolve("tessera-glm-1.json"));
        assertRefused(model.replace("\"version\" : 1", "\"version\" : 3"), "has version 3");
        assertRefused(model.substring(0, model.length() / 2), "not valid JSON");
        assertRefused(model.replace("\"Chinstrap\", ", ""), "damaged", "coefficients");
        assertRefused(model.replace("\"levels\"", "\"other\""), "damaged", "levels");
        assertRefused(model + "{}", "not valid JSON");
        assertRefused("[".repeat(100_000), "not valid JSON");
        assertRefused("", "not a saved model");
        assertRefused(model.replaceFirst("\"estimate\" : [^\\s]+", "\"estimate\" : null"), "damaged", "coefficients");
        assertRefused(model.replace("\"Chinstrap\",", "7,"), "damaged", "levels");
        assertRefused("{\"status\": \"converged\"}", "not a saved model");

        String set = Files.readString(SAVED.resolve("tessera-glm-set-1.json"));
        assertRefused(set.replaceFirst("\"version\":1", "\"version\":3"), "version 3");
        assertRefused(set.replace("[\"Adelie\"]", "[\"Gentoo\"]"), "damaged");
    }

    @Test
    void oneKindIsNotTakenForTheOther() throws IOException {
        try (InputStream model = Files.newInputStream(SAVED.resolve("tessera-glm-1.json"));
                InputStream set = Files.newInputStream(SAVED.resolve("tessera-glm-set-1.json"))) {
            Runs.assertSaysOnce(
                    assertThrows(TesseraException.class, () -> ModelSet.read(model))
                            .getMessage(),
                    "Model.read");
            Runs.assertSaysOnce(
                    assertThrows(TesseraException.class, () -> Model.read(set)).getMessage(), "ModelSet.read");
        }
    }

    private static void assertRefused(String json, String... phrases) {
        Runs.assertFails(1, _ -> Runs.load(json), phrases);
    }
}
