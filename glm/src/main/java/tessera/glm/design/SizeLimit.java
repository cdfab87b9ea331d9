package tessera.glm.design;

import java.util.Arrays;
import java.util.Locale;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.glm.formula.Terms;

/** Refuses a design that is too wide, before anything of its size is made. */
final class SizeLimit {
    /** How many p x p matrices a rank holds at once during a fit, at most. */
    private static final int SQUARES = 8;

    /**
     * Up to this width a fit is quick, so one with more columns than rows is fitted, and reports its aliased columns.
     */
    private static final int HARMLESS = 1000;

    private SizeLimit() {}

    /** Collective. */
    static void check(Encoding encoding, RowSet rows) {
        double[] widths = encoding.widths();
        Terms terms = encoding.terms();
        double columns = Arrays.stream(widths).sum() + (terms.intercept() ? 1 : 0);
        if (columns <= HARMLESS) {
            return;
        }
        long heap = rows.world().allreduce(rows.world().resources().heapBytes(), Op.MIN);
        double bytes = SQUARES * columns * columns * Double.BYTES;
        boolean tooLarge = bytes > (double) heap || columns > Factors.MOST_LEVELS;
        if (!tooLarge && columns < (double) rows.completeCount()) {
            return;
        }
        int widest = 0;
        for (int term = 1; term < widths.length; term++) {
            widest = widths[term] > widths[widest] ? term : widest;
        }
        String reason = tooLarge
                ? String.format(
                        Locale.ROOT,
                        "too large for memory: each rank would need %,.1f GB and has %,.1f GB",
                        bytes / 1e9,
                        (double) heap / 1e9)
                : String.format(Locale.ROOT, "too large for its %,d rows", rows.completeCount());
        throw new TesseraException(String.format(
                Locale.ROOT,
                "A design of %,.0f columns is %s. Its widest term is %s, with %,.0f. If that is an identifier, leave it"
                        + " out of the formula.",
                columns,
                reason,
                terms.label(terms.terms().get(widest)),
                widths[widest]));
    }
}
