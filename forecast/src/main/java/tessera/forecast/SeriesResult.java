package tessera.forecast;

import static java.util.stream.Collectors.joining;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tessera.comm.farm.Codec;
import tessera.comm.farm.Failure;
import tessera.forecast.time.SpacedSeries;
import tessera.forecast.time.TimeColumn;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.text.ByteMessages;

/**
 * What became of one group. One that failed has a forecast of no steps.
 *
 * @param spacing its step and period, in words
 * @param ticks its last time, then the times of the forecast
 * @param zones the time zone in which to show each time of the forecast
 * @param outliers the values that were set aside, each with its time
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares results.
record SeriesResult(
        String spacing,
        long[] ticks,
        List<String> zones,
        List<String> outliers,
        Forecast forecast,
        Backtest backtest,
        Optional<Failure> failure) {
    /** How many strings encode a result. A failure adds its own. */
    static final int WORDS = 10;

    static final Codec<SeriesResult> CODEC =
            Codec.BYTES.as(result -> ByteMessages.encode(result.encode()), bytes -> decode(ByteMessages.decode(bytes)));

    static SeriesResult of(SpacedSeries series, TimeColumn time, Forecaster forecaster) {
        int period = forecaster.periodOr(series.step().usualPeriod());
        var prepared = PreparedSeries.of(series.values(), period, forecaster.method());
        int[] places = IntStream.rangeClosed(1, forecaster.horizon())
                .map(h -> series.placeAfter(h, period) - 1)
                .toArray();
        Forecast all = prepared.forecast(
                forecaster.method(), IntStream.of(places).max().orElseThrow() + 1, forecaster.level());
        UnaryOperator<double[]> pick =
                values -> IntStream.of(places).mapToDouble(h -> values[h]).toArray();
        String season = period == 1
                ? "no season (period 1)"
                : "a period of " + period + (prepared.hasEnoughCycles() ? "" : ", but too few cycles to fit a season");
        return new SeriesResult(
                "a step of " + series.step() + " and " + season + clock(series.clock()),
                LongStream.rangeClosed(0, forecaster.horizon())
                        .map(series::instantAfter)
                        .toArray(),
                LongStream.rangeClosed(1, forecaster.horizon())
                        .mapToObj(series::zoneAfter)
                        .toList(),
                IntStream.of(PreparedSeries.outliers(series.values(), period, forecaster.method()))
                        .mapToObj(t -> NumberColumn.format(ColumnType.NUMBER, series.values()[t]) + " at "
                                + time.text(series.tickAfter().applyAsLong(t + 1L - series.values().length)))
                        .toList(),
                new Forecast(pick.apply(all.mean()), pick.apply(all.low()), pick.apply(all.high()), all.model()),
                Backtest.of(series.values(), period, forecaster),
                Optional.empty());
    }

    private static String clock(ZoneId zone) {
        return zone.equals(ZoneOffset.UTC)
                ? ""
                : zone instanceof ZoneOffset
                        ? ", in local time. The offset is taken to stay " + zone
                                + "; name the time zone if its clocks change"
                        : ", in local time";
    }

    static SeriesResult failed(Failure failure) {
        var none = new double[0];
        return new SeriesResult(
                "",
                new long[0],
                List.of(),
                List.of(),
                new Forecast(none, none, none, ""),
                Backtest.NONE,
                Optional.of(failure));
    }

    List<String> encode() {
        var words = new ArrayList<>(List.of(
                spacing,
                LongStream.of(ticks).mapToObj(Long::toString).collect(joining(" ")),
                encode(forecast.mean()),
                encode(forecast.low()),
                encode(forecast.high()),
                forecast.model(),
                Long.toString(backtest.origins()),
                encode(backtest.mase(), backtest.coverage(), backtest.naiveMase(), backtest.naiveCoverage()),
                String.join(" ", zones),
                String.join("\t", outliers)));
        failure.ifPresent(cause -> words.addAll(cause.encode()));
        return words;
    }

    static SeriesResult decode(List<String> words) {
        if (words.size() > WORDS) {
            return failed(Failure.decode(words.subList(WORDS, words.size())));
        }
        double[] scores = numbers(words.get(7));
        return new SeriesResult(
                words.get(0),
                Stream.of(words.get(1).split(" ")).mapToLong(Long::parseLong).toArray(),
                List.of(words.get(8).split(" ")),
                words.get(9).isEmpty() ? List.of() : List.of(words.get(9).split("\t")),
                new Forecast(numbers(words.get(2)), numbers(words.get(3)), numbers(words.get(4)), words.get(5)),
                new Backtest(Long.parseLong(words.get(6)), scores[0], scores[1], scores[2], scores[3]),
                Optional.empty());
    }

    static String encode(double... numbers) {
        return DoubleStream.of(numbers).mapToObj(Double::toHexString).collect(joining(" "));
    }

    static double[] numbers(String encoded) {
        return Stream.of(encoded.split(" ")).mapToDouble(Double::parseDouble).toArray();
    }
}
