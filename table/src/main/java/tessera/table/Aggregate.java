package tessera.table;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * One number for each group, for {@link Groups#summarise}. Missing values are left out, and what does not exist, such as
 * the mean of no values, is missing. The result is named like {@code mean_price} unless {@link #as} names it.
 */
public final class Aggregate {
    /** Makes a value of each group. Group k has the local rows from {@code starts[k]} up to {@code starts[k + 1]}. */
    interface Reduction {
        Column apply(Table table, int[] starts);
    }

    final String name;
    final Reduction reduction;

    private Aggregate(String name, Reduction reduction) {
        this.name = name;
        this.reduction = reduction;
    }

    /** The number of rows, named {@code n}. */
    public static Aggregate count() {
        return new Aggregate(
                "n",
                (_, starts) -> NumberColumn.of(groups(starts)
                        .mapToDouble(k -> starts[k + 1] - starts[k])
                        .toArray()));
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

    /** The least value, in the column's own type and with all its digits. */
    public static Aggregate min(String column) {
        return extreme("min_" + column, column, ExtremeRow.LEAST);
    }

    public static Aggregate max(String column) {
        return extreme("max_" + column, column, ExtremeRow.GREATEST);
    }

    private static Aggregate extreme(String name, String column, ExtremeRow wanted) {
        return new Aggregate(name, (table, starts) -> {
            Column values = table.numeric(column);
            return values.take(groups(starts)
                    .map(k -> wanted.among(values, starts[k], starts[k + 1]))
                    .toArray());
        });
    }

    /** Any function of a group's values. It gets them in row order, in an array that it may change. */
    public static Aggregate of(String name, String column, ToDoubleFunction<double[]> function) {
        return new Aggregate(name, (table, starts) -> {
            double[] values = table.numbers(column);
            return NumberColumn.of(groups(starts)
                    .mapToDouble(k -> function.applyAsDouble(Arrays.stream(values, starts[k], starts[k + 1])
                            .filter(value -> !Double.isNaN(value))
                            .toArray()))
                    .toArray());
        });
    }

    public Aggregate as(String newName) {
        return new Aggregate(newName, reduction);
    }

    private static IntStream groups(int[] starts) {
        return IntStream.range(0, starts.length - 1);
    }

    private static double mean(double[] values) {
        return Arrays.stream(values).average().orElse(Double.NaN);
    }
}
