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
    private static final int ORDER = 2048;
    private static final int TALL_ROWS = 1 << 17;
    private static final int TALL_COLS = 32;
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

    private enum Algorithm {
        MULTIPLY("multiply", 2, 2),
        LU("LU", 2.0 / 3, 2.0 / 3),
        CHOLESKY("Cholesky", 1.0 / 3, Math.sqrt(2) / 6),
        TSQR("TSQR", 2, 0),
        IRLS("IRLS iteration", 1, 0);

        private final String title;
        private final double flopsPerMn2;

        /** The c in the lower bound c n³ / (P √M) on the doubles that a rank with memory M moves. */
        private final double boundConstant;

        Algorithm(String title, double flopsPerMn2, double boundConstant) {
            this.title = title;
            this.flopsPerMn2 = flopsPerMn2;
            this.boundConstant = boundConstant;
        }

        boolean isTall() {
            return this == TSQR || this == IRLS;
        }

        /** The leading terms, for a rank with room for three shares of the matrix; a tall kernel must deliver a triangle. */
        Count lowerBound(Size s) {
            double square = s.cols() * s.cols();
            if (isTall()) {
                return new Count(square / 2, s.depth());
            }
            double memory = 3 * square / s.ranks();
            double doubles = boundConstant * square * s.cols() / (s.ranks() * Math.sqrt(memory));
            return new Count(doubles, Math.ceil(doubles / memory));
        }

        /** How the counts grow, up to constants. */
        Count growth(Size s) {
            if (isTall()) {
                return new Count(s.cols() * s.cols() * s.depth(), s.depth());
            }
            double steps = this == LU ? s.cols() / s.side() : s.cols() / s.block();
            return new Count(s.cols() * s.cols() / s.side(), steps * s.depth());
        }

        /** Makes the input, and returns the work, which returns how many times over it did what is counted. */
        IntSupplier prepare(Grid grid) {
            DdMatrix a = isTall()
                    ? DdMatrix.uniform(grid, TALL_ROWS, TALL_COLS, 1)
                    : DdMatrix.of(
                            grid, ORDER, ORDER, (i, j) -> this == CHOLESKY && i == j ? ORDER : Math.sin(i * j + 1.0));
            DdMatrix y = DdMatrix.uniform(grid, a.getNumRows(), 1, 2).map(Math::rint);
            return switch (this) {
                case MULTIPLY -> once(() -> a.mult(a));
                case LU -> once(a::lu);
                case CHOLESKY -> once(a::cholesky);
                case TSQR ->
                    once(() ->
                            Tsqr.factor(RowBlocks.of(a.grid().world(), a.local().tile())));
                case IRLS -> () -> Glm.fit(a, y, Family.binomial()).summary().iterations();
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
        System.out.printf(
                "%n| Counted | Ranks | Doubles received | ÷ leading term of the bound | Messages | Lower bound |%n");
        System.out.println("| --- | --- | --- | --- | --- | --- |");
        for (Algorithm algorithm : Algorithm.values()) {
            for (int side = 2; side <= LARGEST_SIDE; side *= 2) {
                Size size = counted(algorithm, side);
                Count count = count(algorithm, side, (int) size.block());
                Count bound = algorithm.lowerBound(size);
                System.out.printf(
                        Locale.ROOT,
                        "| %s | %d | %,.0f | %.1f | %,.0f | %.0f |%n",
                        algorithm.title,
                        side * side,
                        count.doubles(),
                        count.doubles() / bound.doubles(),
                        count.messages(),
                        bound.messages());
                if (side == LARGEST_SIDE) {
                    projections.append(projection(algorithm, size, count));
                }
            }
        }
        System.out.printf("%n| Projected efficiency | 256 ranks | 1,024 | 4,096 | 16,384 |%n");
        System.out.println("| --- | --- | --- | --- | --- |");
        System.out.print(projections);
    }

    private static Size counted(Algorithm algorithm, int side) {
        return algorithm.isTall()
                ? new Size(TALL_ROWS, TALL_COLS, side * side, 128)
                : new Size(ORDER, ORDER, side * side, ORDER / (4.0 * side));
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

    /** Each rank keeps 512 MiB of the matrix as the machine grows, and nothing overlaps. */
    private static String projection(Algorithm algorithm, Size counted, Count count) {
        var row = new StringBuilder("| " + algorithm.title + " |");
        for (double ranks = 256; ranks <= 16_384; ranks *= 4) {
            double cols = algorithm.isTall() ? 128 : 8192 * Math.sqrt(ranks);
            var size = new Size(0x1p26 * ranks / cols, cols, ranks, 128);
            Count before = algorithm.growth(counted);
            Count after = algorithm.growth(size);
            // The grid columns search for pivots one after another, so their messages add up.
            double inSeries = algorithm == Algorithm.LU ? size.side() : 1;
            double computing = algorithm.flopsPerMn2 * size.rows() * cols * cols / (ranks * RATE);
            double moving = PER_DOUBLE * count.doubles() * after.doubles() / before.doubles()
                    + LATENCY * inSeries * count.messages() * after.messages() / before.messages();
            row.append(String.format(Locale.ROOT, " %.0f%% |", 100 * computing / (computing + moving)));
        }
        return row + "\n";
    }
}
