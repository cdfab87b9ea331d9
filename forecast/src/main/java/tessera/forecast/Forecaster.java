package tessera.forecast;

import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;
import tessera.forecast.time.Resampling;
import tessera.forecast.time.SeriesCalendar;
import tessera.table.ColumnType;
import tessera.table.Groups;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.inspect.StrayText;
import tessera.table.text.Excerpt;

/**
 * What to forecast, and how. It never changes; each {@code with} returns another.
 *
 * {@snippet :
 * Forecasts next = Forecaster.of(14).forecast(sales.partitionBy("shop"), "date", "customers");
 * Tables.write(next.table(), Path.of("forecast.csv"));
 * }
 */
public final class Forecaster {
    private static final int LONGEST_HORIZON = 10_000;

    /** An option of the table readers, on which this module does not depend. */
    private enum Reading implements Remedy.Option {
        MISSING;

        @Override
        public String inJava(String text) {
            return "ReadOptions.withMissing(List.of(" + Remedy.Option.literal(text) + "))";
        }
    }

    private final int horizon;
    private final ForecastMethod method;
    private final OptionalInt period;
    private final double level;
    private final int origins;
    private final Optional<ZoneId> zone;
    private final Optional<Resampling> resampling;

    private Forecaster(
            int horizon,
            ForecastMethod method,
            OptionalInt period,
            double level,
            int origins,
            Optional<ZoneId> zone,
            Optional<Resampling> resampling) {
        this.horizon = horizon;
        this.method = method;
        this.period = period;
        this.level = level;
        this.origins = origins;
        this.zone = zone;
        this.resampling = resampling;
    }

    /** Forecasts so many steps by {@link ForecastMethod#AUTO}, with 95% intervals. */
    public static Forecaster of(int horizon) {
        require(horizon >= 1 && horizon <= LONGEST_HORIZON, "The horizon must be from 1 to 10,000 steps", horizon);
        return new Forecaster(
                horizon, ForecastMethod.AUTO, OptionalInt.empty(), 0.95, 0, Optional.empty(), Optional.empty());
    }

    public Forecaster withMethod(ForecastMethod method) {
        return new Forecaster(horizon, method, period, level, origins, zone, resampling);
    }

    /** With so many steps to a seasonal cycle, or 1 for no season, in place of the period that is usual for the step. */
    public Forecaster withPeriod(int period) {
        require(period >= 1, "The period must be at least 1", period);
        return new Forecaster(horizon, method, OptionalInt.of(period), level, origins, zone, resampling);
    }

    /** With intervals that hold this share of the values, such as 0.8. */
    public Forecaster withLevel(double level) {
        require(level > 0 && level < 1, "The level must be a share between 0 and 1, such as 0.95", level);
        return new Forecaster(horizon, method, period, level, origins, zone, resampling);
    }

    /** Also scores forecasts from so many earlier origins, one horizon apart. Each costs as much as the forecast itself. */
    public Forecaster withBacktest(int origins) {
        require(origins >= 1, "A backtest needs at least 1 origin", origins);
        return new Forecaster(horizon, method, period, level, origins, zone, resampling);
    }

    /** Follows the clock of this zone, whatever offsets the date-times have. Those that have none count as UTC. */
    public Forecaster withTimeZone(ZoneId zone) {
        return new Forecaster(horizon, method, period, level, origins, Optional.of(zone), resampling);
    }

    /** Forecasts the sum of the rows in each minute, hour, day, week, month or year. A step without rows is 0. */
    public Forecaster withSumPer(ChronoUnit step) {
        return new Forecaster(horizon, method, period, level, origins, zone, Optional.of(new Resampling(step, true)));
    }

    /** Forecasts the mean of the rows in each such step. A step without rows is missing. */
    public Forecaster withMeanPer(ChronoUnit step) {
        return new Forecaster(horizon, method, period, level, origins, zone, Optional.of(new Resampling(step, false)));
    }

    private static void require(boolean holds, String rule, Number given) {
        if (!holds) {
            throw new TesseraException(rule + ", not " + given + ".");
        }
    }

    public int horizon() {
        return horizon;
    }

    public ForecastMethod method() {
        return method;
    }

    public double level() {
        return level;
    }

    /** The origins of the backtest; 0 without one. */
    public int origins() {
        return origins;
    }

    int periodOr(int usual) {
        return period.orElse(usual);
    }

    /** Forecasts evenly spaced values, with NaN where missing. They have no season unless a period is given. Local. */
    public Forecast forecast(double[] values) {
        return PreparedSeries.of(values, periodOr(1), method).forecast(method, horizon, level);
    }

    /** The indices of the values that {@link #forecast(double[])} sets aside. Only {@link ForecastMethod#AUTO} has any. Local. */
    public int[] outliers(double[] values) {
        return PreparedSeries.outliers(values, periodOr(1), method);
    }

    /** Scores such values from the origins of {@link #withBacktest}. Local. */
    public Backtest backtest(double[] values) {
        return Backtest.of(values, periodOr(1), this);
    }

    /**
     * Forecasts a table that holds one series, in any order of rows. One rank does the work. Collective.
     *
     * @throws TesseraException if the series cannot be forecast
     */
    public Forecasts forecast(Table table, String time, String value) {
        checkColumns(table, List.of(), time, value);
        String key = table.resolve(time) + "," + table.resolve(value);
        Groups whole = table.select(time, value)
                .with(key, NumberColumn.of(new double[table.localRowCount()]))
                .partitionBy(key)
                .withProgress((_, _) -> {})
                .withoutFailureReport();
        Forecasts forecasts = forecast(whole, List.of(), time, value);
        for (Failure failure : forecasts.failures()) {
            throw new TesseraException(failure.problem(), failure.remedies().toArray(Remedy[]::new));
        }
        return forecasts;
    }

    /** Forecasts each group from its own last time. A group that fails does not stop the others. Collective. */
    public Forecasts forecast(Groups groups, String time, String value) {
        checkColumns(groups.table(), groups.keys(), time, value);
        return forecast(groups, groups.keys(), time, value);
    }

    private Forecasts forecast(Groups groups, List<String> keys, String time, String value) {
        SeriesCalendar calendar = new SeriesCalendar(groups, time, value, zone, resampling);
        List<SeriesResult> results = groups.map(
                group -> SeriesResult.of(calendar.space(group.rows()), calendar.time(), this),
                (_, failure) -> SeriesResult.failed(failure),
                SeriesResult.CODEC);
        return new Forecasts(this, groups, keys, groups.table().resolve(value), calendar, results);
    }

    private static void checkColumns(Table table, List<String> keys, String time, String value) {
        String name = table.resolve(value);
        if (Stream.concat(keys.stream(), Stream.of(table.resolve(time), name))
                        .distinct()
                        .count()
                < keys.size() + 2) {
            throw new TesseraException("The time, the value and the keys must be different columns.");
        }
        if (table.rowCount() == 0) {
            throw new TesseraException("The table has no rows to forecast from.");
        }
        StrayText.find(table, name).ifPresent(stray -> {
            Remedy[] dropUnit = stray.remedies(name);
            Remedy skip = Remedy.of(Reading.MISSING, stray.value()).when("If it stands for a missing value");
            throw new TesseraException(
                    "Column '" + name + "' must hold numbers, but has '" + Excerpt.of(stray.value()) + "' at "
                            + stray.place() + ".",
                    dropUnit.length > 0 ? dropUnit : new Remedy[] {skip});
        });
        ColumnType type = table.type(name);
        if (type == ColumnType.TEXT || type.isTemporal()) {
            throw new TesseraException("Column '" + name + "' must hold numbers, but its type is " + type + ".");
        }
    }
}
