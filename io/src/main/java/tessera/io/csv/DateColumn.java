package tessera.io.csv;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Remedy;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.io.ReadOption;
import tessera.io.ReadOptions.DateOrder;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
import tessera.table.RowZones;
import tessera.table.TextColumn;

/** A column in which every value has the shape of a date. It takes the one order of day and month that fits them all. */
final class DateColumn {
    private static final double SECONDS_PER_DAY = 86_400;

    // The places of the counts that Readings.tally adds to.
    private static final int PRESENT = 0;
    private static final int MISSHAPEN = 1;
    private static final int WITH_TIME = 2;
    private static final int SHORT_YEAR = 3;
    private static final int AMBIGUOUS = 4;
    /** For each order. */
    private static final int INVALID = 5;

    /** Makes the error about the first row whose code passes its piece's test, from a complaint about its text. */
    interface Refusal {
        TesseraException at(Pieces<IntPredicate> isCulprit, Function<String, TesseraException> complaint);
    }

    private final boolean orderIsStated;
    private final List<DateOrder> orders;
    private final Pieces<Readings> pieces;

    DateColumn(Pieces<Fields> fields, Predicate<String> isMissing, Optional<DateOrder> stated) {
        orderIsStated = stated.isPresent();
        orders = stated.map(List::of).orElse(List.of(DateOrder.DMY, DateOrder.MDY));
        pieces = fields.map(piece -> new Readings(piece, orders, isMissing));
    }

    /** Empty if some value on some rank is not shaped like a date, or if the values are codes that only look so. Collective. */
    Optional<Pieces<Column>> typed(Communicator world, Refusal refusal) {
        var counts = new long[INVALID + orders.size()];
        for (int k = 0; k < pieces.count() && counts[MISSHAPEN] == 0; k++) {
            pieces.get(k).tally(counts);
        }
        world.allreduce(Slice.of(counts), Op.SUM);
        if (counts[MISSHAPEN] > 0) {
            return Optional.empty();
        }
        int last = orders.size() - 1;
        int best = counts[INVALID] <= counts[INVALID + last] ? 0 : last;
        boolean needsOrder = !orderIsStated && counts[SHORT_YEAR] > 0;
        if (counts[INVALID + best] > 0) {
            if (!orderIsStated && (needsOrder || 2 * counts[INVALID + best] > counts[PRESENT])) {
                return Optional.empty();
            }
            throw refusal.at(
                    pieces.map(piece -> code -> piece.isInvalid(best, code)),
                    text -> new TesseraException(
                            "is no date "
                                    + (orderIsStated
                                            ? "in the order that was given."
                                            : "of the kind that the other rows hold."),
                            Remedy.of(ReadOption.MISSING, text).when("If it stands for a missing value")));
        }
        if (needsOrder) {
            throw refusal.at(
                    pieces.map(piece -> piece.shortYears::get),
                    _ -> new TesseraException(
                            "has a year of two digits, which leaves the order and the century open.",
                            Remedy.of(ReadOption.DATE_ORDER, "dmy", "mdy", "ymd")
                                    .when("To read such years as 1969 to 2068")));
        }
        if (best == 0 && counts[INVALID + last] == 0 && counts[AMBIGUOUS] > 0) {
            throw refusal.at(
                    pieces.map(piece -> piece::isAmbiguous),
                    _ -> new TesseraException(
                            "could have the day or the month first.", Remedy.of(ReadOption.DATE_ORDER, "dmy", "mdy")));
        }
        return Optional.of(pieces.map(piece -> piece.column(best, counts[WITH_TIME] > 0)));
    }

    /** The spellings of one piece as dates, up to the first that is not shaped like one. */
    private static final class Readings {
        private final Fields fields;

        /** For each order, the whole seconds of each spelling; NaN if it is missing or no date in that order. */
        private final double[][] seconds;

        private final int[] nanos;
        private final List<@Nullable String> zones = new ArrayList<>();
        private final BitSet missing = new BitSet();
        private final BitSet shortYears = new BitSet();
        private boolean hasTimes;
        private boolean shaped = true;

        Readings(Fields fields, List<DateOrder> orders, Predicate<String> isMissing) {
            this.fields = fields;
            nanos = new int[fields.spellings().size()];
            seconds = new double[orders.size()][nanos.length];
            for (int code = 0; shaped && code < nanos.length; code++) {
                String text = fields.spellings().get(code);
                missing.set(code, isMissing.test(text));
                DateText date = missing.get(code) ? null : DateText.parse(text);
                for (int i = 0; i < orders.size(); i++) {
                    seconds[i][code] = date == null ? Double.NaN : date.epochSeconds(orders.get(i));
                }
                nanos[code] = date == null ? 0 : DateText.nanos(date.seconds());
                zones.add(date == null ? null : date.zone());
                shortYears.set(code, date != null && date.shortYear());
                hasTimes |= date != null && date.seconds() != null;
                shaped = date != null || missing.get(code);
            }
        }

        void tally(long[] counts) {
            counts[MISSHAPEN] += shaped ? 0 : 1;
            counts[WITH_TIME] += hasTimes ? 1 : 0;
            counts[SHORT_YEAR] += shortYears.cardinality();
            long[] rows = shaped ? fields.counts() : new long[0];
            for (int code = 0; code < rows.length; code++) {
                counts[PRESENT] += missing.get(code) ? 0 : rows[code];
                counts[AMBIGUOUS] += isAmbiguous(code) ? rows[code] : 0;
                for (int order = 0; order < seconds.length; order++) {
                    counts[INVALID + order] += isInvalid(order, code) ? rows[code] : 0;
                }
            }
        }

        boolean isInvalid(int order, int code) {
            return !missing.get(code) && Double.isNaN(seconds[order][code]);
        }

        boolean isAmbiguous(int code) {
            return Double.compare(seconds[0][code], seconds[seconds.length - 1][code]) != 0;
        }

        Column column(int order, boolean withTimes) {
            return withTimes
                    ? fields.times(ColumnType.DATE_TIME, seconds[order], nanos)
                            .inZones(
                                    zones.stream().allMatch(Objects::isNull)
                                            ? RowZones.UTC
                                            : RowZones.of(TextColumn.ofCodes(
                                                    fields.codes().clone(), zones)))
                    : NumberColumn.of(
                            ColumnType.DATE,
                            fields.values(Arrays.stream(seconds[order])
                                    .map(value -> value / SECONDS_PER_DAY)
                                    .toArray()));
        }
    }
}
