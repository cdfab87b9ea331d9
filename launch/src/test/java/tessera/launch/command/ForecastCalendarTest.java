package tessera.launch.command;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tessera.launch.Cli;
import tessera.launch.Outcome;

/** Forecasts by the local clock, and of rows that are combined by the calendar. */
class ForecastCalendarTest {
    @TempDir
    Path folder;

    private Outcome attempt(Stream<String> rows, String options) throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), rows.collect(joining("\n", "k,t,y\n", "\n")));
        return Cli.run(Stream.concat(Stream.of("forecast", file, "--time", "t"), Stream.of(options.split(" ")))
                .toArray());
    }

    private Outcome forecast(Stream<String> rows, String options) throws IOException {
        Outcome outcome = attempt(rows, options);
        outcome.succeeded();
        return outcome;
    }

    private static List<String> column(Outcome outcome, int index) {
        return outcome.out()
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1)[index])
                .toList();
    }

    /** The clocks change in the history, at its very end, or within the horizon. */
    @ParameterizedTest
    @CsvSource({
        "2024-04-02T09:00, false",
        "2024-10-28T09:00, false",
        "2024-10-27T02:00, true",
        "2024-10-26T20:00, true",
        "2024-03-30T20:00, true"
    })
    void anHourlySeasonFollowsTheLocalClock(LocalDateTime end, boolean named) throws IOException {
        ZonedDateTime last = end.atZone(ZoneId.of("Europe/Berlin"));
        Outcome outcome = forecast(
                IntStream.range(0, 120)
                        .mapToObj(last::minusHours)
                        .map(t ->
                                "a," + (named ? t.toInstant() : t.toOffsetDateTime()) + "," + (100 + 10 * t.getHour())),
                "--value y --horizon 12 --method theta" + (named ? " --time-zone Europe/Berlin" : ""));
        for (int h = 0; h < 12; h++) {
            ZonedDateTime next = last.plusHours(h + 1L);
            assertEquals(
                    next.toLocalDate() + " " + next.toLocalTime() + ":00" + next.getOffset(),
                    column(outcome, 0).get(h));
            assertEquals(
                    100 + 10 * next.getHour(),
                    Double.parseDouble(column(outcome, 1).get(h)),
                    2);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2024-01-30T00:00+01:00 2024-01-31T00:00+01:00 | 2024-02-01 00:00:00+01:00
            2024-03-31T00:00+01:00 2024-04-01T00:00+02:00 | 2024-04-02 00:00:00+02:00
            2024-02-01T00:00+01:00 2024-03-01T00:00+01:00 | 2024-04-01 00:00:00+01:00
            2024-03-30T01:00+01:00 2024-03-31T01:00+01:00 2024-04-01T02:00+02:00 | 2024-04-02 02:00:00+02:00
            2024-10-27T02:00+02:00 2024-10-27T02:00+01:00 | 2024-10-27 03:00:00+01:00
            """)
    void timesKeepTheirOffsets(String given, String next) throws IOException {
        assertEquals(
                List.of(next),
                column(forecast(Stream.of(given.split(" ")).map(t -> "a," + t + ",1"), "--value y --horizon 1"), 0));
    }

    @Test
    void pastChangesOfTheOffsetForetellTheNext() throws IOException {
        ZonedDateTime last = LocalDate.of(2024, 11, 2).atStartOfDay(ZoneId.of("America/New_York"));
        assertEquals(
                List.of("2024-11-03 00:00:00-04:00", "2024-11-04 00:00:00-05:00"),
                column(
                        forecast(
                                IntStream.range(0, 400)
                                        .mapToObj(last::minusDays)
                                        .map(t -> "a," + t.toOffsetDateTime() + ",1"),
                                "--value y --horizon 2"),
                        0));
    }

    /** Shop a has rows at 08:00 and 20:00 until the morning of the 4th, and shop b only on the 1st. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --count-per day -n 1          | 2024-01-04 2024-01-04 | 2 0
            --value y --sum-per day -n 7  | 2024-01-04 2024-01-04 | 28 0
            --value y --mean-per day -n 2 | 2024-01-04 2024-01-02 | 14 5
            """)
    void rowsAreCombinedAndAnIncompleteStepIsLeftOut(String options, String times, String values) throws IOException {
        Stream<String> rows = IntStream.range(0, 7)
                .mapToObj(i -> "a," + LocalDateTime.of(2024, 1, 1, 8, 0).plusHours(12L * i) + "," + (8 + 12 * (i % 2)));
        Outcome outcome =
                forecast(Stream.concat(rows, Stream.of("b,2024-01-01T08:00,5")), options + " --by k --horizon 1");
        assertEquals(times, String.join(" ", column(outcome, 1)));
        assertEquals(values, String.join(" ", column(outcome, 2)));
        assertTrue(outcome.err().contains("covers only part"), outcome.err());
    }

    /** Shop a has a row for each day from 1 November to 10 February, and shop b opens on 5 February. */
    @ParameterizedTest
    @CsvSource({"--count-per year, 1 year", "--count-per month --by k -n 3, 1 month"})
    void aSeriesThatBeginsAfterTheLastCompleteStepIsNotForecastAsZero(String options, String step) throws IOException {
        Stream<String> rows = Stream.concat(
                LocalDate.of(2023, 11, 1).datesUntil(LocalDate.of(2024, 2, 11)).map(day -> "a," + day + ",1"),
                Stream.of("b,2024-02-05,1"));
        Outcome outcome = attempt(rows, options + " --horizon 1");
        assertEquals(1, outcome.status());
        assertTrue(outcome.err().contains("no rows in a complete step of " + step), outcome.err());
    }

    @Test
    void anOutlierIsNamedInANoteAndInTheReport() throws IOException {
        Path page = folder.resolve("page.html");
        Outcome outcome = forecast(
                IntStream.range(0, 30).mapToObj(t -> "a," + t + "," + (t == 20 ? 100_000 : 100)),
                "--value y --by k --horizon 1 --report " + page);
        assertEquals(List.of("100"), column(outcome, 2));
        assertTrue(outcome.err().contains("set aside: 100000 at 20 for k=a."), outcome.err());
        assertTrue(Files.readString(page).contains("Set aside: 100000 at 20."));
    }
}
