package tessera.report;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.dmat.Pca;
import tessera.glm.Glm;
import tessera.glm.GlmFit;
import tessera.glm.GroupFits;
import tessera.glm.Inference;
import tessera.glm.InferenceOptions;
import tessera.glm.Model;
import tessera.glm.ModelSet;
import tessera.glm.family.Family;
import tessera.io.NumericColumns;
import tessera.io.OutputFile;
import tessera.io.Tables;
import tessera.table.Table;

/** Runs the manual's Java examples of models and principal components, and holds the manual to these copies. */
class ManualExamplesTest {
    private static final Path ROOT = Path.of(System.getProperty("tessera.root"));

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "glm.md, A worked example",
        "glm.md, More output",
        "glm.md, Prediction",
        "groups.md, A model for each group",
        "spectral.md, Principal components"
    })
    void theManualShowsThisCode(String page, String heading) throws IOException {
        String section = Files.readString(ROOT.resolve("docs").resolve(page))
                .split("\n## " + heading + "\n", -1)[1]
                .split("\n## ", -1)[0];
        String example = section.split("```java\n", -1)[1].split("```", -1)[0].replace(
                "Path.of(\"examples", "ROOT.resolve(\"examples");
        String source = Files.readString(ROOT.resolve("report/src/test/java/tessera/report/ManualExamplesTest.java"));
        assertTrue(source.replaceAll("\\s", "").contains(example.replaceAll("\\s", "")), example);
    }

    @Test
    void theExamplesRun() throws IOException {
        Spmd.local(3, world -> assertDoesNotThrow(() -> examples(world)));
        assertTrue(read("coefficients.csv").matches("(?s).*\nbill_depth_mm,1\\.69384\\d+,0\\.29258.*"));
        assertTrue(read("fit.json").contains("\"anova\""));
        assertTrue(read("fit.html").contains("odds ratio"));
        assertTrue(read("predicted.csv").startsWith("prediction,std_error\n0."));
        assertEquals(1 + 3 * 2, read("slopes.csv").lines().count());
        assertTrue(read("species.json").startsWith("{\"format\":\"tessera-glm-set\",\"version\":1,"));
        assertTrue(read("scores.csv").startsWith("species,PC1,PC2\nAdelie,-1.84074782440"));
        assertTrue(read("scree.svg").contains("68.84%"));
    }

    private Table examples(Communicator world) throws IOException {
        Table penguins = Tables.read(world, ROOT.resolve("examples/data/penguins.csv"));
        GlmFit fit = Glm.of("sex ~ species + bill_depth_mm + body_mass_g", Family.binomial())
                .fit(penguins);
        world.println(fit.summary());
        double[] mine = fit.model().predict(penguins).values(); // this rank's rows
        assertEquals(penguins.localRowCount(), mine.length);

        Inference inference =
                fit.inference(InferenceOptions.DEFAULTS.withRatios().withAnova());
        world.println(inference);
        Tables.write(inference.coefficients(world), folder.resolve("coefficients.csv"));
        OutputFile.writeOnRoot(world, folder.resolve("fit.json"), inference::writeJson);
        FitReport.write(fit, inference, folder.resolve("fit.html"));

        OutputFile.writeOnRoot(world, folder.resolve("sex.json"), fit.model()::write);
        try (InputStream in = Files.newInputStream(folder.resolve("sex.json"))) {
            Tables.write(Model.read(in).predict(penguins).table(true), folder.resolve("predicted.csv"));
        }

        GroupFits fits =
                Glm.of("body_mass_g ~ flipper_length_mm", Family.gaussian()).fit(penguins.partitionBy("species"));
        Tables.write(fits.table(), folder.resolve("slopes.csv"));

        ModelSet models = fits.models();
        OutputFile.writeOnRoot(world, folder.resolve("species.json"), models::write);
        Table predicted = models.predict(penguins).table();
        assertArrayEquals(penguins.rowCounts(), predicted.rowCounts());

        NumericColumns sizes = NumericColumns.except(penguins, List.of("year"));
        Pca pca = sizes.pca(true, 2);
        Tables.write(sizes.toTable(pca.scores(), List.of("species")), folder.resolve("scores.csv"));

        PcaReport report = PcaReport.of(pca);
        world.println(report.text());
        report.writeScreePlot(folder.resolve("scree.svg"));
        return penguins;
    }

    private String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }
}
