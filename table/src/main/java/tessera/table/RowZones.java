package tessera.table;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The time zone or UTC offset in which each row of a date-time column was recorded. It tells local time to those who need it,
 * and has no part in comparing, sorting or grouping, which go by the instant.
 *
 * @param ids such as {@code Europe/Paris} or {@code +01:00}. A row without one is in UTC, as are all if this is null.
 * @param showsOffsets whether the column's text is local time with an offset, instead of UTC
 */
public record RowZones(@Nullable TextColumn ids, boolean showsOffsets) {
    public static final RowZones UTC = new RowZones(null, false);

    /** A name that the JDK does not know counts as UTC, since the instant is right without it. */
    public static RowZones of(TextColumn names) {
        TextColumn ids =
                names.withMissing(RowZones::isUtc).map(name -> ZoneId.of(name).getId());
        return ids.dictionary().isEmpty() ? UTC : new RowZones(ids, false);
    }

    private static boolean isUtc(String name) {
        try {
            return ZoneId.of(name).normalized().equals(ZoneOffset.UTC);
        } catch (DateTimeException _) {
            return true;
        }
    }

    public ZoneId get(int row) {
        String id = ids == null ? null : ids.text(row);
        return id == null ? ZoneOffset.UTC : ZoneId.of(id);
    }

    /** The offset from UTC that a row's zone has at so many seconds since 1970. */
    public ZoneOffset offset(int row, double seconds) {
        long instant =
                Math.clamp((long) Math.floor(seconds), Instant.MIN.getEpochSecond(), Instant.MAX.getEpochSecond());
        return get(row).getRules().getOffset(Instant.ofEpochSecond(instant));
    }

    RowZones select(UnaryOperator<TextColumn> rows) {
        return ids == null ? this : new RowZones(rows.apply(ids), showsOffsets);
    }

    static RowZones concat(List<? extends Column> parts) {
        List<RowZones> all =
                parts.stream().map(part -> ((NumberColumn) part).zones()).toList();
        if (all.stream().allMatch(zones -> zones.ids == null && !zones.showsOffsets)) {
            return UTC;
        }
        List<TextColumn> ids = parts.stream()
                .map(part -> Objects.requireNonNullElseGet(
                        ((NumberColumn) part).zones().ids, () -> TextColumn.of(new String[part.size()])))
                .toList();
        return new RowZones((TextColumn) Column.concat(ids), all.stream().anyMatch(RowZones::showsOffsets));
    }
}
