package tessera.forecast.time;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.forecast.time.TimeStep.Unit;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.IntegerColumn;
import tessera.table.NumberColumn;
import tessera.table.RowZones;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.inspect.StrayText;
import tessera.table.text.Excerpt;

/** Converts between a table's times and ticks: microseconds since 1970, or the numbers themselves if they are no dates. */
public final class TimeColumn {
    /** Within this, differences of ticks do not overflow. */
    private static final double MOST_TICKS = 0x1p62;

    /** No smaller number is a time in digits. */
    private static final double LEAST_DIGITS = 19_000;

    private static final String KINDS =
            "A time is a date, a date-time, a whole number, or text such as 2024-01, 2024-Q1 or 2024-W05.";

    private final String name;
    private final ColumnType type;
    private final @Nullable TimeNotation notation;

    private TimeColumn(String name, ColumnType type, @Nullable TimeNotation notation) {
        this.name = name;
        this.type = type;
        this.notation = notation;
    }

    /** Finds how the column writes its times. A few odd rows do not decide that; their series will fail. Collective. */
    public static TimeColumn of(Table table, String column) {
        String name = table.resolve(column);
        ColumnType type = table.type(name);
        boolean text = type == ColumnType.TEXT;
        if (type == ColumnType.LOGICAL) {
            throw new TesseraException("Column '" + name + "' holds logical values. " + KINDS);
        }
        if (type.isTemporal()
                || (!text
                        && table.communicator()
                                .all(Arrays.stream(table.numbers(name)).noneMatch(t -> t > LEAST_DIGITS)))) {
            return new TimeColumn(name, type, null);
        }
        TextColumn words = table.text(name);
        double most = (text ? 0.5 : 0.9) * rows(table, words, _ -> true);
        for (TimeNotation notation : text ? TimeNotation.WORDS : TimeNotation.DIGITS) {
            if (rows(table, words, word -> notation.parse(word).isPresent()) > most) {
                return new TimeColumn(name, type, notation);
            }
        }
        if (text) {
            StrayText.find(table, name).ifPresent(stray -> {
                throw new TesseraException("At " + stray.place() + ", '" + Excerpt.of(stray.value()) + "' in column '"
                        + name + "' is no time. Correct or remove that row.");
            });
            List<String> example =
                    table
                            .communicator()
                            .allgatherStrings(
                                    words.dictionary().stream().limit(1).toList())
                            .stream()
                            .flatMap(List::stream)
                            .toList();
            throw new TesseraException("Column '" + name + "' holds text"
                    + (example.isEmpty() ? "" : " such as '" + Excerpt.of(example.getFirst()) + "'") + ". " + KINDS);
        }
        if (rows(table, words, TimeNotation.YEAR_AND_WEEK.asMatchPredicate()) > most) {
            throw new TesseraException(
                    "Column '" + name + "' seems to hold a year and a week, as in 202452, which do not"
                            + " count evenly. Give a date in each week, or ISO weeks such as 2024-W52.");
        }
        return new TimeColumn(name, type, null);
    }

    /** How many rows of all ranks pass the test. */
    private static double rows(Table table, TextColumn words, Predicate<String> test) {
        List<Boolean> passes = words.dictionary().stream().map(test::test).toList();
        long mine = IntStream.of(words.codes())
                .filter(code -> code != TextColumn.MISSING && passes.get(code))
                .count();
        return (double) table.communicator().allreduce(mine, Op.SUM);
    }

    public String name() {
        return name;
    }

    /** The step of a series that has a single time, if no other series shows one. */
    TimeStep defaultStep() {
        return notation != null ? notation.finest() : new TimeStep(type.isTemporal() ? Unit.DAY : Unit.NUMBER, 1);
    }

    /** The tick of a row that is not missing, in a part of this column. Empty if the row holds no time. */
    private OptionalLong tick(Column column, int row) {
        if (notation != null) {
            return notation.parse(Objects.requireNonNull(column.text(row)));
        }
        if (column instanceof IntegerColumn integers) {
            long value = integers.values()[row];
            return Math.abs((double) value) < MOST_TICKS ? OptionalLong.of(value) : OptionalLong.empty();
        }
        double value = ((NumberColumn) column).values()[row];
        double whole = Math.floor(value);
        long unit = ticksPerValue();
        return Math.abs(value) * (double) unit < MOST_TICKS && (type.isTemporal() || value == whole)
                ? OptionalLong.of(Math.round(whole) * unit + Math.round((value - whole) * (double) unit))
                : OptionalLong.empty();
    }

    /** Why {@link #tick} is empty. */
    private String complaint(Column column, int row) {
        return "'" + Excerpt.of(String.valueOf(column.text(row))) + "' in column '" + name + "' is no time"
                + (notation != null ? " of the kind that the other rows hold." : ". " + KINDS);
    }

    private long ticksPerValue() {
        return type == ColumnType.DATE ? TimeStep.DAY : type.isTemporal() ? TimeStep.SECOND : 1;
    }

    /** Times in this column's own type and notation. */
    public Column column(long... ticks) {
        if (type == ColumnType.TEXT) {
            return TextColumn.of(LongStream.of(ticks)
                    .mapToObj(Objects.requireNonNull(notation)::format)
                    .toArray(String[]::new));
        }
        TimeNotation digits = notation;
        long[] values = digits == null
                ? ticks
                : LongStream.of(ticks)
                        .map(tick -> Long.parseLong(digits.format(tick)))
                        .toArray();
        return type == ColumnType.INTEGER
                ? IntegerColumn.of(values)
                : NumberColumn.of(
                        type,
                        LongStream.of(values)
                                .mapToDouble(value -> (double) value / (double) ticksPerValue())
                                .toArray());
    }

    /** The same column once its times are cut to whole days. */
    TimeColumn asDates() {
        return new TimeColumn(name, ColumnType.DATE, null);
    }

    /** The rows that have a time, in order of time and value. Throws a {@link TesseraException} that names a row at fault. */
    List<Reading> read(Table rows, String value, Optional<ZoneId> zone) {
        Column times = rows.column(name);
        RowZones zones = times instanceof NumberColumn instants ? instants.zones() : RowZones.UTC;
        double[] numbers = rows.numbers(value);
        List<Reading> readings = new ArrayList<>();
        for (int row = 0; row < numbers.length; row++) {
            if (Double.isInfinite(numbers[row])) {
                throw new TesseraException("The value at " + rows.place(row) + " is infinite.");
            }
            if (!times.isMissing(row)) {
                OptionalLong tick = tick(times, row);
                if (tick.isEmpty()) {
                    throw new TesseraException("At " + rows.place(row) + ", " + complaint(times, row));
                }
                readings.add(new Reading(tick.getAsLong(), zone.orElse(zones.get(row)), numbers[row], row));
            } else if (!Double.isNaN(numbers[row])) {
                throw new TesseraException("The value at " + rows.place(row) + " has no time.");
            }
        }
        if (readings.isEmpty()) {
            throw new TesseraException("The series has no times.");
        }
        readings.sort(Comparator.comparingLong(Reading::instant).thenComparingDouble(Reading::value));
        return readings;
    }

    boolean hasClock() {
        return type == ColumnType.DATE_TIME;
    }

    public String text(long tick) {
        return String.valueOf(column(tick).text(0));
    }
}
