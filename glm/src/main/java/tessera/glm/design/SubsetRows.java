package tessera.glm.design;

import java.util.BitSet;
import tessera.glm.formula.Expression;
import tessera.table.Table;

/** Applies a subset to a table as a fit would, but with no model. */
public final class SubsetRows {
    private SubsetRows() {}

    /** This rank's rows that are not in the subset, or for which that is unknown. Collective. */
    public static BitSet outside(Table table, Expression subset) {
        var cases = new CompleteCases(table, new Evaluator(table, Learned.nothing()));
        var _ = cases.readSubset(subset);
        return cases.incompleteRows();
    }
}
