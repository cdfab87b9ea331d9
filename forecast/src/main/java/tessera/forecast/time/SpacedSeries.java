package tessera.forecast.time;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.LongUnaryOperator;

/**
 * A series with a place for every step of its clock, from its first time to its last.
 *
 * @param values NaN in a gap
 * @param tickAfter what the clock shows so many steps after the last, or before it if negative
 * @param last the instant of the latest row
 * @param recorded the zone of that row
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares series.
public record SpacedSeries(
        double[] values, TimeStep step, LongUnaryOperator tickAfter, ZoneId clock, long last, ZoneId recorded) {
    /** Steps within an hour run on through a change of the clocks. Longer ones keep their local time. */
    private boolean runsOn() {
        return step.unit() == TimeStep.Unit.MICROSECOND && TimeStep.HOUR % step.size() == 0;
    }

    /** The instant so many steps after the last row. */
    public long instantAfter(long steps) {
        return runsOn() ? last + steps * step.size() : TimeStep.instant(tickAfter.applyAsLong(steps), clock);
    }

    public long localAfter(long steps) {
        return Reading.local(instantAfter(steps), clock);
    }

    /** How many places after the last value that instant lies. If the clocks have gone back, it takes the next cycle's place. */
    public int placeAfter(int steps, int period) {
        long place = runsOn() ? (localAfter(steps) - tickAfter.applyAsLong(0)) / step.size() : steps;
        return (int) (place > 0 ? place : Math.floorMod(place - 1, period) + 1);
    }

    /** The zone in which to show that instant. A zone that was only inferred from offsets is not named. */
    public String zoneAfter(long steps) {
        return recorded instanceof ZoneOffset && !(clock instanceof ZoneOffset)
                ? clock.getRules()
                        .getOffset(TimeStep.dateTime(instantAfter(steps)).toInstant(ZoneOffset.UTC))
                        .getId()
                : recorded.getId();
    }
}
