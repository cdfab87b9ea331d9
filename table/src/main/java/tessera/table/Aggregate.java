package tessera.table;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * One number for each group, for {@link Groups#summarise}. Missing values are left out, and what does not exist, such as
 * the mean of no values, is missing. The result is named like {@code mean_price} unless {@link #as} names it.
 */
public final class Aggregate {
    final String name;
    final Optional<String> column;
    final ToDoubleFunction<double[]> function;

    /** Whether the result is in the column's own units, so that the least of some dates is a date. */
    final boolean keepsType;

    private Aggregate(String name, Optional<String> column, ToDoubleFunction<double[]> function, boolean keepsType) {
        this.name = name;
        this.column = column;
        this.function = function;
        this.keepsType = keepsType;
    }

    /** The number of rows, named {@code n}. */
    public static Aggregate count() {
        return new Aggregate("n", Optional.empty(), values -> values.length, false);
    }

    /** The number of values that a numeric column has. */
    public static Aggregate count(String column) {
        return of("n_" + column, column, values -> values.length);
    }

    public static Aggregate sum(String column) {
        return of("sum_" + column, column, values -> Arrays.stream(values).sum());
    }

    public static Aggregate mean(String column) {
        return of("mean_" + column, column, Aggregate::mean);
    }

    /** The standard deviation, with n − 1 in the denominator. */
    public static Aggregate sd(String column) {
        return of("sd_" + column, column, values -> {
            double mean = mean(values);
            double squares = Arrays.stream(values)
                    .map(value -> (value - mean) * (value - mean))
                    .sum();
            return values.length < 2 ? Double.NaN : Math.sqrt(squares / (values.length - 1));
        });
    }

    public static Aggregate median(String column) {
        return of("median_" + column, column, values -> {
            Arrays.sort(values);
            int n = values.length;
            return n == 0 ? Double.NaN : values[(n - 1) / 2] / 2 + values[n / 2] / 2;
        });
    }

    public static Aggregate min(String column) {
        return new Aggregate(
                "min_" + column,
                Optional.of(column),
                values -> Arrays.stream(values).min().orElse(Double.NaN),
                true);
    }

    public static Aggregate max(String column) {
        return new Aggregate(
                "max_" + column,
                Optional.of(column),
                values -> Arrays.stream(values).max().orElse(Double.NaN),
                true);
    }

    /** Any function of a group's values. It gets them in row order, in an array that it may change. */
    public static Aggregate of(String name, String column, ToDoubleFunction<double[]> function) {
        return new Aggregate(name, Optional.of(column), function, false);
    }

    public Aggregate as(String newName) {
        return new Aggregate(newName, column, function, keepsType);
    }

    private static double mean(double[] values) {
        return Arrays.stream(values).average().orElse(Double.NaN);
    }
}
