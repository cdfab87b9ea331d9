package tessera.glm.design;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.glm.design.Value.Basis;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Call;
import tessera.glm.formula.Expression.Chain;
import tessera.glm.formula.Expression.Constant;
import tessera.glm.formula.Expression.Group;
import tessera.glm.formula.Expression.Name;
import tessera.glm.formula.Expression.Quoted;
import tessera.glm.formula.Expression.Unary;
import tessera.glm.formula.FormulaOperator;
import tessera.table.ColumnType;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.inspect.StrayText;
import tessera.table.text.Excerpt;

/** Computes a formula's variables, a column at a time. Its methods are collective. */
final class Evaluator {
    private final Table table;
    private final FittedTransforms transforms;
    private final boolean learning;
    private final int rows;
    /** The rows in which {@code as.numeric} met text. */
    private final BitSet unreadable = new BitSet();

    /** With {@code learning}, adds the constants of {@code scale} and {@code poly} to the map; otherwise uses them. */
    Evaluator(Table table, Map<String, List<Double>> constants, boolean learning) {
        this.learning = learning;
        this.table = table;
        this.transforms = new FittedTransforms(table.communicator(), constants, learning);
        this.rows = table.localRowCount();
    }

    Value evaluate(Expression expression) {
        return switch (expression) {
            case Name(String name, int _) ->
                table.column(name) instanceof TextColumn text
                        ? Labels.of(text)
                        : new Numbers(table.numbers(name), table.column(name).type());
            case Constant constant ->
                new Numbers(repeat(constant.value()), constant.logical() ? ColumnType.LOGICAL : ColumnType.NUMBER);
            case Quoted quoted -> Labels.of(TextColumn.ofCodes(new int[rows], List.of(quoted.text())));
            case Group group -> evaluate(group.inner());
            case Unary unary -> arithmetic(unary.operator(), repeat(0), numbers(unary.operand()));
            case Chain chain -> chain(chain);
            case Call call -> call(call);
        };
    }

    double[] numbers(Expression expression) {
        return numbers(evaluate(expression), expression);
    }

    /** A value as numbers, or an error that says why it is not. */
    double[] numbers(Value value, Expression source) {
        if (value instanceof Numbers numbers) {
            return numbers.values();
        }
        if (!(value instanceof Labels labels)) {
            throw severalColumns(source);
        }
        Optional<double[]> levelValues = Factors.levelValues(labels);
        if (levelValues.isPresent()) {
            return levelValues.get();
        }
        // A column that was a factor of numbers in the fit is read as text for prediction.
        if (!learning && table.communicator().all(spellsNumbers(labels))) {
            return parse(labels);
        }
        String problem = source + " has to hold numbers, but ";
        if (source instanceof Name name) {
            StrayText.find(table, name.name()).ifPresent(stray -> {
                throw new TesseraException(
                        problem + "it has '" + Excerpt.of(stray.value()) + "' on " + stray.place() + ".",
                        stray.remedies(name.name()));
            });
        }
        RowCheck.refuse(
                table,
                row -> !labels.isMissing(row),
                row -> problem + "it has the text '" + labels.excerpt(row) + "' in " + RowCheck.place(table, row)
                        + ".");
        return repeat(Double.NaN);
    }

    /** Tells, for a row in which an expression is NaN, a value that was never there from one that arithmetic lost. */
    IntPredicate lacksInput(Expression expression) {
        var inputs = expression.columns().distinct().map(table::column).toList();
        return row -> unreadable.get(row) || inputs.stream().anyMatch(column -> column.isMissing(row));
    }

    private Value chain(Chain chain) {
        Expression first = chain.operands().getFirst();
        Value left = evaluate(first);
        for (int i = 0; i < chain.operators().size(); i++) {
            FormulaOperator operator = chain.operators().get(i);
            Expression operand = chain.operands().get(i + 1);
            left = switch (operator) {
                case COLON -> throw new TesseraException("In " + chain + ", ':' has no meaning inside a function.");
                case IN -> among(left, operand, first);
                default -> binary(left, first, operator, operand);
            };
        }
        return left;
    }

    private Value binary(Value left, Expression source, FormulaOperator operator, Expression operand) {
        if (left instanceof Numbers(double[] days, ColumnType type)
                && type == ColumnType.DATE
                && operand instanceof Quoted date) {
            return arithmetic(operator, days, repeat(day(date)));
        }
        Value right = evaluate(operand);
        if (left instanceof Numbers a && right instanceof Numbers b && TimeUnits.clash(a.type(), b.type())) {
            throw new TesseraException(source + " is a " + a.type() + " and " + operand + " is a " + b.type()
                    + ", so one counts days and the other seconds. Multiply the date by 86400, in parentheses.");
        }
        boolean equality = operator == FormulaOperator.EQUAL || operator == FormulaOperator.UNEQUAL;
        if (equality && (left instanceof Labels || right instanceof Labels)) {
            TextColumn a = labels(left, source).text();
            TextColumn b = labels(right, operand).text();
            var differs = new double[rows];
            Arrays.setAll(
                    differs,
                    row -> a.isMissing(row) || b.isMissing(row)
                            ? Double.NaN
                            : Objects.equals(a.text(row), b.text(row)) ? 0 : 1);
            return arithmetic(operator, differs, repeat(0));
        }
        return arithmetic(operator, numbers(left, source), numbers(right, operand));
    }

    private Numbers arithmetic(FormulaOperator operator, double[] left, double[] right) {
        return new Numbers(
                zip(left, right, operator::apply), operator.givesLogical() ? ColumnType.LOGICAL : ColumnType.NUMBER);
    }

    private Numbers among(Value value, Expression choices, Expression source) {
        Set<String> wanted = new HashSet<>(Literals.labels(choices));
        TextColumn text = labels(value, source).text();
        var found = new double[rows];
        Arrays.setAll(found, row -> wanted.contains(text.text(row)) ? 1 : 0);
        return new Numbers(found, ColumnType.LOGICAL);
    }

    private Value call(Call call) {
        Expression x = call.function() == Builtin.C ? call : call.first();
        return switch (call.function()) {
            case I -> single(evaluate(x), x);
            case FACTOR, AS_FACTOR -> Factors.withLevels(factor(x), call.optional("levels"));
            case RELEVEL -> Factors.relevel(table, labels(evaluate(x), x), call, learning);
            case TOLOWER -> Labels.of(labels(evaluate(x), x).text().map(text -> text.toLowerCase(Locale.ROOT)));
            case TOUPPER -> Labels.of(labels(evaluate(x), x).text().map(text -> text.toUpperCase(Locale.ROOT)));
            case POLY -> new Basis(transforms.poly(numbers(x), call));
            case SCALE -> Numbers.of(transforms.scale(numbers(x), call));
            case LOG ->
                call.optional("base")
                        .map(base -> Numbers.of(zip(numbers(x), numbers(base), Evaluator::log)))
                        .orElseGet(() -> map(x, Math::log));
            case LOG2 -> map(x, value -> log(value, 2));
            case LOG10 -> map(x, Math::log10);
            case LOG1P -> map(x, Math::log1p);
            case EXP -> map(x, Math::exp);
            case SQRT -> map(x, Math::sqrt);
            case ABS -> map(x, Math::abs);
            case SIN -> map(x, Math::sin);
            case COS -> map(x, Math::cos);
            case FLOOR -> map(x, Math::floor);
            case CEILING -> map(x, Math::ceil);
            case PMIN -> Numbers.of(zip(numbers(x), numbers(call.required("y")), Math::min));
            case PMAX -> Numbers.of(zip(numbers(x), numbers(call.required("y")), Math::max));
            case IFELSE -> choose(numbers(x), call.required("yes"), call.required("no"));
            case IS_NA -> isMissing(evaluate(x));
            case AS_NUMERIC -> asNumeric(x);
            case OFFSET -> throw new TesseraException(call + " must be a term of its own.");
            case CBIND -> throw new TesseraException(call + " can only be the response of a binomial family.");
            case C -> throw new TesseraException(call + " can only follow %in% or levels =.");
        };
    }

    private static Value single(Value value, Expression source) {
        if (value instanceof Basis) {
            throw severalColumns(source);
        }
        return value;
    }

    private static TesseraException severalColumns(Expression source) {
        return new TesseraException(source + " has several columns, where one is needed.");
    }

    private Labels factor(Expression x) {
        // Doubles cannot tell long identifiers apart.
        return x instanceof Name name && table.column(name.name()).type() == ColumnType.INTEGER
                ? new Labels(table.text(name.name()), Factors.NUMERIC_ORDER, true)
                : labels(evaluate(x), x);
    }

    Labels labels(Value value, Expression source) {
        return switch (value) {
            case Labels labels -> labels;
            case Numbers numbers -> Factors.ofNumbers(table.communicator(), numbers, source);
            case Basis _ -> throw severalColumns(source);
        };
    }

    private Value choose(double[] test, Expression ifTrue, Expression ifFalse) {
        Value yes = evaluate(ifTrue);
        Value no = evaluate(ifFalse);
        if (yes instanceof Numbers a && no instanceof Numbers b) {
            var chosen = new double[rows];
            Arrays.setAll(chosen, row -> Double.isNaN(test[row]) ? Double.NaN : (test[row] != 0 ? a : b).values()[row]);
            return new Numbers(chosen, a.type() == b.type() ? a.type() : ColumnType.NUMBER);
        }
        TextColumn a = labels(yes, ifTrue).text();
        TextColumn b = labels(no, ifFalse).text();
        @Nullable String[] chosen = new String[rows];
        for (int row = 0; row < rows; row++) {
            chosen[row] = Double.isNaN(test[row]) ? null : (test[row] != 0 ? a : b).text(row);
        }
        return Labels.of(TextColumn.of(chosen));
    }

    private Numbers isMissing(Value value) {
        var missing = new double[rows];
        Arrays.setAll(missing, row -> value.isMissing(row) ? 1 : 0);
        return new Numbers(missing, ColumnType.LOGICAL);
    }

    private Numbers asNumeric(Expression x) {
        Value value = evaluate(x);
        if (!(value instanceof Labels labels)) {
            return Numbers.of(numbers(value, x));
        }
        if (labels.asIs() && labels.text().categories().isEmpty()) {
            throw new TesseraException(
                    "as.numeric(" + x + ") would give the codes of a factor. Use the column itself.");
        }
        double[] numbers = Factors.levelValues(labels).orElseGet(() -> parse(labels));
        for (int row = 0; row < rows; row++) {
            if (Double.isNaN(numbers[row])) {
                unreadable.set(row);
            }
        }
        return Numbers.of(numbers);
    }

    private static boolean spellsNumbers(Labels labels) {
        return labels.text().dictionary().stream().noneMatch(text -> Double.isNaN(Factors.parse(text)));
    }

    /** NaN where the text is missing or spells no number. */
    private static double[] parse(Labels labels) {
        double[] parsed =
                labels.text().dictionary().stream().mapToDouble(Factors::parse).toArray();
        return Arrays.stream(labels.text().codes())
                .mapToDouble(code -> code == TextColumn.MISSING ? Double.NaN : parsed[code])
                .toArray();
    }

    private Numbers map(Expression x, DoubleUnaryOperator function) {
        double[] values = numbers(x);
        return Numbers.of(zip(values, values, (value, _) -> function.applyAsDouble(value)));
    }

    private double[] zip(double[] left, double[] right, DoubleBinaryOperator function) {
        var result = new double[rows];
        for (int row = 0; row < rows; row++) {
            result[row] = function.applyAsDouble(left[row], right[row]);
        }
        return result;
    }

    private double[] repeat(double value) {
        var values = new double[rows];
        Arrays.fill(values, value);
        return values;
    }

    /** Exact at whole powers of the base, so that {@code floor(log2(8))} is 3. */
    private static double log(double value, double base) {
        double log = Math.log(value) / Math.log(base);
        return Math.pow(base, Math.rint(log)) == value ? Math.rint(log) : log;
    }

    private static double day(Quoted date) {
        try {
            return (double) LocalDate.parse(date.text()).toEpochDay();
        } catch (DateTimeParseException e) {
            throw new TesseraException(date + " is not a date such as \"2024-01-31\".", e);
        }
    }
}
