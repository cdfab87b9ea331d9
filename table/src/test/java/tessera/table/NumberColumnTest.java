package tessera.table;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.table.TableChecks.onAnyRanks;
import static tessera.table.TableChecks.texts;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NumberColumnTest {
    private static final double NONE = Double.NaN;

    /** Three instants that share a double, in no order; the first two lie either side of a whole second. */
    private static NumberColumn instants() {
        return NumberColumn.ofTimes(
                ColumnType.DATE_TIME,
                new double[] {1_700_000_001, 1_700_000_000, NONE, 1_700_000_001, 1_700_000_001},
                new int[] {0, 999_999_999, 7, 1, 0});
    }

    @Test
    void anyInstantKeepsItsDigitsAndHasTheNearestDouble() {
        var random = new Random(5);
        for (int trial = 0; trial < 20_000; trial++) {
            long seconds = random.nextLong() >> random.nextInt(28, 64);
            int unit = (int) Math.pow(1000, random.nextInt(4));
            int nanos = random.nextInt(1_000_000_000) / unit * unit;
            var time = NumberColumn.ofTimes(ColumnType.DATE_TIME, new double[] {(double) seconds}, new int[] {nanos});
            assertEquals((double) seconds, time.wholeSeconds(0));
            assertEquals(nanos, time.nanos(0));
            assertTrue(time.isWholeNanos(0));
            assertEquals(
                    BigDecimal.valueOf(seconds)
                            .add(BigDecimal.valueOf(nanos, 9))
                            .doubleValue(),
                    time.values()[0]);
            assertEquals(
                    Instant.ofEpochSecond(seconds, nanos),
                    Instant.parse(time.text(0).replace(' ', 'T') + "Z"));
        }
    }

    @Test
    void aDoubleStandsForItsShortestDecimal() {
        var times = NumberColumn.of(
                ColumnType.TIME,
                new double[] {-0.25, 1_700_000_000.1234567, 0.1 + 0.2, -1e-20, Double.POSITIVE_INFINITY});
        assertArrayEquals(
                new int[] {750_000_000, 123_456_700, 300_000_000, 999_999_999, 0},
                IntStream.range(0, 5).map(times::nanos).toArray());
        assertEquals(
                List.of(true, true, false, false, false),
                IntStream.range(0, 5).mapToObj(times::isWholeNanos).toList());
    }

    @Test
    void microsecondsOfOurTimeNeedNoMoreThanTheDouble() {
        assertFalse(NumberColumn.ofTimes(ColumnType.DATE_TIME, new double[] {1.7e9}, new int[] {123_456_000})
                .hasExtraNanos());
        assertTrue(instants().hasExtraNanos());
    }

    @Test
    void aNegativeDurationCountsBackFromZero() {
        var lag = NumberColumn.ofTimes(ColumnType.TIME, new double[] {-90_001}, new int[] {1});
        assertEquals("-25:00:00.999999999", lag.text(0));
    }

    @Test
    void cuttingAndJoiningKeepNanosecondsAndDurations() {
        Column plain = NumberColumn.of(ColumnType.DATE_TIME, new double[] {0.5});
        assertEquals(
                Arrays.asList(
                        "1970-01-01 00:00:00.5",
                        "2023-11-14 22:13:21.000000001",
                        "2023-11-14 22:13:20.999999999",
                        null),
                texts(Column.concat(List.of(
                        plain, instants().take(new int[] {3}), instants().slice(1, 3)))));
        NumberColumn lag = NumberColumn.of(ColumnType.TIME, new double[] {1, 2}).asDuration();
        assertTrue(((NumberColumn) Column.concat(List.of(lag.slice(0, 1), lag.take(new int[] {1})))).isDuration());
    }

    @Test
    void instantsThatShareADoubleAreDifferentKeys() {
        onAnyRanks(
                List.of(
                        "at n",
                        "2023-11-14 22:13:20.999999999 1",
                        "2023-11-14 22:13:21 2",
                        "2023-11-14 22:13:21.000000001 1",
                        "null 1"),
                world -> Table.builder(world)
                        .add("at", instants())
                        .deal()
                        .partitionBy("at")
                        .summarise(Aggregate.count()));
    }

    @Test
    void theLeastAndTheGreatestKeepEveryDigit() {
        onAnyRanks(
                List.of(
                        "g min_at max_at max_id",
                        "0 2023-11-14 22:13:20.999999999 2023-11-14 22:13:21.000000001 9007199254740993",
                        "1 null null 3"),
                world -> Table.builder(world)
                        .numbers("g", 0, 0, 1, 0, 0)
                        .add("at", instants())
                        .add("id", IntegerColumn.of(1L << 53, (1L << 53) + 1, 3, 4, 5))
                        .deal()
                        .partitionBy("g")
                        .summarise(Aggregate.min("at"), Aggregate.max("at"), Aggregate.max("id")));
    }

    @Test
    void partsThatMakeNoTimeAreRefused() {
        assertThrows(
                IllegalArgumentException.class,
                () -> NumberColumn.ofTimes(ColumnType.TIME, new double[] {0.5}, new int[] {1}));
        assertThrows(
                IllegalArgumentException.class,
                () -> NumberColumn.ofTimes(ColumnType.DATE, new double[] {1}, new int[] {1}));
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> NumberColumn.ofTimes(ColumnType.TIME, new double[] {1}, new int[] {-1}));
        assertThrows(IllegalArgumentException.class, () -> NumberColumn.of(ColumnType.TEXT, new double[0]));
    }
}
