package tessera.dmat.entry;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import tessera.dmat.EntryOperator;
import tessera.dmat.local.Tile;
import tessera.dmat.loop.EntryLoops;
import tessera.dmat.loop.Strided;
import tessera.dmat.view.View;
import tessera.grid.Layout;

/**
 * Computes each entry of a matrix from its partners: entries of other matrices, or of rows or columns, or its indices.
 * An operand may be in any layout, and may overlap the target. Of a row or column, a rank receives only the part that
 * lies beside its own entries. Methods are collective unless they say otherwise.
 */
public final class Elementwise {
    private Elementwise() {}

    /** Whether each side of the operand is as long as the target's, or of length 1 and so can be repeated. */
    public static boolean fits(View target, View operand) {
        return (operand.rows() == target.rows() || operand.rows() == 1)
                && (operand.cols() == target.cols() || operand.cols() == 1);
    }

    /** Sets the target to f(x), and returns it. */
    public static View map(View x, DoubleUnaryOperator f, View target) {
        EntryLoops.map(f, beside(x, target), beside(target, target));
        return target;
    }

    /** Sets the target to f(x, y), and returns it. Both operands {@linkplain #fits fit} it. */
    public static View zip(View x, View y, DoubleBinaryOperator f, View target) {
        EntryLoops.zip(f, beside(x, target), beside(y, target), beside(target, target));
        return target;
    }

    /** Replaces each x with f(x, y), where y is its partner in an operand that {@link #fits}. */
    public static View update(View target, View operand, DoubleBinaryOperator f) {
        return zip(target, operand, f, target);
    }

    /** Sets the target to {@link Logical#choose} of three operands that fit it, and returns it. */
    public static View choose(View test, View yes, View no, View target) {
        Strided tests = beside(test, target);
        Strided ifTrue = beside(yes, target);
        Strided ifFalse = beside(no, target);
        Strided out = beside(target, target);
        for (int j = 0; j < out.cols(); j++) {
            for (int i = 0; i < out.rows(); i++) {
                out.array()[out.index(i, j)] = Logical.choose(tests.get(i, j), ifTrue.get(i, j), ifFalse.get(i, j));
            }
        }
        return target;
    }

    /** Whether {@code difference} is 0 for every pair of entries, as it must be for two with the same bits. */
    public static boolean noneDiffer(View a, View b, DoubleBinaryOperator difference) {
        Tile x = a.local();
        Tile y = b.in(a.layout()).local();
        boolean same = true;
        for (int j = 0; j < x.cols() && same; j++) {
            int i = x.isTransposed() || y.isTransposed() ? 0 : firstMismatch(x, y, j);
            for (; i < x.rows() && same; i++) {
                same = difference.applyAsDouble(x.get(i, j), y.get(i, j)) == 0;
            }
        }
        return a.world().all(same);
    }

    private static int firstMismatch(Tile x, Tile y, int j) {
        int rows = x.rows();
        int i = Arrays.mismatch(x.array(), x.index(0, j), x.index(rows, j), y.array(), y.index(0, j), y.index(rows, j));
        return i < 0 ? rows : i;
    }

    /** Sets each entry of a target in the same layout to f(i, j, x), and returns it. Not collective. */
    public static View mapWithIndices(View x, EntryOperator f, View target) {
        EntryLoops.mapIndexed(
                f, x.rowAxis().globals(), x.colAxis().globals(), repeated(x.local(), x), repeated(target.local(), x));
        return target;
    }

    /** Replaces each x at (i, j) with f(i, j, x). Not collective. */
    public static View updateWithIndices(View target, EntryOperator f) {
        return mapWithIndices(target, f, target);
    }

    /** The partners of this rank's part of the target, in the order in which that is stored. */
    private static Strided beside(View operand, View target) {
        Tile mine = target.local();
        Tile partners = operand.in(new Layout(
                        operand.rows() == target.rows()
                                ? target.rowAxis()
                                : operand.rowAxis().whole(),
                        operand.cols() == target.cols()
                                ? target.colAxis()
                                : operand.colAxis().whole()))
                .local();
        @SuppressWarnings("ReferenceEquality") // Any other window on the target's array may be overwritten too early.
        boolean mayOverlap = partners != mine && partners.array() == mine.array();
        Strided entries = repeated(mayOverlap ? partners.copy() : partners, target);
        return mine.isTransposed() ? entries.t() : entries;
    }

    /** A tile in the shape of this rank's part of the target, with a side of length 1 repeated. */
    private static Strided repeated(Tile tile, View target) {
        int rows = target.local().rows();
        int cols = target.local().cols();
        int down = tile.rows() == rows ? tile.index(1, 0) - tile.offset() : 0;
        int across = tile.cols() == cols ? tile.index(0, 1) - tile.offset() : 0;
        return new Strided(tile.array(), tile.offset(), rows, cols, down, across);
    }
}
