package tessera.bench.groups;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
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
    private static final Duration WARM_UP = Duration.ofSeconds(6);

    @Override
    public void run(Path data) {
        Path file = sales(data);
        double deviance = warmUp(file);
        Program r = Program.of("Rscript", Program.peer("shop_fits.R"), file, FORMULA)
                .withEnvironment("OPENBLAS_NUM_THREADS", 1);
        boolean hasR = Program.of("Rscript", "-e", "library(data.table)").finds("R with data.table");

        var fits = new Race("2,000 fits, from the table in memory")
                .add("Tessera, after warm-up", () -> checked(fit(file), deviance))
                .add(
                        "Tessera, in a new JVM",
                        () -> checked(Program.java(ShopFits.class, file).numbers(), deviance));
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
            fits.add("R, mclapply of glm", () -> checked(r.numbers(), deviance));
            commands.add("R, fread and mclapply of glm", () -> Race.time(() -> checked(r.numbers(), deviance)));
        }
        fits.run();
        commands.run();
    }

    /** Prints what {@link #fit} returns. */
    public static void main(String[] args) {
        double[] result = fit(Path.of(args[0]));
        System.out.println(result[0] + " " + result[1]);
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

    /** Fits until the JIT compiler, which has no core of its own, has caught up. Returns the sum of the deviances. */
    private static double warmUp(Path file) {
        long end = System.nanoTime() + WARM_UP.toNanos();
        double deviance;
        do {
            deviance = fit(file)[1];
        } while (System.nanoTime() < end);
        return deviance;
    }

    /** The seconds to partition and fit, and the sum of the deviances. */
    private static double[] fit(Path file) {
        List<double[]> results = Spmd.local(2, world -> fit(world, Tables.read(world, file)));
        return results.getFirst();
    }

    private static double[] fit(Communicator world, Table sales) {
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
        return new double[] {(System.nanoTime() - start) / 1e9, deviance};
    }

    private static double checked(double[] result, double deviance) {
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
