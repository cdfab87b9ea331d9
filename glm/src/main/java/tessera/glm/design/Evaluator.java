package tessera.glm.design;

import static tessera.glm.design.Value.Numbers.zip;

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
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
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
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.inspect.StrayText;
import tessera.table.text.Excerpt;

/** Computes a formula's variables, a column at a time. For a table in pieces they are only described here, and each
 * piece is computed when it is read. Its methods are collective.
 */
final class Evaluator {
    private final Table table;
    private final FittedTransforms transforms;
    private final boolean learning;

    /** The rows in which {@code as.numeric} met text. */
    private final BitSet unreadable = new BitSet();

    /** With {@code learning}, adds the constants of {@code scale} and {@code poly} to the map; otherwise uses them. */
    Evaluator(Table table, Map<String, List<Double>> constants, boolean learning) {
        this.learning = learning;
        this.table = table;
        this.transforms = new FittedTransforms(table.communicator(), constants, learning);
    }

    Value evaluate(Expression expression) {
        return switch (expression) {
            case Name(String name, int _) ->
                table.type(name) == ColumnType.TEXT
                        ? Labels.of(text(name))
                        : new Numbers(table.numberPieces(name), table.type(name));
            case Constant constant ->
                new Numbers(repeat(constant.value()), constant.logical() ? ColumnType.LOGICAL : ColumnType.NUMBER);
            case Quoted quoted ->
                Labels.of(
                        table.ranges().map(range -> TextColumn.ofCodes(new int[range.size()], List.of(quoted.text()))));
            case Group group -> evaluate(group.inner());
            case Unary unary -> arithmetic(unary.operator(), repeat(0), numbers(unary.operand()));
            case Chain chain -> chain(chain);
            case Call call -> call(call);
        };
    }

    Pieces<double[]> numbers(Expression expression) {
        return numbers(evaluate(expression), expression);
    }

    /** A value as numbers, or an error that says why it is not. */
    Pieces<double[]> numbers(Value value, Expression source) {
        if (value instanceof Numbers numbers) {
            return numbers.values();
        }
        if (!(value instanceof Labels labels)) {
            throw severalColumns(source);
        }
        Optional<Pieces<double[]>> levelValues = Factors.levelValues(labels);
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
                labels.missing().map(IntPredicate::negate),
                row -> problem + "it has the text '" + labels.excerpt(row) + "' in " + RowCheck.place(table, row)
                        + ".");
        return repeat(Double.NaN);
    }

    /** Tells, for a row of a piece in which an expression is NaN, a value that was never there from one that arithmetic lost. */
    IntPredicate lacksInput(Expression expression, int piece) {
        int first = table.ranges().range(piece).from();
        var inputs = expression
                .columns()
                .distinct()
                .map(name -> table.pieces(name).get(piece))
                .toList();
        return row -> unreadable.get(first + row) || inputs.stream().anyMatch(column -> column.isMissing(row));
    }

    private Pieces<TextColumn> text(String column) {
        return table.pieces(column).map(TextColumn::from);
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
        if (left instanceof Numbers(Pieces<double[]> days, ColumnType type)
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
            Pieces<double[]> differs = labels(left, source)
                    .text()
                    .zip(
                            labels(right, operand).text(),
                            (a, b) -> each(
                                    a.size(),
                                    row -> a.isMissing(row) || b.isMissing(row)
                                            ? Double.NaN
                                            : Objects.equals(a.text(row), b.text(row)) ? 0 : 1));
            return arithmetic(operator, differs, repeat(0));
        }
        return arithmetic(operator, numbers(left, source), numbers(right, operand));
    }

    private static Numbers arithmetic(FormulaOperator operator, Pieces<double[]> left, Pieces<double[]> right) {
        return new Numbers(
                zip(left, right, operator::apply), operator.givesLogical() ? ColumnType.LOGICAL : ColumnType.NUMBER);
    }

    private Numbers among(Value value, Expression choices, Expression source) {
        Set<String> wanted = new HashSet<>(Literals.labels(choices));
        return new Numbers(
                labels(value, source)
                        .text()
                        .map(text -> each(text.size(), row -> wanted.contains(text.text(row)) ? 1 : 0)),
                ColumnType.LOGICAL);
    }

    private Value call(Call call) {
        Expression x = call.function() == Builtin.C ? call : call.first();
        return switch (call.function()) {
            case I -> single(evaluate(x), x);
            case FACTOR, AS_FACTOR -> Factors.withLevels(factor(x), call.optional("levels"));
            case RELEVEL -> Factors.relevel(table, labels(evaluate(x), x), call, learning);
            case TOLOWER -> respell(x, text -> text.toLowerCase(Locale.ROOT));
            case TOUPPER -> respell(x, text -> text.toUpperCase(Locale.ROOT));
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
        return x instanceof Name name && table.type(name.name()) == ColumnType.INTEGER
                ? new Labels(text(name.name()), Factors.NUMERIC_ORDER, true)
                : labels(evaluate(x), x);
    }

    Labels labels(Value value, Expression source) {
        return switch (value) {
            case Labels labels -> labels;
            case Numbers numbers -> Factors.ofNumbers(table.communicator(), numbers, source);
            case Basis _ -> throw severalColumns(source);
        };
    }

    private Labels respell(Expression x, UnaryOperator<String> function) {
        return Labels.of(labels(evaluate(x), x).text().map(piece -> piece.map(function)));
    }

    private Value choose(Pieces<double[]> tests, Expression ifTrue, Expression ifFalse) {
        Value yes = evaluate(ifTrue);
        Value no = evaluate(ifFalse);
        if (yes instanceof Numbers a && no instanceof Numbers b) {
            return new Numbers(
                    tests.zip(
                            a.values().zip(b.values(), List::of),
                            (test, both) -> each(
                                    test.length,
                                    row -> Double.isNaN(test[row])
                                            ? Double.NaN
                                            : both.get(test[row] != 0 ? 0 : 1)[row])),
                    a.type() == b.type() ? a.type() : ColumnType.NUMBER);
        }
        return Labels.of(tests.zip(
                labels(yes, ifTrue).text().zip(labels(no, ifFalse).text(), List::of), (test, both) -> {
                    @Nullable String[] chosen = new String[test.length];
                    for (int row = 0; row < chosen.length; row++) {
                        chosen[row] = Double.isNaN(test[row])
                                ? null
                                : both.get(test[row] != 0 ? 0 : 1).text(row);
                    }
                    return TextColumn.of(chosen);
                }));
    }

    private Numbers isMissing(Value value) {
        return new Numbers(
                value.missing()
                        .zip(table.ranges(), (missing, range) -> each(range.size(), row -> missing.test(row) ? 1 : 0)),
                ColumnType.LOGICAL);
    }

    private Numbers asNumeric(Expression x) {
        Value value = evaluate(x);
        if (!(value instanceof Labels labels)) {
            return Numbers.of(numbers(value, x));
        }
        if (labels.asIs() && labels.categories().isEmpty()) {
            throw new TesseraException(
                    "as.numeric(" + x + ") would give the codes of a factor. Use the column itself.");
        }
        Pieces<double[]> numbers = Factors.levelValues(labels).orElseGet(() -> parse(labels));
        numbers.forEach((piece, first) -> IntStream.range(0, piece.length)
                .filter(row -> Double.isNaN(piece[row]))
                .forEach(row -> unreadable.set(first + row)));
        return Numbers.of(numbers);
    }

    private static boolean spellsNumbers(Labels labels) {
        return labels.values().noneMatch(text -> Double.isNaN(Factors.parse(text)));
    }

    /** NaN where the text is missing or spells no number. */
    private static Pieces<double[]> parse(Labels labels) {
        return labels.text().map(text -> {
            double[] parsed =
                    text.dictionary().stream().mapToDouble(Factors::parse).toArray();
            return each(text.size(), row -> text.isMissing(row) ? Double.NaN : parsed[text.codes()[row]]);
        });
    }

    private Numbers map(Expression x, DoubleUnaryOperator function) {
        return Numbers.of(Numbers.map(numbers(x), function));
    }

    private static double[] each(int rows, IntToDoubleFunction value) {
        var values = new double[rows];
        Arrays.setAll(values, value);
        return values;
    }

    private Pieces<double[]> repeat(double value) {
        return table.ranges().read(RowValues.constant(value));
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
