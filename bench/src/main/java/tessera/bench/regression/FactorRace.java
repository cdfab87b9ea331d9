package tessera.bench.regression;

import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Program;
import tessera.bench.harness.Race;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.glm.Glm;
import tessera.glm.Status;
import tessera.glm.Summary;
import tessera.glm.family.Family;
import tessera.table.Table;
import tessera.table.TextColumn;

/** A Poisson fit with factors of 10, 50 and 500 levels, kept as codes or spelled out as 557 dummy columns (4.5 GB). */
public final class FactorRace implements Benchmark {
    private static final int ROWS_PER_RANK = 500_000;
    private static final int NUMERIC = 10;
    private static final int[] LEVELS = {10, 50, 500};

    private double deviance = Double.NaN;

    @Override
    public void run(Path data) {
        Program codes = Program.run(FactorRace.class, false);
        var race = new Race("Poisson fit, 1,000,000 rows, 10 numbers and 3 factors")
                .add("factors as codes, embedded", () -> seconds(codes.with("-n", 2)));
        if (Program.findsOpenMpi()) {
            race.add("factors as codes, Open MPI", () -> seconds(codes.underOpenMpi(2)));
        }
        race.add("dense dummy columns, embedded", 1, () -> seconds(Program.run(FactorRace.class, true, "-n", 2)))
                .run();
    }

    private double seconds(Program fit) {
        double[] result = fit.numbers();
        deviance = Double.isNaN(deviance) ? result[1] : deviance;
        if (!(Math.abs(result[1] - deviance) <= 1e-11 * deviance)) {
            throw new IllegalStateException("The deviance is " + result[1] + ", not " + deviance);
        }
        return result[0];
    }

    /** One fit on two ranks, with dummy columns if the argument is "true". Prints its seconds and its deviance. */
    public static void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            Table table = table(world, Boolean.parseBoolean(arguments[0]));
            world.barrier();
            long start = System.nanoTime();
            Summary summary = Glm.of("y ~ .", Family.poisson()).fit(table).summary();
            double seconds = (System.nanoTime() - start) / 1e9;
            world.println(seconds + " " + (summary.status() == Status.CONVERGED ? summary.deviance() : Double.NaN));
        });
    }

    private static Table table(Communicator world, boolean dummies) {
        var random = new SplittableRandom(world.rank());
        var eta = new double[ROWS_PER_RANK];
        Table.Builder table = Table.builder(world);
        for (int j = 0; j < NUMERIC; j++) {
            var x = new double[ROWS_PER_RANK];
            for (int row = 0; row < x.length; row++) {
                x[row] = random.nextGaussian();
                eta[row] += 0.1 * Math.cos(j) * x[row];
            }
            table.numbers("x" + j, x);
        }
        for (int levels : LEVELS) {
            int[] codes = random.ints(ROWS_PER_RANK, 0, levels).toArray();
            for (int row = 0; row < codes.length; row++) {
                eta[row] += 0.3 * Math.sin(codes[row]);
            }
            if (dummies) {
                IntStream.range(1, levels)
                        .forEach(level -> table.numbers(
                                "f" + levels + "_" + level,
                                IntStream.of(codes)
                                        .mapToDouble(code -> code == level ? 1 : 0)
                                        .toArray()));
            } else {
                table.add(
                        "f" + levels,
                        TextColumn.ofCodes(
                                codes,
                                IntStream.range(0, levels)
                                        .mapToObj(level -> "L" + level)
                                        .toList()));
            }
        }
        var y = new double[ROWS_PER_RANK];
        for (int row = 0; row < y.length; row++) {
            y[row] = poisson(Math.exp(eta[row]), random);
        }
        return table.numbers("y", y).build();
    }

    /** The number of arrivals of a Poisson process within the mean. */
    static int poisson(double mean, SplittableRandom random) {
        int count = 0;
        for (double left = mean - random.nextExponential(); left > 0; left -= random.nextExponential()) {
            count++;
        }
        return count;
    }
}
