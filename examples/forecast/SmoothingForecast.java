import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.io.Tables;
import tessera.table.ColumnType;
import tessera.table.Group;
import tessera.table.NumberColumn;
import tessera.table.Table;

/**
 * Forecasts each shop's next 14 days by exponential smoothing with a level and an additive weekly season:
 * {@code ./tessera run examples/forecast/SmoothingForecast.java sales.csv forecast.csv}.
 */
class SmoothingForecast {
    static final int HORIZON = 14;
    static final int WEEK = 7;
    static final double[] RATES = {0.01, 0.02, 0.05, 0.1, 0.2, 0.4};

    void main(String[] args) {
        Spmd.run(args, (world, files) -> {
            Table sales = Tables.read(world, Path.of(files[0]));
            Tables.write(sales.partitionBy("shop").apply(this::forecast).table(), Path.of(files[1]));
        });
    }

    Table forecast(Group shop) {
        double[] dates = shop.rows().numbers("date");
        double[] counts = shop.rows().numbers("customers");
        int days = dates.length;
        if (days < 2 * WEEK
                || IntStream.range(0, days)
                        .anyMatch(day -> dates[day] != dates[0] + day || Double.isNaN(counts[day]))) {
            throw new TesseraException("Smoothing needs a count for every day, in order, for two weeks or more.");
        }
        Smoother best = DoubleStream.of(RATES)
                .boxed()
                .flatMap(alpha -> DoubleStream.of(RATES).mapToObj(gamma -> new Smoother(counts, alpha, gamma)))
                .min(Comparator.comparingDouble(smoother -> smoother.squaredErrors))
                .orElseThrow();
        int[] future = IntStream.range(days, days + HORIZON).toArray();
        return shop.result()
                .add(
                        "date",
                        NumberColumn.of(
                                ColumnType.DATE,
                                IntStream.of(future)
                                        .mapToDouble(day -> dates[0] + day)
                                        .toArray()))
                .numbers(
                        "forecast",
                        IntStream.of(future).mapToDouble(best::expected).toArray())
                .build();
    }

    /** Starts from the first week. Each later day's error then moves the level by α of it, and the season by γ. */
    static class Smoother {
        final double[] season = new double[WEEK];
        double level;
        double squaredErrors;

        Smoother(double[] counts, double alpha, double gamma) {
            level = Arrays.stream(counts, 0, WEEK).sum() / WEEK;
            Arrays.setAll(season, day -> counts[day] - level);
            for (int day = WEEK; day < counts.length; day++) {
                double error = counts[day] - expected(day);
                squaredErrors += error * error;
                level += alpha * error;
                season[day % WEEK] += gamma * error;
            }
        }

        final double expected(int day) {
            return level + season[day % WEEK];
        }
    }
}
