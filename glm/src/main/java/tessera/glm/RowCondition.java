package tessera.glm;

import java.util.BitSet;
import java.util.List;
import tessera.glm.design.SubsetRows;
import tessera.glm.formula.Formula;
import tessera.table.Table;

/** A choice of rows in the notation of formulas, such as {@code month > 9 & origin == "JFK"}. Immutable. */
public final class RowCondition {
    private final String text;

    private RowCondition(String text) {
        this.text = text;
    }

    /** From anything that {@link Glm#withSubset} takes. */
    public static RowCondition of(String condition) {
        return new RowCondition(condition);
    }

    /** Which of a file's columns it reads. */
    public List<String> columns(List<String> available) {
        return Formula.expression(text, available).columns().distinct().toList();
    }

    /** The rows in which it is true, and so not those in which it is missing. Throws if there are none. Collective. */
    public Table filter(Table table) {
        BitSet outside = SubsetRows.outside(table, Formula.expression(text, table.names()));
        long firstRow = table.firstRow();
        return table.filter(row -> !outside.get((int) (row.index() - firstRow)));
    }

    @Override
    public String toString() {
        return text.strip();
    }
}
