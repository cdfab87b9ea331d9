package tessera.forecast;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.farm.Failure;
import tessera.forecast.time.SeriesCalendar;
import tessera.table.Column;
import tessera.table.Groups;
import tessera.table.NumberColumn;
import tessera.table.RowZones;
import tessera.table.Table;
import tessera.table.TextColumn;

/** The forecasts of a table's series. Each rank holds those of its own groups, and nothing depends on the number of ranks. */
public final class Forecasts {
    private static final int OUTLIERS_NAMED = 5;

    private final Forecaster forecaster;
    private final Groups groups;
    private final Communicator world;
    private final List<String> keys;
    private final String value;
    private final SeriesCalendar calendar;
    private final List<SeriesResult> results;

    /** The local groups that have a forecast. */
    private final int[] succeeded;

    private final List<Failure> failures;

    Forecasts(
            Forecaster forecaster,
            Groups groups,
            List<String> keys,
            String value,
            SeriesCalendar calendar,
            List<SeriesResult> results) {
        this.forecaster = forecaster;
        this.groups = groups;
        this.keys = keys;
        this.value = value;
        this.calendar = calendar;
        this.results = results;
        world = groups.table().communicator();
        succeeded = IntStream.range(0, results.size())
                .filter(group -> results.get(group).failure().isEmpty())
                .toArray();
        failures = groups.gatherFailures(
                results.stream().flatMap(result -> result.failure().stream()).toList());
    }

    public Communicator communicator() {
        return world;
    }

    /** The settings that made them. */
    public Forecaster forecaster() {
        return forecaster;
    }

    /** The name of the column that was forecast. */
    public String value() {
        return value;
    }

    /** The number of series on all ranks, with those that failed. */
    public long count() {
        return groups.count();
    }

    /** The series that have no forecast, in key order. Replicated. */
    public List<Failure> failures() {
        return failures;
    }

    /**
     * A row for each series and step: the keys, the time, {@code forecast}, {@code low}, {@code high} and {@code model}. Where
     * a key or the time has such a name, ours gets {@code forecast_} in front. Collective.
     */
    public Table table() {
        int horizon = forecaster.horizon();
        long[] ticks = mine().flatMapToLong(
                        result -> LongStream.of(result.ticks()).skip(1))
                .toArray();
        int[] rows = IntStream.of(succeeded)
                .flatMap(group -> IntStream.range(0, horizon).map(_ -> group))
                .toArray();
        Map<String, Column> columns = keyColumns(rows);
        Column times = calendar.time().column(ticks);
        RowZones zones = RowZones.of(
                TextColumn.of(mine().flatMap(result -> result.zones().stream()).toArray(String[]::new)));
        columns.put(
                calendar.time().name(),
                world.any(zones.ids() != null)
                        ? ((NumberColumn) times).inZones(new RowZones(zones.ids(), true))
                        : times);
        add(columns, "forecast", steps(Forecast::mean));
        add(columns, "low", steps(Forecast::low));
        add(columns, "high", steps(Forecast::high));
        Stream<String> models = results.stream().map(result -> result.forecast().model());
        add(columns, "model", TextColumn.of(models.toArray(String[]::new)).take(rows));
        return build(columns);
    }

    /** A row for each series: the keys, and the components of its {@link Backtest}. Collective. */
    public Table scores() {
        Map<String, Column> columns = keyColumns(succeeded);
        add(columns, "origins", scores(backtest -> (double) backtest.origins()));
        add(columns, "mase", scores(Backtest::mase));
        add(columns, "coverage", scores(Backtest::coverage));
        add(columns, "naive_mase", scores(Backtest::naiveMase));
        add(columns, "naive_coverage", scores(Backtest::naiveCoverage));
        return build(columns);
    }

    private Column scores(ToDoubleFunction<Backtest> score) {
        return NumberColumn.of(
                mine().map(SeriesResult::backtest).mapToDouble(score).toArray());
    }

    private Column steps(Function<Forecast, double[]> part) {
        return NumberColumn.of(mine().map(SeriesResult::forecast)
                .map(part)
                .flatMapToDouble(DoubleStream::of)
                .toArray());
    }

    private Stream<SeriesResult> mine() {
        return IntStream.of(succeeded).mapToObj(results::get);
    }

    private Map<String, Column> keyColumns(int[] localGroups) {
        Table distinct = groups.summarise();
        Map<String, Column> columns = new LinkedHashMap<>();
        keys.forEach(key -> columns.put(key, distinct.column(key).take(localGroups)));
        return columns;
    }

    private static void add(Map<String, Column> columns, String name, Column column) {
        if (columns.putIfAbsent(name, column) != null) {
            add(columns, "forecast_" + name, column);
        }
    }

    private Table build(Map<String, Column> columns) {
        Table.Builder table = Table.builder(world);
        columns.forEach(table::add);
        return table.build();
    }

    /** The mean scores of all series, if a backtest was asked for and some origin could be scored. Collective. */
    public Optional<Backtest> backtest() {
        return Optional.of(Backtest.overSeries(
                        world, mine().map(SeriesResult::backtest).toList()))
                .filter(scores -> scores.origins() > 0);
    }

    /** Sentences on the steps and periods that were taken, and on what a reader of the table might not expect. Collective. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        spacings().forEach((spacing, series) -> notes.add(subject(series) + spacing + "."));
        notes.addAll(calendar.notes());
        noteOutliers(notes);
        long latest = world.allreduce(
                mine().mapToLong(result -> result.ticks()[0]).max().orElse(Long.MIN_VALUE), Op.MAX);
        note(
                notes,
                result -> result.ticks()[0] < latest,
                "an earlier end than the table. Each is forecast from its own last time.");
        note(
                notes,
                result -> DoubleStream.of(result.forecast().mean()).anyMatch(Double::isNaN),
                "no values on some weekday, or at another position of the cycle, so those forecasts are empty. If a"
                        + " closed day means 0, add rows with 0, or take the sum per step.");
        note(
                notes,
                result -> forecaster.origins() > 0 && result.backtest().origins() < forecaster.origins(),
                "too little history, or too little change, to score every origin of the backtest.");
        return notes;
    }

    private void noteOutliers(List<String> notes) {
        long count = world.allreduce(
                mine().mapToLong(result -> result.outliers().size()).sum(), Op.SUM);
        List<String> first = IntStream.of(succeeded)
                .boxed()
                .flatMap(group -> results.get(group).outliers().stream()
                        .map(outlier -> outlier + (keys.isEmpty() ? "" : " for " + groups.local(group))))
                .limit(OUTLIERS_NAMED)
                .toList();
        String named = world.allgatherStrings(first).stream()
                .flatMap(List::stream)
                .limit(OUTLIERS_NAMED)
                .collect(joining("; "));
        note(
                notes,
                result -> !result.outliers().isEmpty(),
                "outliers, which were set aside: " + named
                        + (count > OUTLIERS_NAMED ? "; and " + (count - OUTLIERS_NAMED) + " more." : "."));
    }

    private Map<String, Long> spacings() {
        List<String> counted = mine().collect(groupingBy(SeriesResult::spacing, counting())).entrySet().stream()
                .map(entry -> entry.getValue() + " " + entry.getKey())
                .toList();
        Map<String, Long> all = new TreeMap<>();
        world.allgatherStrings(counted).stream()
                .flatMap(List::stream)
                .map(entry -> entry.split(" ", 2))
                .forEach(words -> all.merge(words[1], Long.parseLong(words[0]), Long::sum));
        return all;
    }

    private void note(List<String> notes, Predicate<SeriesResult> applies, String what) {
        long series = world.allreduce(mine().filter(applies).count(), Op.SUM);
        if (series > 0) {
            notes.add(subject(series) + what);
        }
    }

    private String subject(long series) {
        return keys.isEmpty()
                ? "The series has "
                : String.format(Locale.ROOT, "%,d series %s ", series, series == 1 ? "has" : "have");
    }

    /** The first series in key order that have a forecast, at most so many. Collective; replicated. */
    public List<SeriesChart> charts(int most) {
        long before = world.exclusiveScan(succeeded.length, Op.SUM);
        List<String> mine = IntStream.of(succeeded)
                .limit(Math.max(0, most - before))
                .mapToObj(group -> SeriesChart.encode(
                        keys.isEmpty() ? "" : groups.local(group).toString(),
                        calendar.space(groups.local(group).rows()),
                        calendar.time(),
                        results.get(group),
                        forecaster))
                .toList();
        return world.allgatherStrings(mine).stream()
                .flatMap(List::stream)
                .map(SeriesChart::decode)
                .toList();
    }
}
