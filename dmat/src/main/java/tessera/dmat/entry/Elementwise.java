package tessera.dmat.entry;

import java.util.function.DoubleBinaryOperator;
import tessera.dmat.EntryOperator;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Layout;

/** Updates each entry of a matrix from its partner: an entry of another matrix, or of a row or column, or its indices. */
public final class Elementwise {
    private Elementwise() {}

    /** Whether each side of the operand is as long as the target's, or of length 1 and so can be repeated. */
    public static boolean fits(View target, View operand) {
        return (operand.rows() == target.rows() || operand.rows() == 1)
                && (operand.cols() == target.cols() || operand.cols() == 1);
    }

    /**
     * Replaces each x with f(x, y), where y is its partner in an operand that {@link #fits}. Of a row or column, a rank
     * receives only the part that lies beside its own entries. Collective.
     */
    public static View update(View target, View operand, DoubleBinaryOperator f) {
        boolean sameRows = operand.rows() == target.rows();
        boolean sameCols = operand.cols() == target.cols();
        Tile partners = operand.in(new Layout(
                        sameRows ? target.rowAxis() : operand.rowAxis().whole(),
                        sameCols ? target.colAxis() : operand.colAxis().whole()))
                .local();
        if (sameRows && sameCols) {
            target.local().update(partners, f);
            return target;
        }
        for (int j = 0; j < target.local().cols(); j++) {
            Tile column = target.local().col(j);
            if (sameRows) {
                column.update(partners, f);
            } else {
                double y = partners.get(0, sameCols ? j : 0);
                column.update(x -> f.applyAsDouble(x, y));
            }
        }
        return target;
    }

    /** Whether {@code difference} is 0 for every pair of entries, which it gets in either order. Collective. */
    public static boolean noneDiffer(View a, View b, DoubleBinaryOperator difference) {
        Tile differences = b.copy(a.layout()).local().update(a.local(), difference);
        return a.world().all(differences.fold(0, Math::max) == 0);
    }

    /** Replaces each x at (i, j) with f(i, j, x). Not collective. */
    public static View updateWithIndices(View target, EntryOperator f) {
        long[] rows = target.rowAxis().globals();
        Tile local = target.local();
        for (int j = 0; j < local.cols(); j++) {
            long col = target.colAxis().global(j);
            for (int i = 0; i < rows.length; i++) {
                local.set(i, j, f.at(rows[i], col, local.get(i, j)));
            }
        }
        return target;
    }
}
