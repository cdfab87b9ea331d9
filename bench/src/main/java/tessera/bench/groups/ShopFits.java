package tessera.bench.groups;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;
import tessera.bench.harness.Race;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Spmd;
import tessera.glm.Glm;
import tessera.glm.family.Family;
import tessera.io.Tables;
import tessera.table.Table;

/** A Poisson regression for each of 2,000 shops of 300 days, against R's {@code mclapply} of {@code glm}, on two cores. */
public final class ShopFits implements Benchmark {
    private static final String FORMULA = "customers ~ day + weekday";
    private static final Duration WARM_UP = Duration.ofSeconds(10);
    private static final int TIMED_RUNS = 5;

    private double[] latest = {};
    private double deviance = Double.NaN;

    @Override
    public void run(Path data) {
        Path file = sales(data);
        Program ours = Program.run(ShopFits.class, file, "-n", 2);
        Program r = Program.of("Rscript", Program.peer("shop_fits.R"), file, FORMULA)
                .withEnvironment("OPENBLAS_NUM_THREADS", 1);
        boolean hasR = Program.of("Rscript", "-e", "library(data.table)").finds("R with data.table");

        var fits = new Race("2,000 fits, from the table in memory")
                .add("Tessera, after warm-up", () -> {
                    latest = ours.numbers();
                    return checked(latest);
                })
                .add("Tessera, first call", () -> latest[2]);
        var commands = new Race("2,000 fits, the whole command")
                .add(
                        "tessera glm --by",
                        () -> Race.time(() -> requireAllRows(Program.tessera(
                                        "glm",
                                        file,
                                        "--by",
                                        "shop",
                                        "--formula",
                                        FORMULA,
                                        "--family",
                                        "poisson",
                                        "-n",
                                        2)
                                .output())));
        if (hasR) {
            fits.add("R, mclapply of glm", () -> checked(r.numbers()));
            commands.add("R, fread and mclapply of glm", () -> Race.time(() -> checked(r.numbers())));
        }
        fits.run();
        commands.run();
    }

    /** Prints the median seconds after the warm-up, the sum of the deviances, and the seconds of the first call. */
    public static void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            Table sales = Tables.read(world, Path.of(arguments[0]));
            long end = System.nanoTime() + WARM_UP.toNanos();
            Fits first = fit(world, sales);
            while (world.any(System.nanoTime() < end)) {
                var _ = fit(world, sales);
            }
            Fits median = Stream.generate(() -> fit(world, sales))
                    .limit(TIMED_RUNS)
                    .sorted(Comparator.comparingDouble(Fits::seconds))
                    .toList()
                    .get(TIMED_RUNS / 2);
            world.println(median.seconds + " " + median.deviance + " " + first.seconds);
        });
    }

    private static Path sales(Path data) {
        Path file = data.resolve("shop-days.csv");
        if (!Files.exists(file)) {
            Path plain = data.resolve("shops.csv");
            Program.tessera("run", Program.ROOT.resolve("examples/forecast/Shops.java"), plain)
                    .output();
            Spmd.local(2, world -> {
                Table sales = Tables.read(world, plain)
                        .derive("day", row -> row.number("date") - 20_000)
                        .deriveText(
                                "weekday",
                                row -> LocalDate.ofEpochDay((long) row.number("date"))
                                        .getDayOfWeek()
                                        .name());
                Tables.write(sales.select("shop", "day", "weekday", "customers"), file);
                return true;
            });
        }
        return file;
    }

    /** The seconds to partition and fit, and the sum of the deviances. */
    private record Fits(double seconds, double deviance) {}

    private static Fits fit(Communicator world, Table sales) {
        world.barrier();
        long start = System.nanoTime();
        Glm glm = Glm.of(FORMULA, Family.poisson());
        Table fits = sales.partitionBy("shop")
                .apply(shop -> shop.result()
                        .numbers("deviance", glm.fit(shop.rows()).summary().deviance())
                        .build())
                .table();
        double deviance =
                world.allreduce(Arrays.stream(fits.numbers("deviance")).sum(), Op.SUM);
        return new Fits((System.nanoTime() - start) / 1e9, deviance);
    }

    private double checked(double[] result) {
        deviance = Double.isNaN(deviance) ? result[1] : deviance;
        if (!(Math.abs(result[1] - deviance) <= 1e-8 * deviance)) {
            throw new IllegalStateException("The deviances add up to " + result[1] + ", not " + deviance + ".");
        }
        return result[0];
    }

    private static void requireAllRows(String table) {
        if (table.lines().filter(line -> line.contains(",converged,")).count() != 2000 * 8) {
            throw new IllegalStateException("Some coefficients are missing.");
        }
    }
}
