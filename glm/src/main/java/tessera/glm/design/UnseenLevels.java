package tessera.glm.design;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import tessera.table.Table;

/**
 * This rank's complete rows in which a factor has a level that the fit has not seen.
 *
 * @param variable the factor, as the formula spells it
 * @param value a row's level, fit for a message
 * @param levels those that the fit has seen
 */
public record UnseenLevels(String variable, BitSet rows, IntFunction<String> value, List<String> levels) {
    /** Throws if any rank has such a row. Collective. */
    public void refuse(Table table) {
        RowCheck.refuse(
                table,
                rows,
                row -> variable + " has the level '" + value.apply(row) + "' in " + RowCheck.place(table, row)
                        + ", which the model has not seen. Its levels are: " + Factors.list(levels) + ".");
    }
}
