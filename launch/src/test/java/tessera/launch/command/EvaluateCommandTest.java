package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvaluateCommandTest {
    @TempDir
    Path folder;

    private Path data;
    private Path model;

    /** The chance of 007 is 1/4 in the first group, and 3/4 in the second. */
    @BeforeEach
    void writeData() throws IOException {
        data = Files.writeString(folder.resolve("fit.csv"), "g,y,w\n<a>,007,1\n<a>,x,3\nb,007,3\nb,x,1\n");
        model = folder.resolve("model.json");
    }

    @Test
    void labelsAndWeightsAreReadAsInTheFit() throws IOException {
        Fits.run("glm", data, "--formula", "y ~ g", "--family", "binomial", "--weights", "w", "--save", model)
                .succeeded();
        Path rows = Files.writeString(folder.resolve("new.csv"), "g,y,w\nb,007,2\n<c>,007,1\n");
        Path report = folder.resolve("report.html");
        JsonNode found = Fits.json(Fits.run("evaluate", model, rows, "--format", "json", "--report", report, "-n", 3)
                .succeeded());
        assertEquals(-4 * Math.log(0.75), found.get("deviance").asDouble(), 1e-8);
        assertEquals(0.25, found.get("rmse").asDouble(), 1e-8);
        assertEquals(1, found.get("dropped_rows").asInt());
        assertTrue(found.get("auc").isNull());
        String page = Files.readString(report);
        assertTrue(page.contains("&lt;c&gt;") && page.contains("<h2>Calibration</h2>"));
        assertFalse(page.contains("<c>") || page.contains("NaN"));
        Path lacking = Files.writeString(folder.resolve("lacking.csv"), "g,w\nb,1\n");
        assertTrue(Fits.run("evaluate", model, lacking).err().contains("lacks a column that the model needs"));
    }

    @Test
    void groupsPrintTheirDeletionsAndAreEvaluatedTogether() {
        String text = Fits.run(
                        "glm",
                        data,
                        "--formula",
                        "y ~ 1",
                        "--family",
                        "binomial",
                        "--weights",
                        "w",
                        "--by",
                        "g",
                        "--drop1",
                        "--margins",
                        "--save",
                        model,
                        "-n",
                        2)
                .succeeded();
        assertTrue(text.contains("Group:   g = b\nFormula: y ~ 1"), text);
        JsonNode found = Fits.json(
                Fits.run("evaluate", model, data, "--format", "json", "-n", 2).succeeded());
        assertEquals(0.75, found.get("auc").asDouble(), 1e-12);
        assertEquals("b", found.at("/groups/1/key/g").asText());
        assertEquals(0.5, found.at("/groups/1/auc").asDouble());
    }

    @Test
    void aSubsetChoosesTheRowsToEvaluateOrPredict() throws IOException {
        Fits.run("glm", data, "--formula", "y ~ g", "--family", "binomial", "--weights", "~w", "--save", model)
                .succeeded();
        Path rows = Files.writeString(
                folder.resolve("new.csv"), "g,y,w,month\nb,007,5,1\nb,007,7,\nb,007,2,11\nc,007,1,12\n");
        for (int ranks : new int[] {1, 3, 7}) {
            JsonNode found = Fits.json(
                    Fits.run("evaluate", model, rows, "--subset", "month > 9", "--format", "json", "-n", ranks)
                            .succeeded());
            assertEquals(-4 * Math.log(0.75), found.get("deviance").asDouble(), 1e-8);
            assertEquals("month > 9", found.get("subset").asText());
            assertTrue(found.at("/notes/0").asText().contains("'c' in line 5"), found::toString);
            String predicted = Fits.run("predict", model, rows, "--subset", "month > 9", "--keep", "w", "-n", ranks)
                    .succeeded();
            assertTrue(predicted.matches("w,prediction\n2,0\\.2[45]\\d*\n1,\n"), predicted);
        }
        assertTrue(Fits.run("evaluate", model, rows, "--subset", "month > 12")
                .err()
                .contains("No row is in the subset"));
        assertTrue(
                Fits.run("predict", model, rows, "--subset", "month = 1").err().contains("The expression has '='"));
    }

    @Test
    void theCaretUnderAMistakeEndsItsLine() {
        String said = Fits.run("glm", data, "--formula", "y ~ s(w)").err();
        assertTrue(
                said.contains("ns(x, df = 4)") && said.contains("  y ~ s(w)\n      ^\nSee 'tessera glm --help'."),
                said);
    }
}
