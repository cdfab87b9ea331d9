package tessera.table;

import java.util.Locale;

/** What a column's values mean. A column has the same type on every rank. */
public enum ColumnType {
    /** Doubles, in a {@link NumberColumn}. */
    NUMBER,
    /** 1 for true and 0 for false, in a {@link NumberColumn}. */
    LOGICAL,
    /** Days since 1970-01-01, in a {@link NumberColumn}. */
    DATE,
    /** Seconds since 1970-01-01 00:00 UTC, in a {@link NumberColumn}. */
    DATE_TIME,
    /** A time of day or a duration, as seconds, in a {@link NumberColumn}. */
    TIME,
    /** Whole numbers kept digit for digit, in an {@link IntegerColumn}. */
    INTEGER,
    /** Strings or the levels of a factor, in a {@link TextColumn}. */
    TEXT;

    /** Whether this is a date, a date-time or a time. */
    public boolean isTemporal() {
        return this == DATE || this == DATE_TIME || this == TIME;
    }

    /** The name that messages use, such as {@code date-time}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
