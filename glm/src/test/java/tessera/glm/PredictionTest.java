package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;
import tessera.glm.family.Family;
import tessera.table.Table;

class PredictionTest {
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

    private Model model(String formula) throws IOException {
        return model(formula, TRAINING);
    }

    private Model model(String formula, String csv) throws IOException {
        return Runs.model(2, file(csv), Glm.of(formula, Family.gaussian()));
    }

    private Path file(String csv) throws IOException {
        return Files.writeString(folder.resolve("rows.csv"), csv);
    }

    private void assertPredicts(Model model, String csv, double... expected) throws IOException {
        for (int ranks : new int[] {1, 3, 7}) {
            assertArrayEquals(
                    expected,
                    Runs.predict(ranks, file(csv), model, Predictions.Scale.RESPONSE)
                            .numbers("prediction"),
                    1e-9);
        }
    }

    private void assertRefuses(Model model, String csv, String... phrases) throws IOException {
        Path rows = file(csv);
        Runs.assertFails(
                3,
                world -> model.predict(
                        Runs.newRows(world, rows, model), Predictions.Scale.RESPONSE, Predictions.Unseen.ERROR),
                phrases);
    }

    @Test
    void usesTheFittedConstantsAndNotThoseOfTheNewRows() throws IOException {
        assertPredicts(model("y ~ poly(x, 2) + engine"), "x,engine\n10,rotary\n", 50);
        assertPredicts(model("y ~ scale(x) + relevel(engine, 'rotary')"), "x,engine\n10,6\n", 40);
    }

    @Test
    void neverTakesSecondsForDays() throws IOException {
        String days = """
                y,day,seen
                1,2024-01-01,2024-01-05 10:00:00
                2,2024-01-02,2024-01-05 11:00:00
                3,2024-01-03,2024-01-07 09:00:00
                """;
        Model model = model("y ~ day", days);
        assertPredicts(model, "day\n2024-01-10\n", 10);
        assertPredicts(model, "id,day\n1,\n", NA);
        assertRefuses(model, "day\n2024-01-10 00:00:00\n", "day was a date", "date-time", "line 2");
        assertRefuses(model, "day\n20240110\n", "day was a date", "the number 20240110");
        assertRefuses(model("y ~ x"), "x\n2024-01-10\n", "x was a number");
        Path data = file(days);
        Runs.assertFails(
                2,
                world -> Runs.fit(world, data, Glm.of("y ~ I(seen - day)", Family.gaussian())),
                "days and the other seconds");
        assertEquals(
                List.of("seen", "day"),
                model("y ~ I(seen - (day * 86400))", days).columns());
    }

    @Test
    void givesARowForEachRowEvenWithNothingToGoOn() throws IOException {
        assertPredicts(model("x ~ 1"), "other\na\nb\n", 18.0 / 7, 18.0 / 7);
        assertPredicts(model("y ~ x + engine"), "x,engine\nNA,4\nNA,6\n", NA, NA);
        assertPredicts(model("y ~ x + engine"), "x,engine\n1,\n2,\n", NA, NA);
        assertPredicts(model("y ~ x + engine"), "x,engine\n");
    }

    @Test
    void anUnseenLevelOrStrayTextIsNamedWithItsRow() throws IOException {
        Model model = model("y ~ scale(x) + engine");
        assertRefuses(
                model, "x,engine\n1,4\n2,6\n3,12\n4,16\n", "level '12' in data row 3 (line 4", "'4', '6', 'rotary'");
        assertRefuses(model, "x,engine\n1,4\nlots,6\n3,4\n", "'lots' on line 3");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void emptyRowsAreCountedByCauseAndPiecesAddUp(int ranks) throws IOException {
        Model model = model("y ~ x + engine * site");
        String csv = "x,engine,site\n1,4,a\n1,12,a\n,12,a\n1,16,c\n1,4,d\n1,rotary,b\n2,6,b\n";
        assertPredicts(model, csv, 12, NA, NA, NA, NA, NA, 24);
        Path rows = file(csv);
        Spmd.local(ranks, world -> {
            Table table = Runs.newRows(world, rows, model);
            PredictionCounts counts = model.predict(table).counts();
            assertEquals(
                    List.of(
                            "Rows left empty for a missing predictor: 1, such as line 4 of " + rows + ".",
                            "Rows left empty for an unseen level of engine: 2, such as '12' in line 3 of " + rows + ".",
                            "Rows left empty for an unseen level of site: 1, such as 'd' in line 6 of " + rows + ".",
                            "Rows left empty for needing an aliased coefficient: 1, such as line 7 of " + rows + "."),
                    counts.notes(true));
            assertEquals(
                    counts,
                    model.predict(table.filter(row -> "a".equals(row.text("site"))))
                            .counts()
                            .plus(model.predict(table.filter(row -> !"a".equals(row.text("site"))))
                                    .counts()));
            return true;
        });
    }

    @Test
    void aFitWithoutDegreesOfFreedomSaysThatItHasNoErrors() throws IOException {
        Model model = model("y ~ x", "y,x\n1,1\n3,2\n");
        PredictionCounts counts = new Data(3)
                .numbers("x", 1, NA, 5)
                .with(2, table -> model.predict(table).counts());
        assertEquals(2, counts.withoutErrors());
    }

    @Test
    void anUnseenCombinationOfLevelsIsLeftEmptyAndCounted() throws IOException {
        Model model = model("y ~ x + engine * site");
        String csv = "x,engine,site\n1,rotary,a\n1,rotary,b\n1,6,b\n";
        assertPredicts(model, csv, 32, NA, 22);
        Path rows = file(csv);
        assertEquals(
                List.of(1L, 1L),
                Spmd.local(
                        2,
                        world -> model.predict(Runs.newRows(world, rows, model))
                                .counts()
                                .count(EmptyRows.Cause.ALIASED)));
    }
}
