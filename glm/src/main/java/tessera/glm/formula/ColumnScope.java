package tessera.glm.formula;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import tessera.comm.TesseraException;
import tessera.glm.formula.Expression.Argument;
import tessera.glm.formula.Expression.Call;
import tessera.glm.formula.Expression.Chain;
import tessera.glm.formula.Expression.Constant;
import tessera.glm.formula.Expression.Group;
import tessera.glm.formula.Expression.Name;
import tessera.glm.formula.Expression.Quoted;
import tessera.glm.formula.Expression.Unary;
import tessera.table.text.ColumnNames;

/** Spells the names in a formula as a table's columns are spelled, and remembers the columns that it has met. */
final class ColumnScope {
    private final List<String> columns;
    private final Set<String> columnSet;
    private final Set<String> met = new HashSet<>();

    ColumnScope(List<String> columns) {
        this.columns = columns;
        columnSet = new HashSet<>(columns);
    }

    List<String> columns() {
        return columns;
    }

    /** In the data's order. */
    List<String> met() {
        return columns.stream().filter(met::contains).toList();
    }

    /** The column whose name is the whole text, whatever characters it has, or else the expression that the text spells. */
    Expression read(String text) {
        return ColumnNames.find(columns, text).isPresent() ? new Name(text, 0) : Parser.alone(text);
    }

    /** The groupings of a sum such as {@code a + b^c}, each once. */
    List<Grouping> groupings(Expression sum, String text) {
        var distinct = new LinkedHashMap<String, Grouping>();
        Grouping.split(sum, text)
                .map(given -> new Grouping(given.variables().stream()
                        .map(variable -> resolve(variable, text))
                        .toList()))
                .forEach(grouping -> distinct.putIfAbsent(grouping.toString(), grouping));
        return List.copyOf(distinct.values());
    }

    /** @param text where the expression stands, for messages */
    Expression resolve(Expression expression, String text) {
        return switch (expression) {
            case Name name -> resolveName(name, text);
            case Constant _, Quoted _ -> expression;
            case Group group -> new Group(resolve(group.inner(), text), group.at());
            case Unary unary -> new Unary(unary.operator(), resolve(unary.operand(), text), unary.at());
            case Chain chain ->
                new Chain(
                        chain.operands().stream()
                                .map(operand -> resolve(operand, text))
                                .toList(),
                        chain.operators());
            case Call call ->
                new Call(
                        call.function(),
                        call.arguments().stream()
                                .map(given ->
                                        new Argument(given.parameter(), given.named(), resolve(given.value(), text)))
                                .toList(),
                        call.at());
        };
    }

    private Expression resolveName(Name name, String text) {
        String column = name.name();
        if (!columnSet.contains(column)) {
            if (column.equals("T") || column.equals("F")) {
                return new Constant(column.equals("T") ? 1 : 0, true, column, name.at());
            }
            if (column.equals("pi") || column.equals("Inf")) {
                return new Constant(column.equals("pi") ? Math.PI : Double.POSITIVE_INFINITY, false, column, name.at());
            }
            try {
                column = columns.get(ColumnNames.indexOf(columns, column));
            } catch (TesseraException unknown) {
                throw new FormulaException(String.valueOf(unknown.getMessage()), text, name.at());
            }
        }
        met.add(column);
        return new Name(column, name.at());
    }
}
