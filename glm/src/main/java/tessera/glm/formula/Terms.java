package tessera.glm.formula;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A formula spelled out for one set of columns.
 *
 * @param variables the distinct expressions that the terms multiply, in order of first appearance
 * @param names R's spelling of each variable
 * @param terms each term's variables, as ascending indices; main effects come first, then pairs, and so on
 * @param offsets the calls of {@code offset()}
 * @param mentioned the columns that the formula names or that its {@code .} stands for, in the data's order
 * @param predictorColumns the columns that prediction reads
 */
public record Terms(
        Expression response,
        boolean intercept,
        List<Expression> variables,
        List<String> names,
        List<List<Integer>> terms,
        List<Expression> offsets,
        List<String> mentioned,
        List<String> predictorColumns) {

    Terms(
            Expression response,
            boolean intercept,
            List<Expression> variables,
            List<List<Integer>> terms,
            List<Expression> offsets,
            List<String> mentioned) {
        this(
                response,
                intercept,
                variables,
                variables.stream().map(Expression::toString).toList(),
                terms,
                offsets,
                mentioned,
                Stream.concat(variables.stream(), offsets.stream())
                        .flatMap(Expression::columns)
                        .distinct()
                        .toList());
    }

    /** R's name for a term, such as {@code a:log(x)}. */
    public String label(List<Integer> term) {
        return term.stream().map(names::get).collect(Collectors.joining(":"));
    }
}
