package tessera.launch.command;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.forecast.Backtest;
import tessera.forecast.ForecastMethod;
import tessera.forecast.Forecaster;
import tessera.forecast.Forecasts;
import tessera.io.OutputFile;
import tessera.io.Tables;
import tessera.io.WriteOptions;
import tessera.launch.frame.DistinctFiles;
import tessera.launch.frame.ExitStatus;
import tessera.launch.frame.RankCommand;
import tessera.launch.frame.Terminal;
import tessera.launch.frame.UsageException;
import tessera.report.ForecastReport;
import tessera.table.NumberColumn;
import tessera.table.Table;

/** {@code tessera forecast}. */
@Command(
        name = "forecast",
        description = "Forecast a time series, or one for each group of rows.",
        footer = {
            "",
            "Example:",
            "  tessera forecast examples/data/departures.csv --by airport --time date --value flights --horizon 14"
        })
public final class ForecastCommand extends RankCommand {
    private static final String STEPS = "minute|hour|day|week|month|year";

    enum Step {
        MINUTE,
        HOUR,
        DAY,
        WEEK,
        MONTH,
        YEAR;

        ChronoUnit unit() {
            return ChronoUnit.valueOf(name() + "S");
        }
    }

    @Parameters(paramLabel = "DATA", description = "A file, a folder, a quoted glob, or - for standard input.")
    private Path data = Path.of("");

    @Option(
            names = "--time",
            required = true,
            paramLabel = "COL",
            description = "The column of dates, date-times or whole numbers.")
    private String time = "";

    @Option(names = "--value", paramLabel = "COL", description = "The column to forecast.")
    private @Nullable String value;

    @Option(
            names = "--count-per",
            paramLabel = STEPS,
            description = "Forecast the number of rows in each step, in place of --value.")
    private @Nullable Step countPer;

    @Option(
            names = "--sum-per",
            paramLabel = STEPS,
            description = "Add up the values in each step. A step without rows is 0.")
    private @Nullable Step sumPer;

    @Option(names = "--mean-per", paramLabel = STEPS, description = "Average the values in each step.")
    private @Nullable Step meanPer;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description =
                    "Convert date-times to this zone, such as Europe/Paris. Those without an offset count as UTC.")
    private @Nullable String zone;

    @Option(names = "--horizon", required = true, paramLabel = "H", description = "How many steps to forecast.")
    private int horizon;

    @Option(names = "--by", paramLabel = "COL", split = ",", description = "The columns that tell the series apart.")
    private List<String> by = new ArrayList<>();

    @Option(
            names = "--period",
            paramLabel = "N",
            description =
                    "The steps in a seasonal cycle; 1 for none. Default: 24 for hours, 7 for days, 12 for months.")
    private @Nullable Integer period;

    @Option(
            names = "--method",
            paramLabel = "auto|ets|arima|theta|stl",
            description = "Default: auto, which combines ets, arima and theta.")
    private ForecastMethod method = ForecastMethod.AUTO;

    @Option(names = "--level", paramLabel = "P", description = "The level of the prediction intervals. Default: 0.95.")
    private @Nullable Double level;

    @Option(
            names = "--backtest",
            paramLabel = "K",
            description = "Also score forecasts from K earlier origins, one horizon apart.")
    private @Nullable Integer origins;

    @Option(names = "--scores", paramLabel = "FILE", description = "Write each series' scores in the backtest.")
    private @Nullable Path scores;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Write a file in the format of its extension. Default: CSV on standard output.")
    private Path out = Destination.STANDARD_OUTPUT;

    @Option(
            names = "--report",
            paramLabel = "FILE.html",
            description = "Write a web page with plots of the first series.")
    private @Nullable Path report;

    @Mixin
    private Destination destination = new Destination();

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Override
    protected void prepare() {
        forecaster();
        reading.options();
        if ((value == null) == (countPer == null)) {
            throw new UsageException(
                    "Give either --value COL to forecast a column, or --count-per STEP to count rows, but not both.");
        }
        if (Stream.of(countPer, sumPer, meanPer).filter(Objects::nonNull).count() > 1) {
            throw new UsageException("Give only one of --count-per, --sum-per and --mean-per.");
        }
        if (scores != null && origins == null) {
            throw new UsageException("--scores goes with --backtest.");
        }
        if (Destination.STANDARD_OUTPUT.equals(scores) || Destination.STANDARD_OUTPUT.equals(report)) {
            throw new UsageException("Standard output is for the forecasts, so --scores and --report need file names.");
        }
        DistinctFiles.require(
                List.of(data),
                Stream.of(out, scores, report).filter(Objects::nonNull).toList());
    }

    private Forecaster forecaster() {
        try {
            Forecaster forecaster = Forecaster.of(horizon).withMethod(method);
            forecaster = period == null ? forecaster : forecaster.withPeriod(period);
            forecaster = level == null ? forecaster : forecaster.withLevel(level);
            forecaster = zone == null ? forecaster : forecaster.withTimeZone(ZoneId.of(zone));
            forecaster = countPer == null ? forecaster : forecaster.withSumPer(countPer.unit());
            forecaster = sumPer == null ? forecaster : forecaster.withSumPer(sumPer.unit());
            forecaster = meanPer == null ? forecaster : forecaster.withMeanPer(meanPer.unit());
            return origins == null ? forecaster : forecaster.withBacktest(origins);
        } catch (DateTimeException _) {
            throw new UsageException("There is no time zone '" + zone
                    + "'. Give a name such as America/New_York, or an offset such as +01:00.");
        } catch (TesseraException e) {
            throw new UsageException(e);
        }
    }

    @Override
    protected ExitStatus run(Communicator world, Terminal terminal) {
        Stream.of(out, scores)
                .filter(Objects::nonNull)
                .forEach(path -> Tables.checkWritable(world, path, WriteOptions.DEFAULTS));
        if (report != null) {
            OutputFile.check(world, report);
        }
        String column = value != null ? value : by.contains("count") || time.equals("count") ? "row_count" : "count";
        Forecasts forecasts = by.isEmpty()
                ? forecaster().forecast(read(world, terminal, column), time, column)
                : forecaster()
                        .forecast(
                                read(world, terminal, column)
                                        .partitionBy(by.toArray(String[]::new))
                                        .withoutFailureReport(),
                                time,
                                column);
        // With nothing to show, earlier results stay as they are.
        if (forecasts.failures().size() < forecasts.count()) {
            write(forecasts, terminal);
        }
        return GroupFailures.report(world, terminal, forecasts.failures(), forecasts.count());
    }

    private Table read(Communicator world, Terminal terminal, String column) {
        List<String> columns = Stream.concat(by.stream(), Stream.of(time, value))
                .filter(Objects::nonNull)
                .toList();
        try (var _ = terminal.progress("reading")) {
            Table table = Tables.read(world, data, reading.options().withColumns(columns));
            return value != null
                    ? table
                    : table.with(
                            column,
                            NumberColumn.of(DoubleStream.generate(() -> 1)
                                    .limit(table.localRowCount())
                                    .toArray()));
        }
    }

    private void write(Forecasts forecasts, Terminal terminal) {
        destination.write(forecasts.table(), out, terminal);
        forecasts.notes().forEach(terminal::note);
        forecasts.backtest().map(ForecastCommand::describe).ifPresent(terminal::note);
        if (scores != null) {
            destination.write(forecasts.scores(), scores, terminal);
        }
        if (report != null) {
            ForecastReport.write(forecasts, report);
        }
    }

    private static String describe(Backtest scores) {
        return String.format(
                Locale.ROOT,
                "Backtest of %,d forecasts: MASE %.3f, coverage %.1f%%. Seasonal naive: MASE %.3f, coverage %.1f%%.",
                scores.origins(),
                scores.mase(),
                100 * scores.coverage(),
                scores.naiveMase(),
                100 * scores.naiveCoverage());
    }
}
