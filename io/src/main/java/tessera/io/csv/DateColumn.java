package tessera.io.csv;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.io.ReadOption;
import tessera.io.ReadOptions.DateOrder;
import tessera.table.TextColumn;

/** A column in which every value has the shape of a date. It takes the one order of day and month that fits them all. */
final class DateColumn {
    private static final double SECONDS_PER_DAY = 86_400;

    /** Makes the error about the first row whose code passes a test, from a complaint about its text. */
    interface Refusal {
        TesseraException at(IntPredicate isCulprit, Function<String, TesseraException> complaint);
    }

    private final Communicator world;
    private final boolean orderIsStated;
    private final List<DateOrder> orders;

    /** For each order, the seconds of each spelling; NaN if it is missing or no date in that order. */
    private final double[][] readings;

    private final int[] nanos;
    private final BitSet missing = new BitSet();
    private final BitSet shortYears = new BitSet();
    private boolean hasTimes;

    private DateColumn(Communicator world, int spellings, Optional<DateOrder> stated) {
        this.world = world;
        this.orderIsStated = stated.isPresent();
        this.orders = stated.map(List::of).orElse(List.of(DateOrder.DMY, DateOrder.MDY));
        this.readings = new double[orders.size()][spellings];
        this.nanos = new int[spellings];
    }

    /** Empty if some value on some rank is not shaped like a date. Collective. */
    static Optional<DateColumn> of(
            Communicator world, Spellings spellings, Predicate<String> isMissing, Optional<DateOrder> stated) {
        var column = new DateColumn(world, spellings.size(), stated);
        boolean shaped = true;
        for (int code = 0; shaped && code < spellings.size(); code++) {
            String text = spellings.text(code);
            column.missing.set(code, isMissing.test(text));
            DateText date = column.missing.get(code) ? null : DateText.parse(text);
            for (int i = 0; i < column.orders.size(); i++) {
                column.readings[i][code] = date == null ? Double.NaN : date.epochSeconds(column.orders.get(i));
            }
            column.nanos[code] = date == null ? 0 : DateText.nanos(date.seconds());
            column.shortYears.set(code, date != null && date.shortYear());
            column.hasTimes |= date != null && date.seconds() != null;
            shaped = date != null || column.missing.get(code);
        }
        column.hasTimes = world.any(column.hasTimes);
        return world.all(shaped) ? Optional.of(column) : Optional.empty();
    }

    boolean hasTimes() {
        return hasTimes;
    }

    /** What each spelling has beyond the whole seconds of {@link #values}. */
    int[] nanos() {
        return nanos;
    }

    /** The value of each spelling, or empty if the column holds codes that only look like dates. Collective. */
    Optional<double[]> values(int[] codes, Refusal refusal) {
        long[] invalid = Arrays.stream(readings)
                .mapToLong(seconds -> rows(codes, code -> Double.isNaN(seconds[code])))
                .toArray();
        double[] other = readings[readings.length - 1];
        int best = invalid[0] <= invalid[invalid.length - 1] ? 0 : invalid.length - 1;
        double[] seconds = readings[best];
        boolean needsOrder = !orderIsStated && world.any(!shortYears.isEmpty());
        if (invalid[best] > 0) {
            if (!orderIsStated && (needsOrder || 2 * invalid[best] > rows(codes, _ -> true))) {
                return Optional.empty();
            }
            throw refusal.at(
                    code -> !missing.get(code) && Double.isNaN(seconds[code]),
                    text -> new TesseraException(
                            "is no date "
                                    + (orderIsStated
                                            ? "in the order that was given."
                                            : "of the kind that the other rows hold."),
                            Remedy.of(ReadOption.MISSING, text).when("If it stands for a missing value")));
        }
        if (needsOrder) {
            throw refusal.at(
                    shortYears::get,
                    _ -> new TesseraException(
                            "has a year of two digits, which leaves the order and the century open.",
                            Remedy.of(ReadOption.DATE_ORDER, "dmy", "mdy", "ymd")
                                    .when("To read such years as 1969 to 2068")));
        }
        if (best == 0 && invalid[invalid.length - 1] == 0 && !world.all(Arrays.equals(seconds, other))) {
            throw refusal.at(
                    code -> Double.compare(seconds[code], other[code]) != 0,
                    _ -> new TesseraException(
                            "could have the day or the month first.", Remedy.of(ReadOption.DATE_ORDER, "dmy", "mdy")));
        }
        return Optional.of(
                hasTimes
                        ? seconds
                        : Arrays.stream(seconds)
                                .map(value -> value / SECONDS_PER_DAY)
                                .toArray());
    }

    /** The number of rows, on all ranks, that are not missing and whose code passes a test. */
    private long rows(int[] codes, IntPredicate test) {
        return world.allreduce(
                Arrays.stream(codes)
                        .filter(code -> code != TextColumn.MISSING && !missing.get(code) && test.test(code))
                        .count(),
                Op.SUM);
    }
}
