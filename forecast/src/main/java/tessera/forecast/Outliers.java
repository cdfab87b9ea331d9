package tessera.forecast;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tessera.forecast.model.Series;

/**
 * Finds isolated gross outliers: values far outside the range of both their neighbours and the same position in nearby cycles.
 * A level shift or a seasonal peak has company there. An outlier only widens the others' ranges, so it never implicates them.
 */
final class Outliers {
    private static final int FEWEST_VALUES = 8;
    private static final int NEIGHBOURS = 3;

    /** In units of {@link #largeChange}. For Gaussian noise this is over 11 standard deviations. */
    private static final double GROSS = 5;

    /** The last value may open a new level, so it must also be this many times the size of its neighbours. */
    private static final double GROSS_AT_END = 10;

    private Outliers() {}

    /** Their indices, ascending. */
    static int[] in(Series series) {
        double[] values = series.values();
        int[] present = IntStream.range(0, values.length)
                .filter(t -> !Double.isNaN(values[t]))
                .toArray();
        if (present.length < FEWEST_VALUES) {
            return new int[0];
        }
        double change = Math.min(largeChange(series, 1), largeChange(series, series.period()));
        int[] gross = IntStream.range(0, present.length)
                .filter(i -> isGross(series, present, i, 1, change) || isGross(series, present, i, -1, change))
                .map(i -> present[i])
                .toArray();
        return IntStream.of(gross).filter(t -> !recurs(values, gross, t)).toArray();
    }

    /** The 90th percentile of the changes that are not 0, short of the two that one outlier makes. Infinite if they are too few. */
    private static double largeChange(Series series, int lag) {
        double[] sizes = DoubleStream.of(series.difference(lag).observed())
                .map(Math::abs)
                .filter(size -> size > 0)
                .sorted()
                .toArray();
        return sizes.length < 5 ? Double.POSITIVE_INFINITY : sizes[sizes.length - 1 - Math.max(2, sizes.length / 10)];
    }

    /** Whether the i-th value present is far above the others, for a {@code side} of 1, or far below them, for -1. */
    private static boolean isGross(Series series, int[] present, int i, double side, double change) {
        double[] values = series.values();
        int t = present[i];
        double[] near = IntStream.rangeClosed(Math.max(0, i - NEIGHBOURS), Math.min(present.length - 1, i + NEIGHBOURS))
                .filter(k -> k != i)
                .mapToDouble(k -> side * values[present[k]])
                .sorted()
                .toArray();
        // One neighbour may be an outlier too, but two such values at the end are more likely a new level.
        double bound = near[near.length - (i < present.length - 2 ? 2 : 1)];
        for (long s = t - 2L * series.period();
                series.period() > 1 && s <= t + 2L * series.period();
                s += series.period()) {
            bound = s != t && s >= 0 && s < values.length && side * values[(int) s] > bound
                    ? side * values[(int) s]
                    : bound;
        }
        double level = near[(near.length - 1) / 2];
        double excess = side * values[t] - bound;
        // A series that hardly ever changes is judged by its level, and rare demand among zeros is never an outlier.
        double least = Double.isFinite(change) || level == 0 ? GROSS * change : Math.abs(level);
        return excess > Math.max(least, bound - level)
                && (i < present.length - 1 || Math.abs(values[t]) > GROSS_AT_END * Math.abs(bound));
    }

    /** Whether peaks of about this size come at even intervals, as paydays do, or too often to be accidents. */
    private static boolean recurs(double[] values, int[] gross, int t) {
        int[] alike = Arrays.stream(gross)
                .filter(s -> Math.abs(values[s] - values[t]) <= Math.abs(values[t]) / 2)
                .toArray();
        var gaps = IntStream.range(1, alike.length)
                .map(k -> alike[k] - alike[k - 1])
                .summaryStatistics();
        return (alike.length >= 3 && gaps.getMax() <= 1.25 * gaps.getMin())
                || alike.length > Math.max(4, values.length / 50);
    }
}
