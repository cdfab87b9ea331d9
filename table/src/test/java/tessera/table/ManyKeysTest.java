package tessera.table;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tessera.comm.Spmd;

/** Enough rows and keys for the radix sort and the search for cuts, beside the JDK's sorting. */
class ManyKeysTest {
    private static final int ROWS = 3000;
    private static final List<String> PARTS = List.of("", "\0", "a", "abcdefg", "é", "\uffff", "\ud83d\ude00");

    private final SplittableRandom random = new SplittableRandom(1);
    private final String[] words = Stream.generate(this::word).limit(ROWS).toArray(String[]::new);
    private final double[] numbers = random.ints(ROWS, -300, 300)
            .mapToDouble(k -> k % 50 == 0 ? Double.NaN : k / 7.0)
            .toArray();

    private String word() {
        return random.nextInt(20) == 0
                ? null
                : String.join(
                        "", random.ints(4, 0, PARTS.size()).mapToObj(PARTS::get).toList());
    }

    @Test
    void rowsAreSortedStablyAndEachGroupGoesToTheRankOfItsMiddle() {
        Comparator<Integer> byWord = Comparator.comparing(row -> words[row], Comparator.nullsLast(TextColumn.ORDER));
        Comparator<Integer> byNumber = Comparator.comparingDouble(row -> numbers[row]);
        assertGrouped(byWord, "word");
        assertGrouped(byNumber, "number");
        assertGrouped(byNumber.thenComparing(byWord), "number", "word");
    }

    private void assertGrouped(Comparator<Integer> order, String... keys) {
        List<Integer> sorted = IntStream.range(0, ROWS).boxed().sorted(order).toList();
        for (int ranks : new int[] {1, 2, 7}) {
            var counts = new long[ranks];
            for (int from = 0, to = 0; from < ROWS; from = to) {
                while (to < ROWS && order.compare(sorted.get(from), sorted.get(to)) == 0) {
                    to++;
                }
                counts[(from + to) * ranks / (2 * ROWS)] += to - from;
            }
            Spmd.local(ranks, world -> {
                Table grouped = Table.builder(world)
                        .text("word", words)
                        .numbers("number", numbers)
                        .numbers(
                                "row", IntStream.range(0, ROWS).asDoubleStream().toArray())
                        .deal()
                        .partitionBy(keys)
                        .table();
                assertArrayEquals(counts, grouped.rowCounts());
                Table all = grouped.collect();
                assertArrayEquals(sorted.stream().mapToDouble(row -> row).toArray(), all.numbers("row"));
                List<String> expected = sorted.stream().map(row -> words[row]).toList();
                assertEquals(
                        expected,
                        IntStream.range(0, ROWS)
                                .mapToObj(all.column("word")::text)
                                .toList());
                assertEquals(
                        expected.stream().filter(Objects::nonNull).distinct().toList(),
                        all.text("word").dictionary());
                return true;
            });
        }
    }

    @Test
    void aSumKeepsWhatRoundingWouldLose() {
        double[] sums = Spmd.local(
                        1,
                        world -> Table.builder(world)
                                .numbers("key", 0, 0, 0, 0, 1, 1)
                                .numbers("x", 1, 1e100, 1, -1e100, Double.POSITIVE_INFINITY, 1)
                                .build()
                                .partitionBy("key")
                                .summarise(Aggregate.sum("x"))
                                .numbers("sum_x"))
                .getFirst();
        assertArrayEquals(new double[] {2, Double.POSITIVE_INFINITY}, sums);
    }
}
