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

    /** Sums up the first {@code count} values, none of them missing, in an array that it may change. */
    private interface Statistic {
        double of(double[] values, int count);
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
        return ofValues("n_" + column, column, (_, count) -> count);
    }

    public static Aggregate sum(String column) {
        return ofValues("sum_" + column, column, Aggregate::sum);
    }

    public static Aggregate mean(String column) {
        return ofValues("mean_" + column, column, (values, count) -> sum(values, count) / count);
    }

    /** The standard deviation, with n − 1 in the denominator. */
    public static Aggregate sd(String column) {
        return ofValues("sd_" + column, column, (values, count) -> {
            double mean = sum(values, count) / count;
            for (int k = 0; k < count; k++) {
                values[k] = (values[k] - mean) * (values[k] - mean);
            }
            return count < 2 ? Double.NaN : Math.sqrt(sum(values, count) / (count - 1));
        });
    }

    public static Aggregate median(String column) {
        return ofValues("median_" + column, column, (values, count) -> {
            Arrays.sort(values, 0, count);
            return count == 0 ? Double.NaN : values[(count - 1) / 2] / 2 + values[count / 2] / 2;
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
        return ofValues(name, column, (values, count) -> function.applyAsDouble(Arrays.copyOf(values, count)));
    }

    private static Aggregate ofValues(String name, String column, Statistic statistic) {
        return new Aggregate(name, (table, starts) -> {
            double[] values = table.numbers(column);
            var results = new double[starts.length - 1];
            var present = new double[0];
            for (int k = 0; k < results.length; k++) {
                present = present.length < starts[k + 1] - starts[k] ? new double[starts[k + 1] - starts[k]] : present;
                int count = 0;
                for (int row = starts[k]; row < starts[k + 1]; row++) {
                    present[count] = values[row];
                    count += Double.isNaN(values[row]) ? 0 : 1;
                }
                results[k] = statistic.of(present, count);
            }
            return NumberColumn.of(results);
        });
    }

    public Aggregate as(String newName) {
        return new Aggregate(newName, reduction);
    }

    private static IntStream groups(int[] starts) {
        return IntStream.range(0, starts.length - 1);
    }

    /** As if added in doubled precision: the rounding error of each addition is found exactly, by Knuth's two-sum. */
    private static double sum(double[] values, int count) {
        double sum = 0;
        double lost = 0;
        for (int k = 0; k < count; k++) {
            double next = sum + values[k];
            double added = next - sum;
            lost += (sum - (next - added)) + (values[k] - added);
            sum = next;
        }
        return Double.isFinite(lost) ? sum + lost : sum;
    }
}
