package tessera.table;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.table.TableChecks.lines;
import static tessera.table.TableChecks.onAnyRanks;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.comm.farm.Failure;

class GroupsTest {
    private static final int[] RANKS = {1, 2, 3, 7};
    private static final double NONE = Double.NaN;

    private static Table sales(Communicator world) {
        return Table.builder(world)
                .text("shop", "b", null, "a", "b", "a", "b")
                .numbers("x", 1, 2, 3, NONE, 5, 9)
                .deal();
    }

    private static Table numbered(Communicator world, double[] keys) {
        return Table.builder(world).numbers("key", keys).deal().derive("row", row -> (double) row.index());
    }

    @Test
    void verbs() {
        onAnyRanks(
                List.of("twice label", "6 a!", "10 a!", "18 b!"),
                world -> sales(world)
                        .filter(row -> row.number("x") > 2)
                        .derive("twice", row -> 2 * row.number("x"))
                        .deriveText("label", row -> row.text("shop") + "!")
                        .select("twice", "label"));
        Spmd.local(
                3,
                world -> assertThrows(
                        TesseraException.class,
                        () -> sales(world).filter(row -> row.index() == 5 && row.number("shop") > 0)));
    }

    @Test
    void aGroupIsSpreadEvenlyWithItsOrderAndOrigins() {
        for (int ranks : RANKS) {
            Spmd.local(ranks, world -> {
                Groups shops = sales(world).partitionBy("shop");
                int mine = IntStream.range(0, shops.localCount())
                        .filter(group -> shops.local(group).key().contains("b"))
                        .findAny()
                        .orElse(-1);
                Table rows = shops.spread(world.allreduce(mine < 0 ? 0 : world.rank(), Op.MAX), mine);
                assertTrue(rows.localRowCount() <= Math.ceilDiv(3, ranks));
                assertArrayEquals(new double[] {1, NONE, 9}, rows.collect().numbers("x"));
                assertEquals("data row 6", rows.collect().place(2));
                return rows;
            });
        }
    }

    @Test
    void summariesComeInKeyOrderWithTheMissingKeyLast() {
        onAnyRanks(
                List.of(
                        "shop n n_x sum_x mean_x sd_x middle min_x max_x",
                        "a 2 2 8 4 " + Math.sqrt(2) + " 4 3 5",
                        "b 3 2 10 5 " + Math.sqrt(32) + " 5 1 9",
                        "null 1 1 2 2 null 2 2 2"),
                world -> sales(world)
                        .partitionBy("shop")
                        .summarise(
                                Aggregate.count(),
                                Aggregate.count("x"),
                                Aggregate.sum("x"),
                                Aggregate.mean("x"),
                                Aggregate.sd("x"),
                                Aggregate.median("x").as("middle"),
                                Aggregate.min("x"),
                                Aggregate.max("x")));
    }

    @Test
    void keysOfEveryTypeSortByValue() {
        onAnyRanks(
                List.of("key n", "-Inf 1", "-2 1", "0 2", "9 1", "10 1", "null 2"),
                world -> numbered(world, new double[] {10, NONE, 0, -2, 9, -0.0, Double.NEGATIVE_INFINITY, NONE})
                        .partitionBy("key")
                        .summarise(Aggregate.count()));
        onAnyRanks(
                List.of("a b n", "x z 1", "x null 1", "x\0 a 1", "xy a 1", "\uFFFD a 1", "😀 a 1"),
                world -> Table.builder(world)
                        .text("a", "😀", "xy", "x", "x\0", "\uFFFD", "x")
                        .text("b", "a", "a", null, "a", "a", "z")
                        .deal()
                        .partitionBy("a", "b")
                        .summarise(Aggregate.count()));
        long big = 1L << 60;
        onAnyRanks(
                List.of("id n", "-1 1", "007 1", big + " 1", (big + 1) + " 1", "null 1"),
                world -> Table.builder(world)
                        .add(
                                "id",
                                IntegerColumn.of(
                                        new long[] {0, big + 1, big, 7, -1}, BitSet.valueOf(new long[] {1}), 3))
                        .deal()
                        .partitionBy("id")
                        .summarise(Aggregate.count()));
    }

    @Test
    void partitionIsAStableSortThatBalancesWholeGroups() {
        var random = new Random(1);
        for (int distinct : new int[] {1, 3, 50, 5000}) {
            for (double hugeShare : new double[] {0, 0.8}) {
                double[] keys = IntStream.range(0, 3000)
                        .mapToDouble(_ -> random.nextDouble() < hugeShare ? 1 : random.nextInt(distinct))
                        .toArray();
                double[] order = IntStream.range(0, keys.length)
                        .boxed()
                        .sorted(Comparator.comparingDouble(row -> keys[row]))
                        .mapToDouble(row -> row)
                        .toArray();
                var sizes =
                        Arrays.stream(keys).boxed().collect(Collectors.groupingBy(key -> key, Collectors.counting()));
                long largest = sizes.values().stream().max(Long::compare).orElseThrow();
                for (int ranks : RANKS) {
                    Spmd.local(ranks, world -> {
                        Groups groups = numbered(world, keys).partitionBy("key");
                        Table all = groups.table().collect();
                        assertTrue(Arrays.equals(order, all.numbers("row")));
                        assertEquals("data row " + (int) (order[7] + 1), all.place(7));
                        assertEquals(sizes.size(), groups.count());
                        assertTrue(LongStream.of(groups.table().rowCounts())
                                .allMatch(rows -> rows <= keys.length / ranks + largest));
                        return true;
                    });
                }
            }
        }
    }

    @Test
    void rowsThatAreInOrderOnSomeRanksOrAllKeepTheirOrigins() {
        for (int disorder : new int[] {0, 5}) {
            double[] keys = IntStream.range(0, 420)
                    .mapToDouble(row -> row < disorder ? 41 - row : Math.floorDiv(row, 10))
                    .toArray();
            for (int ranks : RANKS) {
                Spmd.local(ranks, world -> {
                    GroupResults results = numbered(world, keys)
                            .partitionBy("key")
                            .apply(group -> {
                                double[] rows = group.rows().numbers("row");
                                for (int row = 0; row < rows.length; row++) {
                                    assertEquals(
                                            "data row " + (int) (rows[row] + 1),
                                            group.rows().place(row));
                                    assertEquals(
                                            keys[(int) rows[row]],
                                            Double.parseDouble(group.key().getFirst()));
                                }
                                return group.rows();
                            });
                    assertEquals(List.of(), results.failures());
                    assertEquals(42, results.groups());
                    assertEquals(keys.length, results.table().rowCount());
                    return true;
                });
            }
        }
    }

    @Test
    void noRankReceivesMuchMoreThanItsShare() {
        double[] keys = IntStream.range(0, 70_000).mapToDouble(row -> row % 700).toArray();
        for (long bytes : Spmd.local(7, world -> {
            var _ = numbered(world, keys).partitionBy("key");
            return world.traffic().bytesReceived();
        })) {
            assertTrue(bytes < 1.2 * 3 * Double.BYTES * keys.length / 7, bytes + " bytes");
        }
    }

    @Test
    void aFailingGroupIsListedAndTheRestGoOn() {
        onAnyRanks(List.of("shop x", "a 3", "a 5"), world -> {
            GroupResults results = sales(world)
                    .partitionBy("shop")
                    .withoutFailureReport()
                    .apply(group -> switch (String.valueOf(group.key().getFirst())) {
                        case "a" -> group.rows().select("x");
                        case "b" ->
                            throw new TesseraException(
                                    "No good at " + group.rows().place(1) + ".");
                        default -> group.result().text("x", "?").build();
                    });
            assertEquals(
                    List.of(
                            new Failure("shop=b", "No good at data row 4."),
                            new Failure(
                                    "shop=(missing)",
                                    "Its result has the columns [x (text)], but the first group's has [x (number)].")),
                    results.failures());
            return results.table();
        });
    }

    @Test
    void randomStreamsFollowTheKey() {
        Function<Communicator, Table> draw = world -> sales(world)
                .partitionBy("shop")
                .withSeed(5)
                .apply(group ->
                        group.result().numbers("u", group.random().nextDouble()).build())
                .table();
        List<String> expected =
                Spmd.local(1, world -> lines(draw.apply(world).select("u"))).getFirst();
        assertEquals(4, expected.stream().distinct().count());
        onAnyRanks(expected, world -> draw.apply(world).select("u"));
    }

    @Test
    void anIdleRankTakesOverABusyRanksGroups() {
        var rest = new CountDownLatch(39);
        double[] keys = IntStream.range(0, 40).asDoubleStream().toArray();
        List<String> lines = Spmd.local(
                        3,
                        world -> lines(numbered(world, keys)
                                .partitionBy("key")
                                .apply(group -> {
                                    if (group.key().equals(List.of("0"))) {
                                        assertTrue(rest.await(1, TimeUnit.MINUTES));
                                    }
                                    rest.countDown();
                                    return group.rows().select("row");
                                })
                                .table()))
                .getFirst();
        assertEquals(IntStream.range(0, 40).mapToObj(k -> k + " " + k).toList(), lines.subList(1, lines.size()));
    }

    /** Rank 0 is stuck in its first group while rank 1 borrows quick ones, then a slow one, and the next in advance. */
    @Test
    void aGroupThatWasBorrowedInAdvanceDoesNotWaitForASlowOne() {
        var slowStarted = new CountDownLatch(1);
        var nextDone = new CountDownLatch(1);
        double[] keys = IntStream.range(0, 40).asDoubleStream().toArray();
        Spmd.local(2, world -> {
            GroupResults results = numbered(world, keys).partitionBy("key").apply(group -> {
                switch (group.key().getFirst()) {
                    case "0" -> {
                        assertTrue(slowStarted.await(1, TimeUnit.MINUTES));
                        Thread.sleep(20);
                    }
                    case "10" -> {
                        slowStarted.countDown();
                        assertTrue(nextDone.await(1, TimeUnit.MINUTES));
                    }
                    case "11" -> nextDone.countDown();
                    default -> {}
                }
                return group.rows();
            });
            assertEquals(List.of(), results.failures());
            assertArrayEquals(keys, results.table().collect().numbers("row"));
            return true;
        });
    }

    @Test
    void anEmptyTableHasNoGroups() {
        onAnyRanks(
                List.of("key"),
                world -> numbered(world, new double[0])
                        .partitionBy("key")
                        .apply(Group::rows)
                        .table());
    }
}
