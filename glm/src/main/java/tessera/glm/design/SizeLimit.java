package tessera.glm.design;

import java.util.Arrays;
import java.util.Locale;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Remedy;
import tessera.comm.TesseraException;
import tessera.comm.memory.Heap;
import tessera.glm.family.Family;
import tessera.glm.formula.Terms;

/** Refuses a design that is too wide, before anything of its size is made. */
public final class SizeLimit {
    /** Above this many columns, a fit's p x p matrices are distributed. */
    public static final int WIDEST_REPLICATED = 1000;

    /** How many p x p matrices a fit holds at once, at most. */
    private static final int SQUARES = 5;

    /** Up to this many columns, they are no larger than a rank's other buffers. */
    private static final int ALWAYS_REPLICATED = 200;

    /**
     * Up to this width a fit is quick, so one with more columns than rows is fitted, and reports its aliased columns.
     */
    private static final int HARMLESS = 1000;

    private static final int WIDEST_WITHOUT_SQUARES = 1_000_000;

    private SizeLimit() {}

    /** Whether every rank has room for whole p x p matrices, beside the data. A lone rank has no choice. Collective. */
    public static boolean allowsReplication(Communicator world, int columns) {
        return columns <= ALWAYS_REPLICATED
                || world.size() == 1
                || world.all(bytes(columns) <= (double) world.resources().heapBytes() / 4
                        && new Heap(world).hasRoom(bytes(columns)));
    }

    /** The most columns that every rank can fit by itself, all at once and beside the data. Collective. */
    public static int widestAlone(Communicator world) {
        double room = (double) world.allreduce(world.resources().heapBytes(), Op.MIN) / 4;
        return world.size() == 1 ? Integer.MAX_VALUE : Math.max(ALWAYS_REPLICATED, (int) Math.sqrt(room / bytes(1)));
    }

    private static double bytes(double columns) {
        return SQUARES * columns * columns * Double.BYTES;
    }

    /** Collective. */
    static void check(Encoding encoding, Family family, RowSet rows) {
        double[] widths = encoding.widths();
        Terms terms = encoding.terms();
        double plain = terms.intercept() ? 1 : 0;
        for (double width : widths) {
            plain += width;
        }
        double columns = encoding.coefficients(family, plain);
        String levels =
                columns > plain ? ", over the " + encoding.responseLevels().size() + " levels of the response," : "";
        if (columns <= ALWAYS_REPLICATED || widths.length == 0) {
            return;
        }
        var heap = new Heap(rows.world());
        double bytes = bytes(columns) / rows.world().size();

        if (columns > Factors.MOST_LEVELS) {
            throw new TooWideException(describe(
                    terms,
                    widths,
                    columns,
                    levels,
                    String.format(
                            Locale.ROOT, "too large for memory of any size: the limit is %,d", Factors.MOST_LEVELS)));
        }
        if (columns > HARMLESS && columns >= (double) rows.completeCount()) {
            throw new TesseraException(describe(
                    terms,
                    widths,
                    columns,
                    levels,
                    String.format(Locale.ROOT, "too large for its %,d rows", rows.completeCount())));
        }
        try {
            rows.world().agree(() -> heap.require("Otherwise the fit", bytes));
        } catch (TesseraException e) {
            throw new TooWideException(
                    describe(terms, widths, columns, levels, "too large for memory") + " " + e.problem(),
                    e.remedies().toArray(Remedy[]::new));
        }
    }

    /** For a fit that holds only vectors. */
    static void checkWithoutSquares(Encoding encoding) {
        double[] widths = encoding.widths();
        double columns = Arrays.stream(widths).sum();
        if (columns > WIDEST_WITHOUT_SQUARES) {
            String reason = String.format(Locale.ROOT, "too large: the limit is %,d", WIDEST_WITHOUT_SQUARES);
            throw new TesseraException(describe(encoding.terms(), widths, columns, "", reason));
        }
    }

    private static String describe(Terms terms, double[] widths, double columns, String levels, String reason) {
        int widest = 0;
        for (int term = 1; term < widths.length; term++) {
            widest = widths[term] > widths[widest] ? term : widest;
        }
        return String.format(
                Locale.ROOT,
                "A design of %,.0f columns%s is %s. Its widest term is %s, with %,.0f. If that is an identifier, leave it"
                        + " out of the formula.",
                columns,
                levels,
                reason,
                terms.label(terms.terms().get(widest)),
                widths[widest]);
    }
}
