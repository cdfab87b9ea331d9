package tessera.bench.groups;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import tessera.bench.harness.Benchmark;
import tessera.bench.harness.Race;
import tessera.comm.Spmd;
import tessera.table.Group;
import tessera.table.Table;

/**
 * CPU-bound groups on one rank and on two. The groups have equal numbers of rows, but the first ones take 200 times as
 * long as the last, so dealing by rows alone would leave one rank with seven eighths of the work.
 */
public final class UnevenGroups implements Benchmark {
    private static final int GROUPS = 200;
    private static final int ROWS_EACH = 50;
    private static final int STEPS = 100_000;
    private static final int WARM_UP_RUNS = 150;

    @Override
    public void run(Path data) {
        double[] expected = sums(2, STEPS);
        race("200 unevenly long groups, while the JIT compiler is at work", expected);
        // One rank leaves the compiler a core of its own, and two ranks do not.
        for (int run = 0; run < WARM_UP_RUNS; run++) {
            var _ = sums(2, STEPS / 50);
        }
        race("The same after warm-up", expected);
    }

    private static void race(String title, double[] expected) {
        var race = new Race(title);
        for (int ranks : new int[] {2, 1}) {
            race.add(
                    ranks == 1 ? "1 rank" : ranks + " ranks",
                    () -> Race.time(() -> {
                        if (!Arrays.equals(expected, sums(ranks, STEPS))) {
                            throw new IllegalStateException("The results differ on " + ranks + " ranks.");
                        }
                    }));
        }
        double[] medians = race.run();
        System.out.printf(Locale.ROOT, "%nTwo ranks are %.2f times as fast as one.%n", medians[1] / medians[0]);
    }

    private static double[] sums(int ranks, int steps) {
        double[] keys = IntStream.range(0, GROUPS * ROWS_EACH)
                .mapToDouble(row -> row % GROUPS)
                .toArray();
        return Spmd.local(
                        ranks,
                        world -> Table.builder(world)
                                .numbers("key", keys)
                                .deal()
                                .partitionBy("key")
                                .apply(group -> work(group, steps))
                                .table()
                                .collect()
                                .numbers("sum"))
                .getFirst();
    }

    private static Table work(Group group, int steps) {
        double left = 1 - group.rows().numbers("key")[0] / GROUPS;
        double sum = 0;
        for (long step = (long) (steps * (1 + 199 * left * left)); step > 0; step--) {
            sum += Math.sqrt((double) step);
        }
        return group.result().numbers("sum", sum).build();
    }
}
