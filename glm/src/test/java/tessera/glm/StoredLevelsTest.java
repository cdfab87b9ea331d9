package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tessera.comm.Spmd;
import tessera.glm.family.Family;
import tessera.table.Categories;
import tessera.table.ColumnType;
import tessera.table.Table;
import tessera.table.TextColumn;

/** Fits to columns that declare their levels. With one factor, the estimates follow from each level's mean. */
class StoredLevelsTest {
    private static final double[] Y = {1, 3, 5, 7, 20, 22};

    private static void onAnyRanks(Consumer<Table> test) {
        for (int ranks : new int[] {1, 2, 3, 7}) {
            Spmd.local(ranks, world -> {
                test.accept(Table.builder(world)
                        .numbers("y", Y)
                        .add(
                                "arm",
                                factor("unused placebo low Low", "placebo placebo low low Low Low", ColumnType.TEXT))
                        .add("out", factor("well unused ill", "ill well ill ill well ill", ColumnType.TEXT))
                        .add("dose", factor("10 2 4", "2 2 4 4 10 10", ColumnType.INTEGER))
                        .deal());
                return true;
            });
        }
    }

    private static TextColumn factor(String levels, String values, ColumnType type) {
        return TextColumn.of(values.split(" ")).withCategories(Categories.of(List.of(levels.split(" ")), false, type));
    }

    private static GlmFit linear(String formula, Table table) {
        return Glm.of(formula, Family.gaussian()).fit(table);
    }

    private static void assertEstimates(GlmFit fit, String terms, double... estimates) {
        List<Coefficient> found = fit.summary().coefficients();
        assertEquals(
                List.of(terms.split(";")), found.stream().map(Coefficient::term).toList());
        assertArrayEquals(
                estimates, found.stream().mapToDouble(Coefficient::estimate).toArray(), 1e-8);
    }

    private static Model saved(GlmFit fit) {
        try {
            var bytes = new ByteArrayOutputStream();
            fit.model().write(bytes);
            return Model.read(new ByteArrayInputStream(bytes.toByteArray()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void theFirstLevelWithRowsIsTheBaseline() {
        onAnyRanks(table -> {
            assertEstimates(linear("y ~ arm", table), "(Intercept);armlow;armLow", 2, 4, 19);
            assertEstimates(linear("y ~ factor(arm)", table), "(Intercept);factor(arm)low;factor(arm)Low", 2, 4, 19);
            assertEstimates(linear("y ~ dose", table), "(Intercept);dose2;dose4", 21, -19, -15);
        });
    }

    @Test
    void relevelMovesOneLevelAndKeepsTheRest() {
        String term = "relevel(arm, \"low\")";
        onAnyRanks(table -> assertEstimates(
                linear("y ~ " + term, table), "(Intercept);" + term + "placebo;" + term + "Low", 6, -4, 15));
    }

    @Test
    void theSecondLevelOfAResponseIsTheEvent() {
        onAnyRanks(table -> {
            GlmFit fit = Glm.of("out ~ 1", Family.binomial()).fit(table);
            assertEquals(Optional.of("out = ill"), fit.summary().event());
            assertEstimates(fit, "(Intercept)", Math.log(4.0 / 2));
        });
    }

    @Test
    void eachGroupsFitHasTheStoredBaseline() {
        onAnyRanks(table -> {
            Table first = table.partitionBy("out")
                    .withoutFailureReport()
                    .apply(group -> group.result()
                            .text(
                                    "term",
                                    linear("y ~ arm", group.rows())
                                            .summary()
                                            .coefficients()
                                            .get(1)
                                            .term())
                            .build())
                    .table()
                    .collect();
            assertEquals(List.of("well", "ill"), first.text("out").dictionary());
            assertEquals(List.of("armLow", "armlow"), first.text("term").dictionary());
        });
    }

    @Test
    void aSavedModelMatchesLevelsByNameWhateverTheirOrderInNewRows() {
        onAnyRanks(table -> {
            Table sorted = table.with("arm", table.text("arm").withoutCategories());
            double[] means = table.derive("mean", row -> (Y[(int) row.index() & ~1] + Y[(int) row.index() | 1]) / 2)
                    .numbers("mean");
            assertArrayEquals(
                    means, saved(linear("y ~ arm", table)).predict(sorted).values(), 1e-12);
            assertArrayEquals(
                    means,
                    saved(linear("y ~ factor(arm)", sorted)).predict(table).values(),
                    1e-12);
        });
    }

    @Test
    void levelsThatAreNumbersServeWhereNumbersAreWanted() {
        onAnyRanks(table -> {
            Table plain = table.derive("dose", row -> row.number("dose"));
            Stream.of("dose", "log(dose)", "factor(dose)", "ifelse(dose > 3, dose, 0)")
                    .forEach(term -> {
                        Model model = saved(linear("y ~ " + term, plain));
                        assertArrayEquals(
                                model.predict(plain).values(),
                                model.predict(table).values(),
                                term);
                    });
            for (String term : List.of("log(dose)", "as.numeric(dose)")) {
                assertArrayEquals(
                        linear("y ~ " + term, plain).fitted(),
                        linear("y ~ " + term, table).fitted());
            }
            Table text = table.with("dose", table.text("dose").withoutCategories());
            Model byLog = saved(linear("y ~ log(dose)", table));
            assertArrayEquals(byLog.predict(table).values(), byLog.predict(text).values());
            Model byLevel = saved(linear("y ~ dose", table));
            assertArrayEquals(
                    byLevel.predict(table).values(), byLevel.predict(plain).values());
        });
    }
}
