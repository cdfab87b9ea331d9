package tessera.glm.design;

import java.util.List;
import tessera.comm.TesseraException;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Call;
import tessera.glm.formula.Expression.Constant;
import tessera.glm.formula.Expression.Quoted;
import tessera.glm.formula.Expression.Unary;
import tessera.glm.formula.FormulaOperator;
import tessera.table.ColumnType;

/** Arguments that must be written out in the formula, such as a degree or a level. */
final class Literals {
    private Literals() {}

    static double number(Expression literal) {
        return switch (literal) {
            case Constant constant -> constant.value();
            case Unary unary when unary.operator() == FormulaOperator.MINUS -> -number(unary.operand());
            default -> throw new TesseraException("The formula has " + literal + " where it needs a constant.");
        };
    }

    /** The level that a constant names. */
    static String label(Expression literal) {
        return switch (literal) {
            case Quoted quoted -> quoted.text();
            case Constant constant when constant.logical() -> Factors.label(ColumnType.LOGICAL, constant.value());
            default -> Factors.label(ColumnType.NUMBER, number(literal));
        };
    }

    /** The levels in {@code c(...)}, or the one that a constant names. */
    static List<String> labels(Expression literal) {
        return literal instanceof Call call && call.function() == Builtin.C
                ? call.arguments().stream()
                        .map(argument -> label(argument.value()))
                        .toList()
                : List.of(label(literal));
    }
}
