package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.launch.Cli;

/** The files in {@code saved} were written by release 0.1.0, from the penguins. They must open for ever, so never edit them. */
class SavedModelsTest {
    private static final Path SAVED = Cli.ROOT.resolve("launch/src/test/resources/tessera/launch/command/saved");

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
        String csv = Fits.run("predict", SAVED.resolve(file), rows(), "--se").succeeded();
        assertArrayEquals(new double[] {first, second}, Fits.column(csv, "prediction"), 1e-10 * first);
        assertArrayEquals(new double[] {firstError, secondError}, Fits.column(csv, "std_error"), 1e-8 * firstError);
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
        Fits.run("predict", Files.writeString(folder.resolve(file), edited), rows())
                .failed(1, "damaged", '"' + field + '"');
    }
}
