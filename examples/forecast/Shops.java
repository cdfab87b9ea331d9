import java.nio.file.Path;
import java.time.LocalDate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import tessera.comm.Spmd;
import tessera.io.Tables;
import tessera.table.ColumnType;
import tessera.table.Group;
import tessera.table.NumberColumn;
import tessera.table.Table;

/**
 * Makes up daily customer counts with a trend and a weekly season:
 * {@code ./tessera run examples/forecast/Shops.java sales.csv [SHOPS [DAYS]]}.
 */
class Shops {
    static final long FIRST_DAY = LocalDate.of(2025, 1, 6).toEpochDay(); // a Monday
    static final double[] WEEK = {0.8, 0.85, 0.9, 1, 1.25, 1.6, 0.6};

    void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            int shops = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 2000;
            int days = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 300;
            Table ids = Table.builder(world)
                    .numbers(
                            "shop",
                            IntStream.rangeClosed(1, shops).asDoubleStream().toArray())
                    .deal();
            Tables.write(
                    ids.partitionBy("shop").apply(shop -> sales(shop, days)).table(), Path.of(arguments[0]));
        });
    }

    Table sales(Group shop, int days) {
        RandomGenerator random = shop.random();
        double size = random.nextDouble(30, 120);
        double growth = random.nextDouble(-0.001, 0.001);
        var dates = new double[days];
        var customers = new double[days];
        for (int day = 0; day < days; day++) {
            dates[day] = (double) (FIRST_DAY + day);
            customers[day] = poisson(size * WEEK[day % 7] * StrictMath.exp(growth * day), random);
        }
        return shop.result()
                .add("date", NumberColumn.of(ColumnType.DATE, dates))
                .numbers("customers", customers)
                .build();
    }

    /** Counts the arrivals, with exponential waits between them, that fall within one day. */
    int poisson(double mean, RandomGenerator random) {
        int count = 0;
        for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
            count++;
        }
        return count;
    }
}
