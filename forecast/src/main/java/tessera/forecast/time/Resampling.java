package tessera.forecast.time;

import static java.util.stream.Collectors.groupingBy;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;

/** Makes one value of the rows in each hour, day or other unit of the local calendar: their sum, or else their mean. */
public record Resampling(ChronoUnit unit, boolean sums) {
    /** An end step of the table is incomplete if it lacks a part in which more than this share of all rows fall. */
    private static final double MOST_UNSEEN = 0.05;

    /** The local starts of the table's first and last complete steps, and whether an incomplete one lies beyond them. */
    record Span(long first, long last, boolean trimmed) {}

    TimeStep step() {
        return switch (unit) {
            case MINUTES, HOURS ->
                new TimeStep(TimeStep.Unit.MICROSECOND, unit.getDuration().toSeconds() * TimeStep.SECOND);
            case DAYS, WEEKS ->
                new TimeStep(TimeStep.Unit.DAY, unit.getDuration().toDays());
            case MONTHS, YEARS -> new TimeStep(TimeStep.Unit.MONTH, unit == ChronoUnit.YEARS ? 12 : 1);
            default ->
                throw new TesseraException(
                        "Rows are combined per minute, hour, day, week, month or year, not " + unit + ".");
        };
    }

    /** The start of the step that holds a local tick, or of one so many steps later. */
    private long start(long tick, int later) {
        LocalDateTime time = TimeStep.dateTime(tick).truncatedTo(unit.isTimeBased() ? unit : ChronoUnit.DAYS);
        LocalDateTime start = switch (unit) {
            case WEEKS -> time.with(DayOfWeek.MONDAY);
            case MONTHS -> time.withDayOfMonth(1);
            case YEARS -> time.withDayOfYear(1);
            default -> time;
        };
        return start.plus(later, unit).toEpochSecond(ZoneOffset.UTC) * TimeStep.SECOND;
    }

    /** From the local ticks of each rank's rows. Collective. */
    Span span(Communicator world, long[] ticks) {
        long first = world.allreduce(LongStream.of(ticks).min().orElse(Long.MAX_VALUE), Op.MIN);
        long last = world.allreduce(LongStream.of(ticks).max().orElse(Long.MIN_VALUE), Op.MAX);
        double most = MOST_UNSEEN * (double) world.allreduce((long) ticks.length, Op.SUM);
        LongPredicate early = tick -> isLaterInStep(first, tick);
        LongPredicate late = tick -> isLaterInStep(tick, last);
        int before = (double) world.allreduce(LongStream.of(ticks).filter(early).count(), Op.SUM) > most ? 1 : 0;
        int after = (double) world.allreduce(LongStream.of(ticks).filter(late).count(), Op.SUM) > most ? 1 : 0;
        return new Span(start(first, before), start(last, -after), before + after > 0);
    }

    /** Measured from both ends, since months differ in length. */
    private boolean isLaterInStep(long a, long b) {
        return a - start(a, 0) > b - start(b, 0) && start(a, 1) - a < start(b, 1) - b;
    }

    /**
     * A reading for each step that has rows. Sums also get one for the span's last step, if the series had begun by then. Days
     * and longer steps become dates.
     */
    List<Reading> apply(List<Reading> rows, Span span) {
        List<Reading> steps = new ArrayList<>();
        rows.stream()
                .filter(row -> row.local() >= span.first && start(row.local(), 0) <= span.last)
                .collect(groupingBy(
                        row -> start(row.local(), 0) + (unit.isTimeBased() ? row.instant() - row.local() : 0)))
                .forEach((start, some) -> {
                    var values = some.stream()
                            .mapToDouble(Reading::value)
                            .filter(value -> !Double.isNaN(value))
                            .summaryStatistics();
                    double value = values.getCount() == 0 ? Double.NaN : sums ? values.getSum() : values.getAverage();
                    steps.add(new Reading(
                            start, zone(some.getFirst()), value, some.getFirst().row()));
                });
        boolean hadBegun = Math.max(span.first, start(rows.getFirst().local(), 0)) <= span.last;
        if (sums && hadBegun && steps.stream().noneMatch(step -> step.local() == span.last)) {
            ZoneId zone = zone(rows.getLast());
            steps.add(new Reading(TimeStep.instant(span.last, zone), zone, 0, 0));
        }
        steps.sort(Comparator.comparingLong(Reading::instant));
        return steps;
    }

    private ZoneId zone(Reading row) {
        return unit.isTimeBased() ? row.zone() : ZoneOffset.UTC;
    }
}
