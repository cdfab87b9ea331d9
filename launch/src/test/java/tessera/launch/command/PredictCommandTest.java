package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tessera.launch.Outcome;

class PredictCommandTest {
    private static final double NA = Double.NaN;

    /** y = 2 x + 10, 20 or 30 by engine, and no rotary engine is at site b. */
    private static final String TRAINING = """
            y,x,engine,site
            12,1,4,a
            14,2,4,b
            18,4,4,a
            22,1,6,a
            26,3,6,b
            34,2,rotary,a
            40,5,rotary,a
            """;

    @TempDir
    Path folder;

    private Path model(String formula, Object... options) throws IOException {
        Path model = folder.resolve("model.json");
        Path data = Files.writeString(folder.resolve("training.csv"), TRAINING);
        Fits.run("glm", data, "--formula", formula, "--save", model, List.of(options))
                .succeeded();
        return model;
    }

    private Outcome predict(Path model, String csv, Object... options) throws IOException {
        return Fits.run("predict", model, Files.writeString(folder.resolve("new.csv"), csv), List.of(options));
    }

    private static void assertPredicts(Outcome outcome, double... expected) {
        assertArrayEquals(expected, Fits.column(outcome.succeeded(), "prediction"), 1e-9);
    }

    @Test
    void keepsOrderAndChosenColumnsOnAnyRanks() throws IOException {
        Path model = model("y ~ x + engine");
        String csv = IntStream.range(0, 500)
                .mapToObj(i -> "r" + i + "," + (i % 9 == 0 ? "" : i) + "," + (i % 2 == 0 ? 4 : 6) + ",00" + i % 10)
                .collect(Collectors.joining("\n", "id,x,engine,code\n", "\n"));
        for (int ranks : new int[] {1, 3, 7}) {
            Outcome outcome = predict(model, csv, "--keep", "code,id", "-n", ranks);
            assertPredicts(
                    outcome,
                    IntStream.range(0, 500)
                            .mapToDouble(i -> i % 9 == 0 ? NA : 2 * i + 10 + i % 2 * 10)
                            .toArray());
            assertEquals(
                    List.of("code,id,prediction", "000,r0,"),
                    outcome.out().lines().limit(2).toList());
        }
    }

    @Test
    void givesARowForEachRowEvenWithNothingToGoOn() throws IOException {
        assertPredicts(predict(model("x ~ 1"), "other\na\nb\n"), 18.0 / 7, 18.0 / 7);
        assertPredicts(predict(model("y ~ x + engine"), "x,engine\n"));
    }

    @Test
    void anUnseenLevelLeavesItsRowEmpty() throws IOException {
        Outcome outcome = predict(model("y ~ x + engine"), "x,engine\n1,4\n,6\n3,12\n4,16\n", "-n", 3);
        assertPredicts(outcome, 12, NA, NA, NA);
        outcome.saidOnce("a missing predictor: 1", "an unseen level of engine: 2, such as '12' in line 4");
    }

    @Test
    void onRequestAnUnseenLevelIsNamedWithItsRowAndNothingIsWritten() throws IOException {
        Path out = Files.writeString(folder.resolve("out.csv"), "old");
        predict(model("y ~ x + engine"), "x,engine\n1,4\n2,6\n3,12\n4,16\n", "--unseen", "error", "--out", out, "-n", 3)
                .failed(1, "level '12' in data row 3 (line 4", "'4', '6', 'rotary'");
        assertEquals("old", Files.readString(out));
    }

    @Test
    void anUnseenCombinationOfLevelsIsLeftEmpty() throws IOException {
        Outcome outcome = predict(model("y ~ x + engine * site"), "x,engine,site\n1,rotary,a\n1,rotary,b\n1,6,b\n");
        assertPredicts(outcome, 32, NA, 22);
        outcome.saidOnce("an aliased coefficient: 1");
    }

    @Test
    void badDataAndBadModelsAreNamed() throws IOException {
        Path model = model("y ~ scale(x) + engine");
        String rows = "x,engine\n1,4\n";
        predict(model, "x,engin\n1,4\n").failed(1, "lacks a column that the model needs", "no column 'engine'");
        predict(folder.resolve("absent.json"), rows).failed(1, "no model file");
        predict(folder.resolve("training.csv"), rows).failed(1, "not valid JSON");
        predict(model, rows, "--out", model).failed(2, "would replace");

        Files.writeString(model, "{\"status\": \"converged\"}");
        predict(model, rows).failed(1, "Cannot use " + model, "not a saved model", "pass --save");
    }

    @Test
    void aModelThatDoesNotOpenWithItsFormatIsStillRead() throws IOException {
        Path model = model("y ~ x");
        String expected = predict(model, "x\n3\n").succeeded();
        Files.writeString(
                model, Files.readString(model).replaceFirst("\\{", "{\"remark\": \"" + "a".repeat(100) + "\","));
        assertEquals(expected, predict(model, "x\n3\n").succeeded());
    }

    @Test
    void predictsOnEitherScaleWithStandardErrors() throws IOException {
        Path model = model("y ~ x", "--family", "poisson");
        String mean = predict(model, "x\n3\n", "--se").succeeded();
        String link = predict(model, "x\n3\n", "--se", "--type", "link").succeeded();
        double mu = Fits.column(mean, "prediction")[0];
        assertEquals(Math.log(mu), Fits.column(link, "prediction")[0], 1e-12);
        assertEquals(Fits.column(mean, "std_error")[0] / mu, Fits.column(link, "std_error")[0], 1e-12);
    }
}
