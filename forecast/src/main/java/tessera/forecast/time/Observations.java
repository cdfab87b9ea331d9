package tessera.forecast.time;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One series' values in order of local time.
 *
 * @param ticks distinct, and at least one
 * @param values NaN where missing
 * @param clock the zone whose clock shows the ticks
 * @param last the latest reading
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares observations.
record Observations(long[] ticks, double[] values, TimeScale scale, ZoneId clock, Reading last) {
    /** From readings with distinct, ascending instants. A local time that comes twice gets the mean of its values. */
    static Observations of(List<Reading> readings, boolean dates) {
        // Times that keep a longer step in UTC, such as every midnight in Greenwich, were not taken by the local clock.
        long localStep = step(readings, Reading::local);
        long utcStep = step(readings, Reading::instant);
        boolean local = utcStep <= localStep || (localStep > 0 && utcStep % localStep != 0);
        ToLongFunction<Reading> tick = local ? Reading::local : Reading::instant;
        long[] ticks = readings.stream().mapToLong(tick).sorted().distinct().toArray();
        var values = new double[ticks.length];
        Arrays.fill(values, Double.NaN);
        for (Reading row : readings) {
            int at = Arrays.binarySearch(ticks, tick.applyAsLong(row));
            values[at] = Double.isNaN(values[at])
                    ? row.value()
                    : Double.isNaN(row.value()) ? values[at] : values[at] / 2 + row.value() / 2;
        }
        return new Observations(
                ticks,
                values,
                TimeScale.coarsest(ticks, dates),
                local ? zone(readings) : ZoneOffset.UTC,
                readings.getLast());
    }

    private static long step(List<Reading> readings, ToLongFunction<Reading> tick) {
        return TimeScale.coarsest(readings.stream().mapToLong(tick).sorted().toArray(), false)
                .step()
                .size();
    }

    /**
     * The last row's zone. If that is a bare offset and the offsets have changed, it is a zone that changed with them, provided
     * that all such zones agree on their next change.
     */
    private static ZoneId zone(List<Reading> rows) {
        Reading last = rows.getLast();
        List<Reading> changes = IntStream.range(1, rows.size())
                .filter(i -> !rows.get(i).zone().equals(rows.get(i - 1).zone()))
                .boxed()
                .flatMap(i -> rows.subList(i - 1, i + 1).stream())
                .toList();
        if (changes.isEmpty()) {
            return last.zone();
        }
        Instant end = TimeStep.dateTime(last.instant()).toInstant(ZoneOffset.UTC);
        List<ZoneId> fitting = ZoneId.getAvailableZoneIds().stream()
                .sorted()
                .map(ZoneId::of)
                .filter(zone -> Stream.concat(changes.stream(), Stream.of(rows.getFirst(), last))
                        .allMatch(row -> Reading.local(row.instant(), zone) == row.local()))
                .toList();
        return fitting.stream()
                                .map(zone -> zone.getRules().nextTransition(end))
                                .distinct()
                                .count()
                        == 1
                ? fitting.getFirst()
                : last.zone();
    }
}
