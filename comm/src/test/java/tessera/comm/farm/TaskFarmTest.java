package tessera.comm.farm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tessera.comm.JobOption;
import tessera.comm.Op;
import tessera.comm.Remedy;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.comm.job.BlasThreads;
import tessera.comm.job.Settings;

class TaskFarmTest {
    private static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    private static List<String> draws(int ranks, int count, long seed) {
        List<List<String>> all = Spmd.local(
                ranks,
                world -> TaskFarm.of(world)
                        .withSeed(seed)
                        .map(upTo(count), Codec.STRING, (item, random) -> item + " " + random.nextLong())
                        .values());
        assertEquals(1, Set.copyOf(all).size());
        return all.getFirst();
    }

    @Test
    void resultsAndRandomStreamsAreTheSameOnAnyRanks() {
        for (int count : new int[] {0, 1, 3, 5000}) {
            List<String> expected = draws(1, count, 42);
            assertEquals(
                    upTo(count),
                    expected.stream()
                            .map(line -> Integer.valueOf(line.substring(0, line.indexOf(' '))))
                            .toList());
            assertEquals(
                    count,
                    expected.stream()
                            .map(line -> line.substring(line.indexOf(' ')))
                            .distinct()
                            .count());
            for (int ranks : new int[] {2, 3, 7}) {
                assertEquals(expected, draws(ranks, count, 42));
            }
        }
        assertNotEquals(draws(2, 3, 42), draws(2, 3, 43));
    }

    @Test
    void rankZeroWorksWithoutStarvingTheOthers() {
        var rest = new CountDownLatch(199);
        List<Long> ranks = Spmd.local(
                        3,
                        world -> TaskFarm.of(world)
                                .map(upTo(200), Codec.LONG, (item, _) -> {
                                    if (item == 0) {
                                        assertTrue(rest.await(1, TimeUnit.MINUTES));
                                    }
                                    rest.countDown();
                                    return (long) world.rank();
                                })
                                .values())
                .getFirst();
        assertEquals(0, ranks.getFirst());
        assertEquals(1, ranks.stream().filter(rank -> rank == 0).count());
    }

    @Test
    void quickItemsShareMessages() {
        long messages = Spmd.local(2, world -> {
                    var _ = TaskFarm.of(world).map(upTo(100_000), Codec.DOUBLE, (item, _) -> 0.5 * item);
                    return world.traffic().messagesSent();
                })
                .getLast();
        assertTrue(messages < 5000, messages + " messages");
    }

    @Test
    void aFailureIsListedAndLosesNothingElse() {
        for (Harvest<Long> harvest : Spmd.local(
                3,
                world -> TaskFarm.of(world)
                        .withoutFailureReport()
                        .map(List.of("1", "x", "3"), Codec.LONG, (item, _) -> Long.valueOf(item)))) {
            assertEquals(List.of(Optional.of(1L), Optional.empty(), Optional.of(3L)), harvest.results());
            String message =
                    assertThrows(TesseraException.class, harvest::values).getMessage();
            assertTrue(
                    message.startsWith("1 of 3 items failed:\n  item 1 (x): java.lang.NumberFormatException"), message);
            assertTrue(message.contains("TaskFarmTest.java:"), message);
        }
    }

    @Test
    void anErrorEndsTheJob() {
        assertThrows(
                OutOfMemoryError.class,
                () -> Spmd.local(
                        3,
                        world -> TaskFarm.of(world).map(upTo(9), Codec.LONG, (item, _) -> {
                            if (item == 4) {
                                throw new OutOfMemoryError();
                            }
                            return 0L;
                        })));
    }

    @Test
    void ranksMustHaveTheSameItems() {
        Spmd.local(
                2,
                world -> assertThrows(
                        TesseraException.class,
                        () -> TaskFarm.of(world).map(upTo(world.rank()), Codec.LONG, (_, _) -> 0L)));
    }

    @Test
    void aTaskHasACommunicatorWithOneThread() {
        List<double[]> values = Spmd.local(
                        1,
                        world -> TaskFarm.of(world)
                                .map(upTo(1), Codec.DOUBLES, (_, _) -> new double[] {
                                    world.isolated().resources().threads(),
                                    world.isolated().allreduce(2.5, Op.SUM)
                                })
                                .values())
                .getFirst();
        assertEquals(1, values.getFirst()[0]);
        assertEquals(2.5, values.getFirst()[1]);
    }

    @Test
    void tasksHaveTheJobsSettingsAndOneBlasThread() {
        var settings = new Settings(
                null, 3, null, 7, null, false, false, null, false, false, Duration.ofMinutes(1), null, _ -> "Mend it.");
        Spmd.Task<List<Long>> counts = world -> {
            Harvest<Long> harvest = TaskFarm.of(world)
                    .withoutFailureReport()
                    .map(
                            upTo(9),
                            Codec.LONG,
                            (_, _) -> 100L * Settings.current().block() + BlasThreads.current());
            assertEquals(3, BlasThreads.current());
            var failure = new Failure("a", "Bad.", List.of(Remedy.of(JobOption.CHECK)));
            assertEquals("1 of 2 items failed:\n  a: Bad. Mend it.", Failure.list(List.of(failure), 2, "items"));
            return harvest.values();
        };
        assertEquals(
                Collections.nCopies(9, 701L),
                settings.applyTo(() -> Spmd.local(2, counts)).getLast());
    }

    @Test
    void progressEndsAtTheTotal() {
        var heard = new ArrayList<Long>();
        Spmd.local(
                2,
                world -> TaskFarm.of(world)
                        .withProgress((done, _) -> heard.add(done))
                        .map(upTo(50), Codec.LONG, (_, _) -> 0L));
        assertEquals(heard.stream().sorted().distinct().toList(), heard);
        assertEquals(50, heard.getLast());
    }
}
