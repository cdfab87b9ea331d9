package tessera.launch.frame;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tessera.comm.Communicator;
import tessera.comm.Spmd;
import tessera.comm.text.Phase;
import tessera.glm.Glm;
import tessera.glm.InferenceOptions;
import tessera.glm.Penalty;
import tessera.glm.family.Family;
import tessera.io.Tables;
import tessera.table.Table;

/** What the libraries report to a rank that watches, while the other ranks do not. */
class ReportedPhasesTest {
    /** A clock that jumps a second whenever it is read, as by a phase that opens, and notes what would be shown. */
    private static final class Watcher implements LongSupplier {
        private final List<String> shown = new ArrayList<>();
        private long now;
        private boolean looking = true;
        private final Phase watch = Phase.watch(this);

        @Override
        public long getAsLong() {
            if (!looking) {
                looking = true;
                now += TimeUnit.SECONDS.toNanos(1);
                shown.add(String.join(", ", watch.snapshot().words()));
                looking = false;
            }
            return now;
        }
    }

    private interface Work {
        void run(Table table, Runnable look);
    }

    private static Table table(Communicator world, int rows) {
        return Table.builder(world)
                .numbers(
                        "y",
                        IntStream.range(0, rows).mapToDouble(i -> i * i % 7).toArray())
                .numbers("x", IntStream.range(0, rows).mapToDouble(Math::sin).toArray())
                .numbers("g", IntStream.range(0, rows).mapToDouble(i -> i % 3).toArray())
                .deal();
    }

    private static List<String> shown(int rows, Work work) {
        return Spmd.local(3, world -> {
                    Table table = table(world, rows);
                    if (world.rank() > 0) {
                        work.run(table, () -> {});
                        return List.<String>of();
                    }
                    var watcher = new Watcher();
                    watcher.looking = false;
                    try (var _ = watcher.watch) {
                        work.run(table, watcher::getAsLong);
                    }
                    return watcher.shown;
                })
                .getFirst();
    }

    private static void assertShows(Consumer<Table> work, String... patterns) {
        List<String> shown = shown(90, (table, _) -> work.accept(table));
        for (String pattern : patterns) {
            assertTrue(shown.stream().anyMatch(line -> line.matches(pattern)), pattern + " is not in " + shown);
        }
    }

    @Test
    void fitsCountTheirSteps() {
        Glm glm = Glm.of("y ~ x + g", Family.poisson());
        assertShows(glm::fit, "iteration 2 \\(step .*, stops at .*\\)");
        assertShows(Glm.of("y ~ x | g", Family.poisson())::fit, "iteration 2.*");
        assertShows(glm.withPenalty(Penalty.lasso())::fit, "fold 10 of 10");
    }

    @Test
    void theFitsOfGroupsAreNotShown() {
        Glm glm = Glm.of("y ~ x", Family.poisson());
        assertEquals(List.of(), shown(90, (table, _) -> glm.fit(table.partitionBy("g"), InferenceOptions.DEFAULTS)));
    }

    @Test
    void writingRisesToAHundredPercent() {
        List<String> shown = shown(
                120_000,
                (table, look) -> Tables.write(table, new OutputStream() {
                    @Override
                    public void write(int value) {}

                    @Override
                    public void flush() {
                        look.run();
                    }
                }));
        assertTrue(shown.stream().anyMatch(line -> line.matches("[1-8]\\d%.*")), shown::toString);
        assertEquals("100%", shown.getLast());
    }
}
