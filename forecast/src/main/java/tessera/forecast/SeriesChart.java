package tessera.forecast;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import tessera.forecast.time.SpacedSeries;
import tessera.forecast.time.TimeColumn;

/**
 * What a plot of one series shows.
 *
 * @param key its group in words; empty for a table that is one series
 * @param times a label for each step of the history, then for each of the forecast
 * @param history the latest values, with NaN in a gap and for an outlier
 * @param outliers the values that were set aside, each with its time
 */
@SuppressWarnings("ArrayRecordComponent") // The array is the caller's to keep.
public record SeriesChart(
        String key, List<String> times, double[] history, Forecast forecast, Backtest backtest, List<String> outliers) {
    /** A chart shows this many horizons of history, within the limits below. */
    private static final int HORIZONS = 6;

    private static final int FEWEST_STEPS = 60;
    private static final int MOST_STEPS = 1000;

    /** A chart as text for other ranks: its parts on lines of their own. The key, which may hold anything, is last. */
    static String encode(String key, SpacedSeries series, TimeColumn time, SeriesResult result, Forecaster forecaster) {
        int horizon = result.forecast().mean().length;
        int length = series.values().length;
        int shown = Math.min(length, Math.clamp((long) HORIZONS * horizon, FEWEST_STEPS, MOST_STEPS));
        var lines = new ArrayList<>(result.encode());
        lines.add(LongStream.rangeClosed(1 - shown, horizon)
                .map(h -> h > 0 ? series.localAfter(h) : series.tickAfter().applyAsLong(h))
                .mapToObj(time::text)
                .collect(joining("\t")));
        double[] kept = PreparedSeries.withoutOutliers(
                series.values(), forecaster.periodOr(series.step().usualPeriod()), forecaster.method());
        lines.add(SeriesResult.encode(Arrays.copyOfRange(kept, length - shown, length)));
        lines.add(key);
        return String.join("\n", lines);
    }

    static SeriesChart decode(String text) {
        int parts = SeriesResult.WORDS;
        List<String> lines = List.of(text.split("\n", parts + 3));
        SeriesResult result = SeriesResult.decode(lines.subList(0, parts));
        return new SeriesChart(
                lines.getLast(),
                List.of(lines.get(parts).split("\t")),
                SeriesResult.numbers(lines.get(parts + 1)),
                result.forecast(),
                result.backtest(),
                result.outliers());
    }
}
