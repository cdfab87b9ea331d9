package tessera.forecast.time;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.forecast.time.TimeStep.Unit;
import tessera.table.Groups;
import tessera.table.Table;

/**
 * Lays each group's rows on evenly spaced steps. A series takes the step that its own times show. If they are too few to
 * show one, it takes the table's usual step, as long as they lie on it.
 */
public final class SeriesCalendar {
    /** So many gaps of exactly one step establish it. */
    private static final int ENOUGH_EVIDENCE = 4;

    /** Fewer gaps than this are never called irregular. */
    private static final int ENOUGH_GAPS = 10;

    // A series may span this many steps, and so many more for each row.
    private static final int FREE_STEPS = 400;
    private static final int STEPS_PER_ROW = 10;

    /** The options that deal with repeated times. */
    private enum Combining implements Remedy.Option {
        COUNT_PER,
        SUM_PER,
        MEAN_PER;

        @Override
        public String inJava(String unit) {
            return (this == MEAN_PER ? "withMeanPer" : "withSumPer") + "(ChronoUnit." + unit.toUpperCase(Locale.ROOT)
                    + "S)" + (this == COUNT_PER ? " on a column of ones" : "");
        }
    }

    private final TimeColumn source;
    private final TimeColumn time;
    private final String value;
    private final Optional<ZoneId> zone;
    private final Optional<Resampling> resampling;
    private final Resampling.Span span;
    private final long tableRows;
    private final TimeStep usual;

    /** How many gaps in the whole table are one usual step. */
    private final long evidence;

    /** Collective. A given zone replaces those of the rows. */
    public SeriesCalendar(
            Groups groups, String timeName, String value, Optional<ZoneId> zone, Optional<Resampling> resampling) {
        this.value = value;
        this.zone = zone;
        this.resampling = resampling;
        tableRows = groups.table().rowCount();
        source = TimeColumn.of(groups.table(), timeName);
        boolean needsClock = zone.isPresent()
                || resampling.filter(by -> by.unit().isTimeBased()).isPresent();
        if (needsClock
                ? !source.hasClock()
                : resampling.isPresent() && source.defaultStep().unit() == Unit.NUMBER) {
            throw new TesseraException("Column '" + source.name() + "' must hold "
                    + (needsClock
                            ? "date-times to have a time zone, hours or minutes."
                            : "dates for its rows to be combined by the calendar."));
        }
        time = resampling.filter(by -> by.unit().isDateBased()).isPresent() ? source.asDates() : source;
        Communicator world = groups.table().communicator();
        span = resampling
                .map(by -> by.span(
                        world,
                        sound(groups, rows -> source.read(rows, value, zone))
                                .flatMap(List::stream)
                                .mapToLong(Reading::local)
                                .toArray()))
                .orElse(new Resampling.Span(0, 0, false));
        Map.Entry<TimeStep, Long> winner =
                resampling.map(by -> Map.entry(by.step(), 0L)).orElseGet(() -> vote(groups));
        usual = winner.getKey();
        evidence = winner.getValue();
    }

    /** A function of each local series. One for which it throws has no say here, and fails when its turn comes. */
    private static <T> Stream<T> sound(Groups groups, Function<Table, T> function) {
        return IntStream.range(0, groups.localCount()).boxed().flatMap(group -> {
            try {
                return Stream.of(function.apply(groups.local(group).rows()));
            } catch (TesseraException _) {
                return Stream.empty();
            }
        });
    }

    private Map.Entry<TimeStep, Long> vote(Groups groups) {
        Map<TimeStep, Long> mine = new HashMap<>();
        sound(groups, rows -> observe(rows).scale())
                .forEach(scale -> mine.merge(scale.step(), scale.singleSteps(), Long::sum));
        List<String> votes = mine.entrySet().stream()
                .filter(vote -> vote.getValue() > 0)
                .map(vote -> vote.getKey().unit() + " " + vote.getKey().size() + " " + vote.getValue())
                .toList();
        Map<TimeStep, Long> all =
                new TreeMap<>(Comparator.comparing(TimeStep::unit).thenComparingLong(TimeStep::size));
        groups.table().communicator().allgatherStrings(votes).stream()
                .flatMap(List::stream)
                .map(vote -> vote.split(" ", -1))
                .forEach(words -> all.merge(
                        new TimeStep(Unit.valueOf(words[0]), Long.parseLong(words[1])),
                        Long.parseLong(words[2]),
                        Long::sum));
        return all.entrySet().stream().max(Map.Entry.comparingByValue()).orElse(Map.entry(time.defaultStep(), 0L));
    }

    private Observations observe(Table rows) {
        List<Reading> read = source.read(rows, value, zone);
        List<Reading> readings = resampling.map(by -> by.apply(read, span)).orElse(read);
        if (readings.isEmpty()) {
            throw new TesseraException("The series has no rows in a complete step of " + usual + ".");
        }
        for (int i = 1; i < readings.size(); i++) {
            if (readings.get(i).instant() == readings.get(i - 1).instant()) {
                throw repeated(rows, readings.get(i - 1), readings.get(i));
            }
        }
        return Observations.of(readings, time.defaultStep().unit() != Unit.NUMBER);
    }

    private TesseraException repeated(Table rows, Reading a, Reading b) {
        String problem = "The time " + time.text(a.local()) + " is repeated, at "
                + rows.place(Math.min(a.row(), b.row())) + " and " + rows.place(Math.max(a.row(), b.row()))
                + ". Combine such rows, or group by the column that tells them apart."
                + (time.hasClock()
                        ? " If the clocks went back then, write the times with their offsets from UTC."
                        : "");
        String unit = time.hasClock() ? "hour" : "day";
        Remedy[] ways = {
            Remedy.of(Combining.SUM_PER, unit).when("To add up rows"),
            Remedy.of(Combining.MEAN_PER, unit).when("To average them"),
            Remedy.of(Combining.COUNT_PER, unit).when("To count them")
        };
        return new TesseraException(problem, time.defaultStep().unit() == Unit.NUMBER ? new Remedy[0] : ways);
    }

    /** Sentences on how rows were combined. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (source.hasClock() && !time.hasClock() && zone.isEmpty()) {
            notes.add(
                    "Days begin at midnight as the times are recorded. If those are in UTC, name the local time zone.");
        }
        if (span.trimmed()) {
            notes.add("The table covers only part of its first or last step, so the rows of that step are left out.");
        }
        return notes;
    }

    public TimeColumn time() {
        return time;
    }

    /** One group's series. Throws a {@link TesseraException} if its times cannot be laid out. */
    public SpacedSeries space(Table rows) {
        Observations observations = observe(rows);
        long[] ticks = observations.ticks();
        TimeScale own = observations.scale();
        Optional<TimeScale> shared = TimeScale.in(usual.unit(), ticks)
                .filter(scale -> scale.step().size() % usual.size() == 0)
                .filter(_ -> resampling.isPresent()
                        || ((ticks.length == 1 || 2 * evidence >= ticks.length)
                                && (own.singleSteps() < ENOUGH_EVIDENCE
                                        || own.step().equals(usual))));
        boolean sums = resampling.filter(Resampling::sums).isPresent();
        if (shared.isEmpty()) {
            requireRegular(own, ticks);
        }
        TimeScale scale = shared.orElse(own);
        TimeStep step = shared.isPresent() ? usual : own.step();
        long steps = 1 - scale.counts()[0] / step.size();
        if (steps
                > Math.min(
                        FREE_STEPS + (long) STEPS_PER_ROW * (sums ? tableRows : ticks.length), Integer.MAX_VALUE / 2)) {
            long[] gaps = scale.gaps();
            long widest = LongStream.of(gaps).max().orElseThrow();
            throw new TesseraException(String.format(
                    Locale.ROOT,
                    "The series has %,d rows for %,d steps of %s. Its widest gap is from %s. Correct the time that is"
                            + " wrong, or add up the rows over a longer step.",
                    ticks.length,
                    steps,
                    step,
                    firstGap(ticks, gaps, gap -> gap == widest)));
        }
        var values = new double[(int) steps];
        LongUnaryOperator tickAfter = ahead -> scale.tick().applyAsLong(ahead * step.size());
        ZoneId clock = observations.clock();
        // No rows add up to 0, except in an hour that the clocks skipped.
        Arrays.setAll(
                values,
                t -> sums
                                && !clock.getRules()
                                        .getValidOffsets(TimeStep.dateTime(tickAfter.applyAsLong(t + 1 - steps)))
                                        .isEmpty()
                        ? 0
                        : Double.NaN);
        for (int i = 0; i < ticks.length; i++) {
            values[(int) (steps - 1 + scale.counts()[i] / step.size())] =
                    observations.values()[i];
        }
        return new SpacedSeries(
                values,
                step,
                tickAfter,
                clock,
                observations.last().instant(),
                observations.last().zone());
    }

    /** Refuses a step that only a few stray times call for, or that is far shorter than any gap. */
    private void requireRegular(TimeScale scale, long[] ticks) {
        long[] gaps = scale.gaps();
        if (gaps.length < ENOUGH_GAPS) {
            return;
        }
        TreeMap<Long, Long> counts =
                LongStream.of(gaps).boxed().collect(groupingBy(gap -> gap, TreeMap::new, counting()));
        long commonest =
                Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
        LongPredicate isStray = gap -> gap % commonest != 0;
        long strays = LongStream.of(gaps).filter(isStray).count();
        if (strays > 0
                && (5 * strays <= gaps.length
                        || counts.firstKey() / scale.step().size() > 3)) {
            throw new TesseraException("The times keep no regular step: most often it is "
                    + new TimeStep(scale.unit(), commonest) + ", but not from "
                    + firstGap(ticks, gaps, isStray) + ". Round the times to one step.");
        }
    }

    /** The times at either end of the first gap that passes the test. */
    private String firstGap(long[] ticks, long[] gaps, LongPredicate test) {
        int gap = IntStream.range(0, gaps.length)
                .filter(i -> test.test(gaps[i]))
                .findFirst()
                .orElseThrow();
        return time.text(ticks[gap]) + " to " + time.text(ticks[gap + 1]);
    }
}
