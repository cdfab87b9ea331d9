package tessera.dmat.loop;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import tessera.dmat.EntryFunction;
import tessera.dmat.EntryOperator;

/**
 * Applies a function to rectangles of one shape, column by column. The result either is an operand or overlaps none.
 */
public final class EntryLoops {
    /** Loops are called for short runs, since a method that is called often is compiled sooner, and only once. */
    private static final int RUN = 1024;

    /** Columns shorter than this are not worth a loop each. */
    private static final int SHORT = 8;

    private EntryLoops() {}

    /** out = f(x). */
    public static void map(DoubleUnaryOperator f, Strided x, Strided out) {
        if (out.cols() > 1 && out.isFlat() && x.isFlat()) {
            map(f, x.flat(), out.flat());
            return;
        }
        InnerLoops loops = InnerLoops.of(f, out.size());
        boolean aligned = isAligned(x, out);
        for (int j = 0; j < out.cols(); j++) {
            for (int from = 0, to; from < out.rows(); from = to) {
                to = endOfRun(from, out);
                if (aligned) {
                    loops.map(f, x.array(), out.array(), out.index(from, j), out.index(to, j));
                } else {
                    loops.map(f, x, out, j, from, to);
                }
            }
        }
    }

    /** out = f(x, y). Very short columns are crossed row by row instead. */
    public static void zip(DoubleBinaryOperator f, Strided x, Strided y, Strided out) {
        if (out.cols() > 1 && out.isFlat() && x.isFlat() && y.isFlat()) {
            zip(f, x.flat(), y.flat(), out.flat());
            return;
        }
        if (isRepeated(y) && out.rows() >= SHORT && out.isFlat() && isAligned(x, out) && isApart(x, y, out)) {
            zipThroughResult(f, x, y, out);
            return;
        }
        if (out.rows() < SHORT && out.cols() > SHORT) {
            zip(f, x.t(), y.t(), out.t());
            return;
        }
        InnerLoops loops = InnerLoops.of(f, out.size());
        boolean aligned = isAligned(x, out) && isAligned(y, out);
        for (int j = 0; j < out.cols(); j++) {
            for (int from = 0, to; from < out.rows(); from = to) {
                to = endOfRun(from, out);
                if (aligned) {
                    loops.zip(f, x.array(), y.array(), out.array(), out.index(from, j), out.index(to, j));
                } else {
                    loops.zip(f, x, y, out, j, from, to);
                }
            }
        }
    }

    /** A repeated row or column is first written out where the results will go, since only aligned loops are vectorized. */
    private static void zipThroughResult(DoubleBinaryOperator f, Strided x, Strided y, Strided out) {
        InnerLoops loops = InnerLoops.of(f, out.size());
        double[] results = out.array();
        int done = out.offset();
        for (int j = 0; j < out.cols(); j++) {
            for (int from = 0, to; from < out.rows(); from = to) {
                to = endOfRun(from, out);
                int end = out.index(to, j);
                if (y.down() == 0) {
                    Arrays.fill(results, out.index(from, j), end, y.get(0, j));
                } else {
                    System.arraycopy(y.array(), y.index(from, j), results, out.index(from, j), to - from);
                }
                if (end - done >= RUN / 2 || j == out.cols() - 1) {
                    loops.zip(f, x.array(), results, results, done, end);
                    done = end;
                }
            }
        }
    }

    /** out(i, j) = f(rows[i], cols[j], x(i, j)). */
    public static void mapIndexed(EntryOperator f, long[] rows, long[] cols, Strided x, Strided out) {
        InnerLoops loops = InnerLoops.of(f, out.size());
        for (int j = 0; j < out.cols(); j++) {
            for (int from = 0; from < out.rows(); from = endOfRun(from, out)) {
                loops.mapIndexed(f, rows, cols[j], x, out, j, from, endOfRun(from, out));
            }
        }
    }

    /** out(i, j) = f(rows[i], cols[j]). */
    public static void fill(EntryFunction f, long[] rows, long[] cols, Strided out) {
        InnerLoops loops = InnerLoops.of(f, out.size());
        for (int j = 0; j < out.cols(); j++) {
            for (int from = 0; from < out.rows(); from = endOfRun(from, out)) {
                loops.fill(f, rows, cols[j], out, j, from, endOfRun(from, out));
            }
        }
    }

    /** Combines the entries into {@code initial}. */
    public static double fold(DoubleBinaryOperator f, double initial, Strided x) {
        Strided entries = x.isFlat() ? x.flat() : x;
        InnerLoops loops = InnerLoops.of(f, x.size());
        double result = initial;
        for (int j = 0; j < entries.cols(); j++) {
            for (int from = 0; from < entries.rows(); from = endOfRun(from, entries)) {
                result = loops.fold(f, result, entries, j, from, endOfRun(from, entries));
            }
        }
        return result;
    }

    /** Whether the columns are contiguous, and each entry has the same index in both arrays. */
    private static boolean isAligned(Strided x, Strided out) {
        return x.down() == 1 && out.down() == 1 && x.offset() == out.offset() && x.across() == out.across();
    }

    /** Whether all rows are one, or several columns are one contiguous column. */
    private static boolean isRepeated(Strided y) {
        return y.down() == 0 || (y.cols() > 1 && y.down() == 1 && y.across() == 0);
    }

    @SuppressWarnings("ReferenceEquality") // Arrays are meant.
    private static boolean isApart(Strided x, Strided y, Strided out) {
        return x.array() != out.array() && y.array() != out.array();
    }

    private static int endOfRun(int from, Strided a) {
        return from + Math.min(RUN, a.rows() - from);
    }
}
