package tessera.bench.algebra;

import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.Gram;
import tessera.dmat.tall.Tsqr;

/** The local kernels on one core under JMH, each on a panel of the shape that the algorithms give it. */
@State(Scope.Thread)
public class KernelRates {
    private static final int LENGTH = 1024;
    private static final int WIDTH = 128;

    private final Tile panel = random(LENGTH, WIDTH);
    private final Tile work = Tile.zeros(LENGTH, WIDTH);
    private final Tile square = Tile.zeros(LENGTH, LENGTH);
    private final Tile triangle = random(WIDTH, WIDTH).add(Tile.identity(WIDTH).scale(WIDTH));
    private final double[] weights = random(LENGTH, 1).toArray();
    private final Gram gram = new Gram(WIDTH);
    private final Tsqr tsqr = new Tsqr(WIDTH);

    @Benchmark
    public void update() {
        Kernels.multiply(-1, panel, panel.t(), 1, square);
    }

    @Benchmark
    public void triangularSolve() {
        Kernels.solveTriangular(Triangle.LOWER, triangle, work.copyFrom(panel).t());
    }

    @Benchmark
    public int[] panelLu() {
        return Kernels.lu(work.copyFrom(panel));
    }

    @Benchmark
    public Gram weightedCrossproduct() {
        return gram.add(work.copyFrom(panel), weights, 0);
    }

    @Benchmark
    public void tsqrBlock() {
        tsqr.add(work.copyFrom(panel));
    }

    public static void run(Path data) {
        var options = new OptionsBuilder()
                .include(KernelRates.class.getName())
                .forks(1)
                .warmupIterations(2)
                .warmupTime(TimeValue.milliseconds(300))
                .measurementIterations(5)
                .measurementTime(TimeValue.milliseconds(200))
                .jvmArgsAppend("--sun-misc-unsafe-memory-access=allow", "--enable-native-access=ALL-UNNAMED")
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        System.out.printf("%n| Kernel, %d x %d, one core | Median GFLOP/s |%n| --- | --- |%n", LENGTH, WIDTH);
        try {
            new Runner(options).run().forEach(KernelRates::print);
        } catch (RunnerException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void print(RunResult result) {
        String name = result.getPrimaryResult().getLabel();
        double flopsPerEntry = switch (name) {
            case "update" -> 2 * LENGTH;
            case "tsqrBlock" -> 2 * WIDTH;
            default -> WIDTH;
        };
        double perSecond = result.getPrimaryResult().getStatistics().getPercentile(50);
        System.out.printf(Locale.ROOT, "| %s | %.1f |%n", name, perSecond * flopsPerEntry * LENGTH * WIDTH / 1e9);
    }

    private static Tile random(int rows, int cols) {
        var random = new SplittableRandom(1);
        return Tile.zeros(rows, cols).update(_ -> random.nextDouble());
    }
}
