package tessera.glm.formula;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A model formula in R's notation, such as {@code y ~ a * b + log(x)}. Immutable. */
public final class Formula {
    private static final int LONGEST = 1_000_000;

    private final String text;
    private final Expression response;
    private final Expression predictors;

    private record Expansion(List<String> columns, Terms terms) {}

    /** The fits of a table's groups all ask for the same one. */
    private volatile @Nullable Expansion latest;

    private Formula(String text, Expression response, Expression predictors) {
        this.text = text;
        this.response = response;
        this.predictors = predictors;
    }

    /** Reads a formula, or throws an exception whose message points at what is wrong. */
    public static Formula parse(String text) {
        if (text.length() > LONGEST) {
            throw new FormulaException("The formula is longer than " + LONGEST + " characters.", text, LONGEST);
        }
        var parser = new Parser(text);
        Expression response = parser.response();
        return new Formula(text, response, parser.predictors());
    }

    /** This formula with a column added to the linear predictor as it is. */
    public Formula plusOffset(String column) {
        return parse(text + " + offset(" + new Expression.Name(column, 0) + ")");
    }

    /** The terms that the formula stands for in data with these columns. */
    public Terms expand(List<String> columns) {
        Expansion known = latest;
        if (known == null || !known.columns.equals(columns)) {
            known = new Expansion(List.copyOf(columns), new TermAlgebra(text, columns).expand(response, predictors));
            latest = known;
        }
        return known.terms;
    }

    @Override
    public String toString() {
        return text;
    }
}
