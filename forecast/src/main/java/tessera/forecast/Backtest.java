package tessera.forecast;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.forecast.model.Series;

/**
 * How forecasts from earlier origins fared, beside the seasonal naive forecast. Each score is a mean over a series' origins,
 * and for a table then over its series. The scores are NaN if there was no origin to score.
 *
 * @param origins how many forecasts were scored
 * @param mase the mean absolute error, over the mean absolute change across one period before the origin
 * @param coverage the share of the values that fell within their prediction intervals
 */
public record Backtest(long origins, double mase, double coverage, double naiveMase, double naiveCoverage) {
    static final Backtest NONE = new Backtest(0, Double.NaN, Double.NaN, Double.NaN, Double.NaN);

    /** Refits at origins that lie one horizon apart, the last of them one horizon before the end. */
    static Backtest of(double[] values, int period, Forecaster forecaster) {
        List<Backtest> scored = new ArrayList<>();
        int origin = values.length - forecaster.horizon();
        for (int k = 0; k < forecaster.origins() && origin > period; k++, origin -= forecaster.horizon()) {
            atOrigin(values, origin, period, forecaster).ifPresent(scored::add);
        }
        return mean(score -> scored.stream().mapToDouble(score).average().orElse(Double.NaN), scored.size());
    }

    /** Empty if the past never changes across a period, so that MASE has no scale, or if nothing after it is observed. */
    private static Optional<Backtest> atOrigin(double[] values, int origin, int period, Forecaster forecaster) {
        double[] past = Arrays.copyOf(values, origin);
        double[] actual = Arrays.copyOfRange(values, origin, origin + forecaster.horizon());
        double scale = DoubleStream.of(
                        new Series(past, period).difference(period).observed())
                .map(Math::abs)
                .average()
                .orElse(0);
        if (scale == 0) {
            return Optional.empty();
        }
        Forecast ours = PreparedSeries.of(past, period, forecaster.method())
                .forecast(forecaster.method(), actual.length, forecaster.level());
        Forecast naive = new PreparedSeries(past, period).seasonalNaive(actual.length, forecaster.level());
        int[] steps = IntStream.range(0, actual.length)
                .filter(h -> !Double.isNaN(actual[h]) && !Double.isNaN(naive.mean()[h]))
                .toArray();
        ToDoubleFunction<Forecast> mase = forecast -> IntStream.of(steps)
                        .mapToDouble(h -> Math.abs(actual[h] - forecast.mean()[h]))
                        .sum()
                / steps.length
                / scale;
        ToDoubleFunction<Forecast> coverage = forecast -> (double) IntStream.of(steps)
                        .filter(h -> forecast.low()[h] <= actual[h] && actual[h] <= forecast.high()[h])
                        .count()
                / steps.length;
        return Optional.of(new Backtest(
                        1,
                        mase.applyAsDouble(ours),
                        coverage.applyAsDouble(ours),
                        mase.applyAsDouble(naive),
                        coverage.applyAsDouble(naive)))
                .filter(scores -> Double.isFinite(scores.mase + scores.naiveMase));
    }

    /** The mean over all ranks' series. Its sums are exact, so that they do not depend on the ranks. Collective. */
    static Backtest overSeries(Communicator world, List<Backtest> mine) {
        List<Backtest> scored =
                mine.stream().filter(series -> series.origins > 0).toList();
        long series = world.allreduce((long) scored.size(), Op.SUM);
        long origins =
                world.allreduce(scored.stream().mapToLong(Backtest::origins).sum(), Op.SUM);
        if (series == 0) {
            return NONE;
        }
        return mean(
                score -> {
                    BigDecimal sum = scored.stream()
                            .map(one -> new BigDecimal(score.applyAsDouble(one)))
                            .reduce(BigDecimal.ZERO, BigDecimal::add);
                    return world.allgatherStrings(List.of(sum.toString())).stream()
                            .map(words -> new BigDecimal(words.getFirst()))
                            .reduce(BigDecimal.ZERO, BigDecimal::add)
                            .divide(BigDecimal.valueOf(series), MathContext.DECIMAL128)
                            .doubleValue();
                },
                origins);
    }

    private static Backtest mean(ToDoubleFunction<ToDoubleFunction<Backtest>> meanOf, long origins) {
        return new Backtest(
                origins,
                meanOf.applyAsDouble(Backtest::mase),
                meanOf.applyAsDouble(Backtest::coverage),
                meanOf.applyAsDouble(Backtest::naiveMase),
                meanOf.applyAsDouble(Backtest::naiveCoverage));
    }
}
