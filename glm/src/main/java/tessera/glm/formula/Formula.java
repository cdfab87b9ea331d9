package tessera.glm.formula;

import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.glm.formula.Expression.Chain;
import tessera.glm.formula.Expression.Name;

/**
 * A model formula in R's notation, such as {@code y ~ a * b + log(x) | firm}, with the expressions that are given beside it,
 * such as the weights. Immutable.
 */
public final class Formula {
    private static final int LONGEST = 1_000_000;

    private final String text;
    private final Expression response;
    private final Expression predictors;
    private final @Nullable Expression absorbed;
    private final List<Extra> extras;

    /** Its text may be a column's name or an expression, and only the data can tell which. */
    private record Extra(Role role, String text) {}

    private record Expansion(List<String> columns, Terms terms) {}

    /** The fits of a table's groups all ask for the same one. */
    private volatile @Nullable Expansion latest;

    private Formula(String text, List<Extra> extras) {
        if (text.length() > LONGEST) {
            throw new FormulaException("The formula is longer than " + LONGEST + " characters.", text, LONGEST);
        }
        this.text = text;
        this.extras = extras;
        var parser = new Parser(text);
        response = parser.response();
        Expression right = parser.rest();
        List<Expression> sides =
                right instanceof Chain chain && chain.operators().getFirst() == FormulaOperator.OR
                        ? chain.operands()
                        : List.of(right);
        if (sides.size() > 2) {
            throw new FormulaException(
                    "A formula has one | at most. Join the absorbed factors by +.",
                    text,
                    sides.get(2).at());
        }
        predictors = sides.getFirst();
        absorbed = sides.size() == 2 ? sides.getLast() : null;
    }

    /** Reads a formula, or throws an exception whose message points at what is wrong. */
    public static Formula parse(String text) {
        return new Formula(text, List.of());
    }

    /**
     * With a column or an expression in a role. Offsets, clusters and keys add up, and any other replaces an earlier one.
     * Absorbed factors belong in the formula's text.
     */
    public Formula with(Role role, String expression) {
        boolean addsUp = role == Role.OFFSET || role == Role.CLUSTER || role == Role.KEY;
        Stream<Extra> kept = extras.stream().filter(extra -> addsUp || extra.role != role);
        return new Formula(
                text,
                Stream.concat(kept, Stream.of(new Extra(role, expression))).toList());
    }

    /** A column's name, or else an expression, in data with these columns. */
    public static Expression expression(String text, List<String> columns) {
        var scope = new ColumnScope(columns);
        return scope.resolve(scope.read(text), text);
    }

    public boolean has(Role role) {
        return role == Role.ABSORBED ? absorbed != null : given(role).findAny().isPresent();
    }

    private Stream<String> given(Role role) {
        return extras.stream().filter(extra -> extra.role == role).map(Extra::text);
    }

    /** The terms that the formula stands for in data with these columns. */
    public Terms expand(List<String> columns) {
        Expansion known = latest;
        if (known == null || !known.columns.equals(columns)) {
            known = new Expansion(
                    List.copyOf(columns),
                    withOffsetsAsTerms(new ColumnScope(columns)).terms(columns));
            latest = known;
        }
        return known.terms;
    }

    /** Prediction needs the offsets, so they go into the text that a model saves. */
    private Formula withOffsetsAsTerms(ColumnScope scope) {
        if (!has(Role.OFFSET)) {
            return this;
        }
        int end = absorbed == null ? text.length() : text.lastIndexOf('|', absorbed.at());
        var longer = new StringBuilder(text.substring(0, end).stripTrailing());
        for (String offset : given(Role.OFFSET).toList()) {
            Expression checked = scope.resolve(scope.read(offset), offset);
            longer.append(" + offset(")
                    .append(checked instanceof Name ? checked : offset.strip().replaceFirst("^~", ""))
                    .append(')');
        }
        return new Formula(longer + (absorbed == null ? "" : " " + text.substring(end)), extras);
    }

    private Terms terms(List<String> columns) {
        var own = new ColumnScope(columns);
        var beside = new ColumnScope(columns);
        var groupings = new EnumMap<Role, List<Grouping>>(Role.class);
        groupings.put(Role.ABSORBED, absorbed == null ? List.of() : own.groupings(absorbed, text));
        for (Role role : List.of(Role.CLUSTER, Role.FOLD)) {
            groupings.put(
                    role,
                    given(role)
                            .flatMap(sum -> beside.groupings(beside.read(sum), sum).stream())
                            .toList());
        }
        var values = new EnumMap<Role, Expression>(Role.class);
        for (Role role : List.of(Role.WEIGHTS, Role.SUBSET)) {
            given(role).forEach(value -> values.put(role, beside.resolve(beside.read(value), value)));
        }

        // A saved model knows no folds or keys, so its dot stands for every column that the formula names.
        var notInDot = new HashSet<>(own.met());
        Stream.concat(groupings.getOrDefault(Role.FOLD, List.of()).stream().flatMap(Grouping::columns), given(Role.KEY))
                .filter(column -> predictors.columns().noneMatch(column::equalsIgnoreCase))
                .forEach(notInDot::add);
        return new TermAlgebra(text, own, notInDot)
                .expand(response, predictors, new Terms.Extras(values, groupings, beside.met()));
    }

    @Override
    public String toString() {
        return text;
    }
}
