package tessera.glm.formula;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A formula spelled out for one set of columns.
 *
 * @param variables the distinct expressions that the terms multiply, in order of first appearance
 * @param terms each term's variables, as ascending indices; main effects come first, then pairs, and so on
 * @param offsets the calls of {@code offset()}
 * @param mentioned the columns that the formula names or that its {@code .} stands for, in the data's order
 */
public record Terms(
        Expression response,
        boolean intercept,
        List<Expression> variables,
        List<List<Integer>> terms,
        List<Expression> offsets,
        List<String> mentioned) {

    /** R's name for a term, such as {@code a:log(x)}. */
    public String label(List<Integer> term) {
        return term.stream().map(variable -> variables.get(variable).toString()).collect(Collectors.joining(":"));
    }

    /** The columns that prediction reads. */
    public List<String> predictorColumns() {
        return Stream.concat(variables.stream(), offsets.stream())
                .flatMap(Expression::columns)
                .distinct()
                .toList();
    }
}
