package tessera.forecast.time;

import java.time.Instant;
import java.time.ZoneId;

/** A row's time and value. The zone is UTC for all but date-times that have another. */
record Reading(long instant, ZoneId zone, double value, int row) {
    /** The tick that a clock in the zone shows at an instant. */
    static long local(long instant, ZoneId zone) {
        Instant second = Instant.ofEpochSecond(Math.floorDiv(instant, TimeStep.SECOND));
        return instant + zone.getRules().getOffset(second).getTotalSeconds() * TimeStep.SECOND;
    }

    long local() {
        return local(instant, zone);
    }
}
