package tessera.io.binary;

/** The units in which files count time. */
public enum TickUnit {
    SECONDS(1),
    MILLIS(1_000),
    MICROS(1_000_000),
    NANOS(1_000_000_000);

    public static final int SECONDS_PER_DAY = 86_400;

    private final long perSecond;

    TickUnit(long perSecond) {
        this.perSecond = perSecond;
    }

    /** The same instant gives the same double in every unit. */
    public double toSeconds(long ticks) {
        if (-(1L << 53) <= ticks && ticks <= 1L << 53) {
            return (double) ticks / (double) perSecond;
        }
        return (double) Math.floorDiv(ticks, perSecond) + (double) Math.floorMod(ticks, perSecond) / (double) perSecond;
    }

    public long fromSeconds(double seconds) {
        double whole = Math.floor(seconds);
        return ((long) whole) * perSecond + Math.round((seconds - whole) * (double) perSecond);
    }

    /** Whether a count of these ticks gives the value back. */
    boolean keeps(double seconds) {
        return Math.abs(seconds) * (double) perSecond < 9e18 && toSeconds(fromSeconds(seconds)) == seconds;
    }
}
