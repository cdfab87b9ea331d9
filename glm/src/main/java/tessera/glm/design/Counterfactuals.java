package tessera.glm.design;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tessera.glm.design.DesignBuilder.Variable;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Call;
import tessera.glm.formula.Expression.Chain;
import tessera.glm.formula.Expression.Name;
import tessera.glm.formula.Expression.Unary;
import tessera.glm.formula.FormulaOperator;
import tessera.glm.formula.Terms;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;

/**
 * The fitted rows with one input changed. An input is a column, or a step function of numbers, such as {@code cut(x, 3)} or
 * {@code x > 0}: a step has no slope, so it stays as it is while its column moves, and is changed on its own. Collective.
 */
public final class Counterfactuals {
    /** The step of a central difference, for a scale of 1. Rounding and truncation then both cost about 1e-10. */
    private static final double STEP = 0x1p-16;

    private static final Set<FormulaOperator> SMOOTH = EnumSet.of(
            FormulaOperator.PLUS,
            FormulaOperator.MINUS,
            FormulaOperator.TIMES,
            FormulaOperator.DIVIDE,
            FormulaOperator.POWER);

    /** Changed rows. The scale multiplies each one's prediction, and is NaN if the model has no level for some. */
    public record Scenario(Design design, RowValues offset, RowValues scale) {}

    /**
     * Scenarios to compare with the first.
     *
     * @param levels one for each scenario; or none, if there are two whose difference is a slope
     */
    public record Input(String name, List<String> levels, IntFunction<Scenario> scenarios) {
        public int count() {
            return levels.isEmpty() ? 2 : levels.size();
        }
    }

    private final ModelFrame frame;
    private final Table table;
    private final Terms terms;
    private final Evaluator original;

    /** The columns that the model treats as categories. */
    private final Set<String> discrete;

    /** Those of the parts of each variable. */
    private final List<Set<String>> spellings;

    public Counterfactuals(ModelFrame frame) {
        this.frame = frame;
        table = frame.table();
        terms = frame.encoding().terms();
        original = frame.evaluator();
        spellings = terms.variables().stream()
                .map(variable -> variable.parts().map(Expression::toString).collect(Collectors.toSet()))
                .toList();
        Stream<Expression> levels = parts().filter(
                        part -> part instanceof Call call && call.function().makesFactor())
                .flatMap(Expression::children)
                .filter(part -> part instanceof Name column
                        && !table.type(column.name()).isTemporal());
        discrete = Stream.concat(
                        levels.flatMap(Expression::columns),
                        terms.predictorColumns().stream()
                                .filter(table::has)
                                .filter(name ->
                                        table.type(name) == ColumnType.TEXT || table.type(name) == ColumnType.LOGICAL))
                .collect(Collectors.toSet());
    }

    private Stream<Expression> parts() {
        return terms.variables().stream().flatMap(Expression::parts);
    }

    /** In the order of the formula. */
    public List<Input> inputs() {
        var found = new LinkedHashMap<String, Expression>();
        terms.terms().stream()
                .flatMap(List::stream)
                .sorted()
                .distinct()
                .flatMap(variable -> inputs(terms.variables().get(variable)))
                .forEach(input -> found.putIfAbsent(input.toString(), input));
        return found.values().stream().map(this::input).toList();
    }

    private Stream<Expression> inputs(Expression expression) {
        if (expression instanceof Name || parsesText(expression)) {
            return Stream.of(expression);
        }
        if (expression instanceof Call call && call.function() == Builtin.MEAN) {
            return Stream.empty();
        }
        List<Expression> inner = expression.children().flatMap(this::inputs).toList();
        return isStep(expression) && !inner.stream().allMatch(this::isCategory)
                ? Stream.concat(Stream.of(expression), inner.stream().filter(this::isCategory))
                : inner.stream();
    }

    private boolean isCategory(Expression input) {
        return input instanceof Name column && discrete.contains(column.name());
    }

    /** Whether it reads numbers or dates from a column of text, and not the positions of its levels. */
    private boolean parsesText(Expression expression) {
        return expression instanceof Call call
                && List.of(Builtin.AS_NUMERIC, Builtin.AS_INTEGER, Builtin.AS_DATE)
                        .contains(call.function())
                && call.first() instanceof Name column
                && table.type(column.name()) == ColumnType.TEXT
                && !frame.encoding().codes().containsKey(call.toString());
    }

    static boolean isStep(Expression expression) {
        return switch (expression) {
            case Call call -> call.function().isStep();
            case Chain chain -> !SMOOTH.containsAll(chain.operators());
            case Unary unary -> !SMOOTH.contains(unary.operator());
            default -> false;
        };
    }

    private Input input(Expression input) {
        String spelling = input.toString();
        Predicate<Expression> isInput = part -> part.toString().equals(spelling);
        Predicate<Expression> uses = source -> source.parts().anyMatch(isInput);
        String name = input instanceof Name column ? column.name() : spelling;
        boolean isCategory = isCategory(input);
        int[] users = IntStream.range(0, terms.variables().size())
                .filter(variable -> spellings.get(variable).contains(spelling))
                .toArray();
        Expression first = terms.variables().get(users[0]);
        List<String> own = frame.encoding().levels().getOrDefault(first.toString(), List.of());
        boolean isRecoded = isCategory
                && first instanceof Call call
                && call.function().makesFactor()
                && first.columns().allMatch(name::equals);
        if (users.length == 1
                && !own.isEmpty()
                && (isInput.test(first) || isRecoded)
                && terms.offsets().stream().noneMatch(uses)) {
            return new Input(name, own, level -> withLevel(users[0], level));
        }
        Value value = original.evaluate(input);
        if (!isCategory && value instanceof Numbers numbers && numbers.type() != ColumnType.LOGICAL) {
            return slope(
                    name,
                    users,
                    new Derivatives(frame, isInput),
                    terms.offsets().stream().filter(uses).toList());
        }
        List<String> seen = new FactorReader(table, frame.design().rows().incomplete(), new ArrayList<>())
                .learn(input, original.labels(value, input));
        List<String> levels = Set.copyOf(own).equals(Set.copyOf(seen)) ? own : seen;
        return new Input(name, levels, level -> {
            Pieces<Column> column = constant(value, levels.get(level));
            Evaluator changed = isCategory
                    ? new Evaluator(table.with(name, column), Learned.of(frame.encoding()))
                    : replacing(
                            isInput,
                            value instanceof Numbers
                                    ? new Numbers(original.repeat(number(levels.get(level))), ColumnType.LOGICAL)
                                    : Labels.of(column.map(TextColumn::from)));
            return scenario(changed, uses);
        });
    }

    private Pieces<Column> constant(Value like, String level) {
        if (like instanceof Labels labels) {
            return table.ranges().map(range -> {
                TextColumn text = TextColumn.ofCodes(new int[range.size()], List.of(level));
                return labels.categories().map(text::withCategories).orElse(text);
            });
        }
        ColumnType type = ((Numbers) like).type() == ColumnType.LOGICAL ? ColumnType.LOGICAL : ColumnType.NUMBER;
        return original.repeat(number(level)).map(piece -> NumberColumn.of(type, piece));
    }

    private static double number(String level) {
        return level.equals("TRUE") ? 1 : level.equals("FALSE") ? 0 : Factors.parse(level);
    }

    /** A column of a variable, or the offset, with its derivative by an input. */
    private record Tangent(RowValues values, RowValues rates) {
        RowValues moved(RowValues steps, int sign) {
            return values.zip(
                    rates.zip(steps, (rate, step) -> Double.isNaN(step) ? 0 : sign * rate * step), Double::sum);
        }
    }

    /**
     * Moves each row to either side along the tangents of its variables, so that only the link and the interactions are left to a
     * central difference. The row's step is a power of two by which its fastest column moves about {@link #STEP} of its scale.
     */
    private Input slope(String name, int[] users, Derivatives derivatives, List<Expression> offsets) {
        var store = new RowStore(table);
        var tangents = new LinkedHashMap<Integer, List<Tangent>>();
        Pieces<double[]> jumps = original.repeat(0);
        for (int v : users) {
            Variable variable = frame.variables().get(v);
            List<Pieces<double[]>> rates =
                    derivatives.ofColumns(terms.variables().get(v));
            if (variable.codes() == null) {
                tangents.put(
                        v,
                        IntStream.range(0, rates.size())
                                .mapToObj(k ->
                                        new Tangent(variable.columns().get(k), RowValues.of(store.keep(rates.get(k)))))
                                .toList());
            } else {
                // Numbers that become labels, as in ifelse(x < 3, x, "more"), have no slope.
                jumps = Numbers.zip(jumps, rates.getFirst(), (known, rate) -> rate == 0 ? known : Double.NaN);
            }
        }
        Optional<Tangent> offset = offsets.stream()
                .map(derivatives::of)
                .reduce((a, b) -> Numbers.zip(a, b, Double::sum))
                .map(rates -> new Tangent(frame.response().offset(), RowValues.of(store.keep(rates))));
        Pieces<double[]> fastest = Stream.concat(tangents.values().stream().flatMap(List::stream), offset.stream())
                .map(this::speeds)
                .reduce(jumps, (a, b) -> Numbers.zip(a, b, Math::max));
        RowValues steps = RowValues.of(store.keep(Numbers.map(
                fastest,
                speed -> speed == 0
                        ? 1
                        : Double.isFinite(speed) ? Math.scalb(STEP, -Math.getExponent(speed)) : Double.NaN)));
        return new Input(name, List.of(), side -> {
            Function<Tangent, RowValues> move = tangent -> tangent.moved(steps, 2 * side - 1);
            var variables = new ArrayList<>(frame.variables());
            tangents.forEach((v, columns) ->
                    variables.set(v, Variable.numeric(columns.stream().map(move).toList())));
            return new Scenario(
                    design(variables),
                    offset.map(move).orElse(frame.response().offset()),
                    steps.map(step -> 0.5 / step));
        });
    }

    /** The rates over the column's scale. That is its standard deviation, unless outliers have made this far larger than the values. */
    private Pieces<double[]> speeds(Tangent tangent) {
        ValueRange range = ValueRange.of(
                table.ranges().read(tangent.values), frame.design().rows());
        double spread = range.greatest() > range.least() ? range.deviation() : range.magnitude();
        return table.ranges()
                .read(tangent.rates.zip(
                        tangent.values,
                        (rate, x) -> Math.abs(rate) / Math.min(spread, 64 * range.magnitude() + Math.abs(x))));
    }

    private Evaluator replacing(Predicate<Expression> isInput, Value value) {
        return new Evaluator(
                table,
                Learned.of(frame.encoding()),
                part -> isInput.test(part)
                        ? Optional.of(value)
                        : Optional.of(part).filter(Counterfactuals::isStep).map(original::evaluate));
    }

    private Scenario withLevel(int factor, int level) {
        var variables = new ArrayList<>(frame.variables());
        variables.set(factor, Variable.factor(RowCodes.constant(level)));
        return new Scenario(design(variables), frame.response().offset(), RowValues.constant(1));
    }

    /** Evaluates again whatever uses the input. */
    private Scenario scenario(Evaluator changed, Predicate<Expression> uses) {
        var store = new RowStore(table);
        var factors = new FactorReader(table, frame.design().rows().incomplete(), new ArrayList<>());
        var variables = new ArrayList<>(frame.variables());
        boolean lacksLevel = false;
        for (int v = 0; v < variables.size(); v++) {
            Expression source = terms.variables().get(v);
            if (uses.test(source)) {
                Variable variable =
                        ModelFrame.variable(frame.encoding(), v, changed.evaluate(source), changed, factors, store);
                variables.set(v, variable);
                RowCodes codes = variable.codes();
                lacksLevel |= codes != null
                        && table.ranges().stream()
                                .anyMatch(range -> IntStream.of(codes.toArray(range.from(), range.size()))
                                        .anyMatch(code -> code < 0));
            }
        }
        if (table.communicator()
                .any(lacksLevel
                        || factors.unseen().stream()
                                .anyMatch(unseen -> !unseen.rows().isEmpty()))) {
            return new Scenario(frame.design(), frame.response().offset(), RowValues.constant(Double.NaN));
        }
        RowValues offset = terms.offsets().stream().anyMatch(uses)
                ? RowValues.of(store.keep(new CompleteCases(table, changed).readOffsets(terms.offsets())))
                : frame.response().offset();
        return new Scenario(design(variables), offset, RowValues.constant(1));
    }

    private Design design(List<Variable> variables) {
        return DesignBuilder.build(frame.design().rows(), frame.encoding(), variables);
    }
}
