package tessera.glm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Spmd;
import tessera.glm.family.Family;
import tessera.table.Categories;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.RowZones;
import tessera.table.Table;
import tessera.table.TextColumn;

/** What a formula's functions do where R fails or learns afresh, what they refuse, and how they are saved. */
class FormulaFunctionsTest {
    private static final Data DATA = new Data(24)
            .numbers("y", row -> row * row % 11)
            .numbers("x", row -> row)
            .numbers("k", row -> row % 3)
            .numbers("packed", row -> 20240101 + row)
            .text("f", row -> List.of("a", "a.b").get(row % 2))
            .text("g", row -> List.of("b.c", "c", "c").get(row % 3))
            .text("iso", row -> "2024-01-" + (row + 1));

    private static GlmFit fit(String right, Table table) {
        return Glm.of("y ~ " + right, Family.gaussian()).fit(table);
    }

    private static String saved(String right) {
        return DATA.with(2, table -> Runs.text(fit(right, withDay(table)).model()::write));
    }

    private static Table withDay(Table table) {
        return table.with("day", NumberColumn.of(ColumnType.DATE, table.numbers("x")));
    }

    private static List<String> terms(GlmFit fit) {
        return fit.summary().coefficients().stream()
                .skip(1)
                .map(Coefficient::term)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '#', textBlock = """
            ns(x, df = 0);                          whole number from 1 to 1,000
            bs(x, df = 2);                          whole number from 3 to 1,000
            ns(x, knots = 30);                      between its boundary knots, 0 and 23
            ns(x, 2, Boundary.knots = 1);           two different finite numbers
            ns(x, 2, Boundary.knots = c(50, 60));   no values of x
            ns(0 * x, 2);                           needs values that vary
            ns(log(x), 2);                          in data row 1, where x is 0
            ns(x, knots = k);                       needs a constant
            cut(x, 1);                              from 2 to 46,000
            cut(x, c(1, 5, 5));                     must be different numbers
            cut(x, 3, labels = c("a", "b"));        3 intervals, but 2 labels
            cut(day, 3);                            day is a date
            cut(day, "fortnight");                  needs a period
            cut(day, "week", right = TRUE);         includes its first day
            cut(day, c("1970-01-05"));              needs the breaks
            cut(x, "month");                        x has to hold dates
            cut(x, 1:1e12);                         from 1 to 10,000,000 numbers
            factor(k, labels = c("a", "b"));        2 labels for its 3 levels
            C(k, contr.sum);                        Write factor(k)
            C(f, contr.none);                       must be contr.sum
            interaction(f, g);                      both called 'a.b.c'
            I(ordered(g) > "d");                    has no level "d"
            I(g > "c");                             g has to hold numbers
            as.numeric(g);                          write as.numeric(factor(g))
            I(x:k);                                 use interaction()
            I(1:20);                                20 values, where the data have 24 rows
            as.Date(f);                             has 'a' in data row 1
            as.Date(iso, "%y-%m-%d");               has '2024-01-1' in data row 1
            as.Date(iso, "%Y-%m-%d %H");            has %H
            weekdays(x);                            x has to hold dates
            I(day > "1970-02-30");                  is not a date such as
            splines::x;                             needs a (
            """)
    void refusesByName(String right, String words) {
        Runs.assertFails(2, world -> fit(right, withDay(DATA.on(world))), words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '#', textBlock = """
            poly(x, 2) + factor(k, levels = c(2, 1, 0)) + I(f == "a");  1
            I(day > "1970-01-09") + I(x %in% c(-1, 4));                 1
            ns(x, 2);                                                   2
            I(round(x/5));                                              2
            factor(k, ordered = TRUE);                                  2
            as.numeric(factor(f));                                      2
            I(x %in% 2:4);                                              2
            I(x %in% c(1/2, 4));                                        2
            I("1970-01-09" < day);                                      2
            I(iso > "2024-01-09");                                      2
            pmin(x, Inf);                                               2
            """)
    void isSavedInVersion1OnlyIfThatCanHoldIt(String right, int version) {
        assertEquals(version, Expected.json(saved(right)).get("version").asInt());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ns(x, 2);               11.5;         99
            ordered(k);             "poly";       "other"
            ordered(k);             "contrasts";  "lost"
            as.numeric(factor(f));  "codes";      "lost"
            """)
    void aDamagedFileIsRefused(String right, String sound, String damaged) {
        String json = saved(right);
        assertTrue(json.contains(sound), json);
        Runs.assertFails(
                1, world -> ((Model) Runs.load(json.replace(sound, damaged))).predict(DATA.on(world)), "damaged");
    }

    @Test
    void aLevelThatAFunctionHasNotSeenLeavesItsRowEmpty() {
        var fresh = new Data(3).numbers("k", 2, 7, 1).text("f", _ -> "a");
        for (String right : List.of("as.numeric(factor(k))", "factor(k, labels = \"L\")", "interaction(k, f)")) {
            Model model = (Model) Runs.load(saved(right));
            PredictionCounts counts =
                    fresh.with(2, table -> model.predict(table).counts());
            assertEquals(1, counts.empty().size(), right);
            assertEquals(1, counts.count(EmptyRows.Cause.UNSEEN_LEVEL), right);
        }
    }

    /** R fails here. The spline is the one without the knots that lie on the boundary. */
    @Test
    void knotsOnTheUpperBoundaryAreAliased() {
        DATA.with(3, table -> {
            GlmFit tied = fit("ns(pmin(x, 9), df = 4)", table);
            assertEquals(3, tied.summary().rank());
            assertArrayEquals(fit("ns(pmin(x, 9), knots = 5.75)", table).fitted(), tied.fitted(), 1e-10);
            return tied;
        });
    }

    @Test
    void datesMayBeTextOrPackedDigits() {
        DATA.with(3, table -> {
            double[] expected = fit("x + I(x > 8)", table).fitted();
            GlmFit fit = fit("as.Date(packed, \"%Y%m%d\") + I(iso > \"2024-01-09\")", table);
            assertArrayEquals(expected, fit.fitted(), 1e-9);
            assertArrayEquals(
                    fit("I(x == 2)", table).fitted(),
                    fit("I(day %in% c(\"1970-1-3\"))", withDay(table)).fitted(),
                    1e-9);
            return fit;
        });
    }

    @Test
    void aStoredOrderedFactorHasPolynomialContrastsAndPositions() {
        DATA.with(3, plain -> {
            List<String> sizes = List.of("small", "medium", "large");
            Table named = plain.deriveText("size", row -> sizes.get((int) row.number("k")));
            Table table =
                    named.with("size", named.text("size").withCategories(Categories.of(sizes, true, ColumnType.TEXT)));
            GlmFit fit = fit("size", table);
            assertEquals(List.of("size.L", "size.Q"), terms(fit));
            assertEquals(
                    fit("ordered(k)", table).summary().coefficients().get(1).estimate(),
                    fit.summary().coefficient("size.L").estimate(),
                    1e-12);
            assertTrue(terms(fit("factor(size, ordered = FALSE)", table))
                    .getFirst()
                    .endsWith("medium"));
            assertArrayEquals(fit.fitted(), fit.model().predict(named).values(), 1e-12);
            assertArrayEquals(
                    fit("I(k >= 1)", table).fitted(),
                    ((Model) Runs.load(
                                    Runs.text(fit("I(size >= 'medium')", table).model()::write)))
                            .predict(named)
                            .values(),
                    1e-12);
            assertArrayEquals(
                    fit("k", table).fitted(),
                    fit("as.numeric(size)", table).model().predict(named).values(),
                    1e-12);
            return fit;
        });
    }

    @Test
    void aResponseKeepsTheOrderOfItsLevels() {
        assertEquals(
                Optional.of("cut(y, c(-1, 4, 10)) = (4,10]"),
                DATA.fit(2, Glm.of("cut(y, c(-1, 4, 10)) ~ x", Family.binomial()))
                        .event());
        assertTrue(DATA.fit(2, Glm.of("ordered(f, levels = c('a.b', 'a')) ~ x", Family.binomial()))
                .event()
                .orElseThrow()
                .endsWith(" = a"));
    }

    @ParameterizedTest
    @CsvSource({"+01:00, Monday", "Europe/Paris, Monday", "-05:00, Sunday", "Z, Sunday"})
    void aDateTimeFallsOnTheDayOfItsOwnZone(String zone, String weekday) {
        double lateOnSunday = (double) Instant.parse("2023-12-31T23:00:00Z").getEpochSecond();
        List<Long> counts = Spmd.local(3, world -> {
            int rows = world.rank();
            var at = NumberColumn.of(
                            ColumnType.DATE_TIME,
                            DoubleStream.generate(() -> lateOnSunday)
                                    .limit(rows)
                                    .toArray())
                    .inZones(RowZones.of(
                            TextColumn.of(Collections.nCopies(rows, zone).toArray(String[]::new))));
            return RowCondition.of("weekdays(at) == '" + weekday + "'")
                    .filter(Table.builder(world).add("at", at).build())
                    .rowCount();
        });
        assertEquals(List.of(3L, 3L, 3L), counts);
    }
}
