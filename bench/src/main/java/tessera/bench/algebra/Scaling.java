package tessera.bench.algebra;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.IntSupplier;
import java.util.function.ToLongFunction;
import tessera.bench.harness.Benchmark;
import tessera.comm.Spmd;
import tessera.comm.Traffic;
import tessera.dmat.DdMatrix;
import tessera.dmat.tall.RowBlocks;
import tessera.dmat.tall.Tsqr;
import tessera.glm.Glm;
import tessera.glm.family.Family;
import tessera.grid.Grid;

/** Counts what the busiest rank receives on 4 to 256 embedded ranks, and projects from that to larger machines. */
public final class Scaling implements Benchmark {
    private static final int LARGEST_SIDE = 16;

    /** The projected machine: a rank's operations a second, and its seconds for a message and for a double. */
    private static final double RATE = 24e9;

    private static final double LATENCY = 2e-6;
    private static final double PER_DOUBLE = 8 / 1e9;

    /** A problem: the matrix, the ranks and the block size. */
    private record Size(double rows, double cols, double ranks, double block) {
        double side() {
            return Math.sqrt(ranks);
        }

        double depth() {
            return Math.log(ranks) / Math.log(2);
        }
    }

    private record Count(double doubles, double messages) {}

    /** What each rank keeps of the matrix on the projected machine: 512 MiB. */
    private static final double PROJECTED_ENTRIES = 0x1p26;

    private enum Algorithm {
        MULTIPLY("multiply", 2, 2048, 2048),
        LU("LU", 2.0 / 3, 2048, 2048),
        CHOLESKY("Cholesky", 1.0 / 3, 2048, 2048),
        EIGEN("symmetric eigen with vectors", 14.0 / 3, 768, 768),
        TSQR("TSQR", 2, 1 << 17, 32),
        IRLS("tall fit, one iteration", 1, 1 << 17, 32),
        WIDE_FIT("wide fit with standard errors", 1, 8192, 1024);

        private final String title;
        private final double flopsPerMn2;
        private final int rows;
        private final int cols;

        Algorithm(String title, double flopsPerMn2, int rows, int cols) {
            this.title = title;
            this.flopsPerMn2 = flopsPerMn2;
            this.rows = rows;
            this.cols = cols;
        }

        boolean isTall() {
            return this == TSQR || this == IRLS;
        }

        Size counted(int side) {
            return new Size(rows, cols, side * side, isTall() ? 128 : cols / (4.0 * side));
        }

        Size projected(double ranks) {
            double width = isTall() ? 128 : this == WIDE_FIT ? 40_000 : Math.sqrt(PROJECTED_ENTRIES * ranks);
            return new Size(PROJECTED_ENTRIES * ranks / width, width, ranks, 128);
        }

        /** How the counts grow, up to constants. */
        Count growth(Size s) {
            double panels = s.rows() * s.cols() / s.side();
            return switch (this) {
                case TSQR, IRLS -> new Count(s.cols() * s.cols() * s.depth(), s.depth());
                case MULTIPLY, CHOLESKY, WIDE_FIT -> new Count(panels, s.rows() / s.block() * s.depth());
                case LU -> new Count(panels, s.cols() / s.side() * s.depth());
                case EIGEN -> new Count(panels * s.depth(), s.cols() * s.depth());
            };
        }

        /** Makes the input, and returns the work, which returns how many times over it did what is counted. */
        IntSupplier prepare(Grid grid) {
            DdMatrix a = rows > cols
                    ? DdMatrix.normal(grid, rows, cols, 1)
                    : DdMatrix.of(
                            grid, rows, cols, (i, j) -> this == CHOLESKY && i == j ? rows : Math.sin(i * j + 1.0));
            DdMatrix y = DdMatrix.uniform(grid, rows, 1, 2).map(Math::rint);
            return switch (this) {
                case MULTIPLY -> once(() -> a.mult(a));
                case LU -> once(a::lu);
                case CHOLESKY -> once(a::cholesky);
                case EIGEN -> once(a::eigenSymmetric);
                case TSQR ->
                    once(() ->
                            Tsqr.factor(RowBlocks.of(a.grid().world(), a.local().tile())));
                case IRLS -> () -> Glm.fit(a, y, Family.binomial()).summary().iterations();
                case WIDE_FIT -> once(() -> Glm.fit(a, y, Family.binomial()).summary());
            };
        }

        private static IntSupplier once(Runnable work) {
            return () -> {
                work.run();
                return 1;
            };
        }
    }

    private record Run(Traffic traffic, int repeats) {}

    @Override
    public void run(Path data) {
        var projections = new StringBuilder();
        System.out.printf("%n| Doubles received; messages | 4 ranks | 16 | 64 | 256 |%n|%s%n", " --- |".repeat(5));
        for (Algorithm algorithm : Algorithm.values()) {
            System.out.printf(Locale.ROOT, "| %s, %,d x %,d |", algorithm.title, algorithm.rows, algorithm.cols);
            for (int side = 2; side <= LARGEST_SIDE; side *= 2) {
                Size size = algorithm.counted(side);
                Count count = count(algorithm, side, (int) size.block());
                System.out.printf(Locale.ROOT, " %,.0f; %,.0f |", count.doubles(), count.messages());
                if (side == LARGEST_SIDE) {
                    projections.append(projection(algorithm, size, count));
                }
            }
            System.out.println();
        }
        System.out.printf("%n| Projected efficiency | 256 ranks | 1,024 | 4,096 | 16,384 |%n");
        System.out.println("| --- | --- | --- | --- | --- |");
        System.out.print(projections);
    }

    private static Count count(Algorithm algorithm, int side, int block) {
        List<Run> runs = Spmd.local(side * side, world -> {
            IntSupplier work = algorithm.prepare(Grid.of(world, side, side, block));
            Traffic before = world.traffic();
            int repeats = work.getAsInt();
            return new Run(world.traffic().minus(before), repeats);
        });
        return new Count(most(runs, Traffic::bytesReceived) / Double.BYTES, most(runs, Traffic::messagesReceived));
    }

    private static double most(List<Run> runs, ToLongFunction<Traffic> counter) {
        return runs.stream()
                .mapToDouble(run -> (double) counter.applyAsLong(run.traffic()) / run.repeats())
                .max()
                .orElseThrow();
    }

    /** The problem grows with the machine, and nothing overlaps. */
    private static String projection(Algorithm algorithm, Size counted, Count count) {
        var row = new StringBuilder("| " + algorithm.title + " |");
        for (double ranks = 256; ranks <= 16_384; ranks *= 4) {
            Size size = algorithm.projected(ranks);
            Count before = algorithm.growth(counted);
            Count after = algorithm.growth(size);
            // The grid columns search for pivots one after another, so their messages add up.
            double inSeries = algorithm == Algorithm.LU ? size.side() : 1;
            double computing = algorithm.flopsPerMn2 * size.rows() * size.cols() * size.cols() / (ranks * RATE);
            double moving = PER_DOUBLE * count.doubles() * after.doubles() / before.doubles()
                    + LATENCY * inSeries * count.messages() * after.messages() / before.messages();
            row.append(String.format(Locale.ROOT, " %.0f%% |", 100 * computing / (computing + moving)));
        }
        return row + "\n";
    }
}
