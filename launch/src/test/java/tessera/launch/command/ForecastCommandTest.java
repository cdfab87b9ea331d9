package tessera.launch.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.forecast.Forecast;
import tessera.forecast.ForecastMethod;
import tessera.forecast.Forecaster;
import tessera.forecast.Forecasts;
import tessera.io.Tables;
import tessera.launch.Cli;
import tessera.launch.Outcome;
import tessera.report.ForecastReport;
import tessera.table.Table;

class ForecastCommandTest {
    private static final Path MANUAL = Cli.ROOT.resolve("docs/forecast.md");

    @TempDir
    Path folder;

    private Outcome forecast(String csv, String options) throws IOException {
        Files.writeString(folder.resolve("in.csv"), csv);
        return run("forecast in.csv --time t --value y " + options);
    }

    /** Runs with the examples in the checkout, and other files in the folder. */
    private Outcome run(String words) {
        return Cli.run(Stream.of(words.strip().split("[\\s\\\\]+"))
                .map(word -> word.matches(".*\\.(csv|html)")
                        ? (word.startsWith("examples") ? Cli.ROOT : folder).resolve(word)
                        : word)
                .toArray());
    }

    private String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    @Test
    void aBacktestWritesItsScoresAndItsReport() throws IOException {
        run("forecast examples/data/departures.csv --by airport --time date --value flights --horizon 14 --method theta --backtest 8 --scores scores.csv --report forecast.html --out forecast.csv")
                .succeeded();
        assertEquals(1 + 3 * 14, read("forecast.csv").lines().count());
        assertTrue(read("scores.csv").startsWith("airport,origins,mase,coverage,naive_mase,naive_coverage\nEWR,8,"));
        assertTrue(read("forecast.html").contains("<td>Seasonal naive</td><td>2.512</td>"));
    }

    @Test
    void theManualsProgramRuns() throws IOException {
        String shown = Files.readString(MANUAL)
                .split("```java\n", -1)[1]
                .split("```", -1)[0]
                .replace("Path.of(", "Cli.ROOT.resolve(");
        String source = Files.readString(
                Cli.ROOT.resolve("launch/src/test/java/tessera/launch/command/ForecastCommandTest.java"));
        assertTrue(source.replaceAll("\\s", "").contains(shown.replaceAll("\\s", "")), shown);
        assertEquals(27, Spmd.local(2, this::example).getFirst().mean()[2], 2);
        assertTrue(read("forecast.html").contains("<h2>airport=LGA</h2>"));
    }

    private Forecast example(Communicator world) {
        Table flights = Tables.read(world, Cli.ROOT.resolve("examples/data/departures.csv"));
        Forecasts next = Forecaster.of(14).withBacktest(2).forecast(flights.partitionBy("airport"), "date", "flights");
        Tables.write(next.table(), folder.resolve("forecast.csv"));
        ForecastReport.write(next, folder.resolve("forecast.html"));

        double[] quarters = {12, 15, 21, 14, 13, 17, 23, 15, 15, 18, Double.NaN, 17};
        Forecast year =
                Forecaster.of(4).withPeriod(4).withMethod(ForecastMethod.THETA).forecast(quarters);
        return year;
    }

    @Test
    void keysStayTextAndAFailureLosesNothingElse() throws IOException {
        Outcome outcome = forecast(
                "id,name,t,y\n007,=1+1,2024-11,5\n008,<script>,2024-12,6\n009,c,2024-12,1\n009,c,2024-12,2\n",
                "--by id,name --horizon 1 --report page.html");
        assertEquals(1, outcome.status());
        assertEquals(
                "id,name,t,forecast,low,high,model\n007,'=1+1,2024-12,5,,,naive\n008,<script>,2025-01,6,,,naive\n",
                outcome.out());
        assertTrue(outcome.err().contains("name=c: The time 2024-12 is repeated, at line 4"), outcome.err());
        assertTrue(read("page.html").contains("&lt;script&gt;"));
        assertTrue(read("page.html").contains("role='alert'>1 series failed."));
        assertFalse(read("page.html").matches("(?s).*(<script|NaN).*"));
    }

    @Test
    void thePageDrawsABoundedNumberOfSeries() throws IOException {
        var csv = new StringBuilder("k,t,y\n");
        for (int row = 0; row < 120; row++) {
            csv.append(row / 3 + "," + row % 3 + "," + row + "\n");
        }
        forecast(csv.toString(), "--by k --horizon 2 --report page.html -n 7").succeeded();
        assertEquals(
                24, Pattern.compile("<svg").matcher(read("page.html")).results().count());
        assertTrue(read("page.html").contains("<h2>k=23</h2>"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,1,5;a,2,6 | --horizon 0 | 2 | horizon must be from 1
            a,1,5;a,2,6 | --horizon 1 --level 95 | 2 | such as 0.95
            a,1,5;a,2,6 | --horizon 1 --scores s.csv | 2 | --scores goes with --backtest
            a,1,5;a,2,6 | --horizon 1 --report in.csv | 2 | would replace
            a,1,5;a,2,6 | --horizon 1 --by t | 1 | must be different columns
            a,1,5;a,2,6;a,3,many | --horizon 1 | 1 | 'many' at line 4
            a,1,5;a,2,6;a,3,closed | --horizon 1 | 1 | pass --missing closed.
            a,1,5;b,1,6 | --horizon 1 | 1 | The time 1 is repeated, at line 2
            a,2024-01-01,5;b,2024-01-01,6 | --horizon 1 | 1 | pass --sum-per day
            a,1,5;a,2,6 | --horizon 1 --sum-per day | 1 | must hold dates
            a,1,5;a,2,6 | --horizon 1 --count-per day | 2 | Give either --value
            a,1,5;a,2,6 | --horizon 1 --time-zone Mars | 2 | no time zone 'Mars'
            a,1,5;a,2,Inf | --horizon 1 --by k | 1 | is infinite
            """)
    void aMistakeIsNamedAndLeavesEarlierResults(String rows, String options, int status, String complaint)
            throws IOException {
        Files.writeString(folder.resolve("out.csv"), "earlier");
        Outcome outcome = forecast("k,t,y\n" + rows.replace(';', '\n') + "\n", options + " --out out.csv");
        assertEquals(status, outcome.status(), outcome.err());
        assertTrue(outcome.err().contains(complaint), outcome.err());
        assertEquals("earlier", read("out.csv"));
    }
}
