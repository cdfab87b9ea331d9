package tessera.bench.sweep;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Made-up insurance records with numbers, text and dates, and a response for each family. Each is the file {@code data.csv}. */
final class Claims {
    private static final List<String> REGIONS = List.of("centre", "coast", "east", "hills", "north", "south", "west");
    private static final List<String> PLANS = List.of("basic", "family", "fleet", "plus");
    private static final int FOLDS = 5;

    private Claims() {}

    static Input tall(int rows) {
        return input("claims " + rows, rows > 10_000, out -> {
            var random = new SplittableRandom(rows);
            out.println(
                    "y,event,count,amount,cost,grade,choice,x1,x2,x3,age,region,plan,town,customer,date,exposure,w,fold");
            int towns = (int) (0.6 * Math.sqrt(rows));
            for (int row = 0; row < rows; row++) {
                out.println(record(random, random.nextInt(towns), random.nextInt(rows / 12)));
            }
        });
    }

    private static String record(SplittableRandom random, int town, int customer) {
        double x1 = random.nextGaussian();
        double x2 = 0.5 * x1 + random.nextGaussian();
        double x3 = random.nextExponential();
        double age = random.nextDouble(18, 85);
        int region = random.nextInt(REGIONS.size());
        int plan = random.nextInt(PLANS.size());
        double exposure = random.nextDouble(0.2, 1);
        double eta = 0.3 * x1 - 0.2 * x2 + 0.1 * Math.log1p(x3) + 0.2 * Math.sin(age / 12) + 0.05 * region - 0.1 * plan;
        eta += 0.15 * Math.sin(town) + 0.2 * Math.sin(customer);
        int count = poisson(3 * exposure * Math.exp(eta) * gamma(3, random) / 3, random);
        double latent = eta + logistic(random);
        return line(
                eta + random.nextGaussian(),
                eta + logistic(random) > 0.5 ? 1 : 0,
                count,
                10 + 100 * Math.exp(eta / 2) * gamma(4, random),
                50 * gamma(count, random),
                latent < -1 ? "a" : latent < 0 ? "b" : latent < 1.5 ? "c" : "d",
                x1 + logistic(random) > 1 ? "bus" : x2 + logistic(random) > 0.7 ? "car" : latent > 0 ? "rail" : "walk",
                x1,
                x2,
                x3,
                age,
                REGIONS.get(region),
                PLANS.get(plan),
                "town-" + (1000 + town),
                "C" + (100_000 + customer),
                LocalDate.of(2021, 1, 1).plusDays(random.nextInt(730)),
                exposure,
                1 + random.nextInt(4),
                1 + random.nextInt(FOLDS));
    }

    /** An event that depends on a few of many correlated numbers. */
    static Input wide(int rows, int cols) {
        return input("claims " + rows + " x " + cols, true, out -> {
            var random = new SplittableRandom(cols);
            out.println("event,fold,"
                    + line(IntStream.rangeClosed(1, cols).mapToObj(j -> "x" + j).toArray()));
            for (int row = 0; row < rows; row++) {
                double common = random.nextGaussian();
                double[] x = IntStream.range(0, cols)
                        .mapToDouble(_ -> 0.5 * common + random.nextGaussian())
                        .toArray();
                double eta = IntStream.range(0, 12)
                        .mapToDouble(j -> (j % 2 == 0 ? 0.3 : -0.25) * x[j])
                        .sum();
                out.println(line(eta + logistic(random) > 0 ? 1 : 0, 1 + random.nextInt(FOLDS)) + ","
                        + line(IntStream.range(0, cols).mapToObj(j -> x[j]).toArray()));
            }
        });
    }

    private static Input input(String name, boolean large, Consumer<PrintWriter> lines) {
        return new Input(name, large, (world, folder) -> {
            if (world.rank() == 0) {
                write(folder.resolve("data.csv"), lines);
            }
        });
    }

    private static void write(Path file, Consumer<PrintWriter> lines) {
        try (var out = new PrintWriter(Files.newBufferedWriter(file))) {
            lines.accept(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String line(Object... values) {
        var line = new StringJoiner(",");
        for (Object value : values) {
            line.add(String.valueOf(value instanceof Double x ? (Object) (Math.rint(x * 1000) / 1000) : value));
        }
        return line.toString();
    }

    private static double logistic(SplittableRandom random) {
        double numerator = random.nextExponential();
        return Math.log(numerator / random.nextExponential());
    }

    private static double gamma(int shape, SplittableRandom random) {
        return IntStream.range(0, shape)
                .mapToDouble(_ -> random.nextExponential())
                .sum();
    }

    private static int poisson(double mean, SplittableRandom random) {
        int count = 0;
        for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
            count++;
        }
        return count;
    }
}
