package tessera.forecast;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tessera.comm.TesseraException;
import tessera.forecast.model.Models;
import tessera.forecast.model.Naive;
import tessera.forecast.model.Predictive;
import tessera.forecast.model.Series;

/**
 * A user's series as the models need it: without closed positions, without missing values at its ends, and scaled by a
 * power of two so that squares neither overflow nor vanish. It undoes all that in their forecasts.
 */
final class PreparedSeries {
    private final int length;
    private final ClosedPositions closed;
    private final int exponent;
    private final double floor;
    private final Series series;

    /** The open steps after the last observation, which the models must forecast too. */
    private final int trailing;

    PreparedSeries(double[] values, int period) {
        var range =
                DoubleStream.of(values).filter(value -> !Double.isNaN(value)).summaryStatistics();
        double largest = Math.max(range.getMax(), -range.getMin());
        if (range.getCount() == 0 || Double.isInfinite(largest)) {
            throw new TesseraException(range.getCount() == 0 ? "The series has no values." : "A value is infinite.");
        }
        length = values.length;
        closed = new ClosedPositions(values, period);
        exponent = Math.getExponent(largest);
        floor = range.getMin() < 0 ? Double.NEGATIVE_INFINITY : 0;
        double[] open = IntStream.range(0, length)
                .filter(closed::isOpen)
                .mapToDouble(t -> Math.scalb(values[t], -exponent))
                .dropWhile(Double::isNaN)
                .toArray();
        int end = open.length;
        while (Double.isNaN(open[end - 1])) {
            end--;
        }
        trailing = open.length - end;
        series = new Series(Arrays.copyOf(open, end), closed.openPeriod());
    }

    /** The series as a method sees it: {@code AUTO} takes outliers for missing values. */
    static PreparedSeries of(double[] values, int period, ForecastMethod method) {
        return new PreparedSeries(withoutOutliers(values, period, method), period);
    }

    static double[] withoutOutliers(double[] values, int period, ForecastMethod method) {
        double[] kept = values.clone();
        IntStream.of(outliers(values, period, method)).forEach(t -> kept[t] = Double.NaN);
        return kept;
    }

    static int[] outliers(double[] values, int period, ForecastMethod method) {
        if (method != ForecastMethod.AUTO || DoubleStream.of(values).anyMatch(Double::isInfinite)) {
            return new int[0];
        }
        var closed = new ClosedPositions(values, period);
        int[] open = IntStream.range(0, values.length).filter(closed::isOpen).toArray();
        var series = new Series(IntStream.of(open).mapToDouble(t -> values[t]).toArray(), closed.openPeriod());
        return IntStream.of(Outliers.in(series)).map(i -> open[i]).toArray();
    }

    /** A season needs two cycles, most of them observed. */
    boolean hasEnoughCycles() {
        long period = series.period();
        return series.length() >= 2 * period && 2L * series.observed().length >= 3 * period;
    }

    Forecast forecast(ForecastMethod method, int horizon, double level) {
        int ahead = stepsAhead(horizon);
        Series modelled = hasEnoughCycles() ? series : series.withoutSeason();
        List<Predictive> models = Models.isTrivial(series)
                ? List.of(Naive.predict(series.withoutSeason(), ahead))
                : switch (method) {
                    case AUTO -> Models.combination(modelled, ahead);
                    case ETS -> List.of(Models.ets(modelled, ahead));
                    case ARIMA -> List.of(Models.arima(modelled, ahead));
                    case THETA -> List.of(Models.theta(modelled, ahead));
                    case STL -> List.of(Models.stl(modelled, ahead));
                };
        Forecast forecast = average(models, horizon, level);
        for (int h = 0; h < horizon; h++) {
            if (closed.isOpen(length + h) && !Double.isFinite(forecast.mean()[h])) {
                throw new TesseraException("The forecast is too large for a number. Give the values in a larger unit.");
            }
        }
        return forecast;
    }

    /** The series must be longer than its period. */
    Forecast seasonalNaive(int horizon, double level) {
        return average(List.of(Naive.predict(series, stepsAhead(horizon))), horizon, level);
    }

    private int stepsAhead(int horizon) {
        return trailing
                + (int) IntStream.range(length, length + horizon)
                        .filter(closed::isOpen)
                        .count();
    }

    /** Averages the models' means, and their limits likewise (Lichtendahl, Grushka-Cockayne and Winkler, 2013). */
    private Forecast average(List<Predictive> models, int horizon, double level) {
        List<double[]> margins =
                models.stream().map(model -> model.margins(level)).toList();
        var forecast = new Forecast(
                new double[horizon],
                new double[horizon],
                new double[horizon],
                models.stream().map(Predictive::model).collect(joining(" + ")));
        int step = trailing;
        for (int h = 0; h < horizon; h++) {
            double mean = closed.value(length + h);
            double margin = 0;
            if (closed.isOpen(length + h)) {
                mean = 0;
                for (int k = 0; k < models.size(); k++) {
                    mean += models.get(k).mean()[step] / models.size();
                    margin += margins.get(k)[step] / models.size();
                }
                step++;
            }
            // The interval moves up with a forecast that the floor raises, or it could shrink to nothing.
            mean = Math.max(floor, mean);
            forecast.mean()[h] = Math.scalb(mean, exponent);
            forecast.low()[h] = Math.scalb(Math.max(floor, mean - margin), exponent);
            forecast.high()[h] = Math.scalb(mean + margin, exponent);
        }
        return forecast;
    }
}
