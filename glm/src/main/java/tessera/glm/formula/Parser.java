package tessera.glm.formula;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tessera.glm.formula.Expression.Argument;
import tessera.glm.formula.Expression.Call;
import tessera.glm.formula.Expression.Chain;
import tessera.glm.formula.Expression.Constant;
import tessera.glm.formula.Expression.Group;
import tessera.glm.formula.Expression.Name;
import tessera.glm.formula.Expression.Quoted;
import tessera.glm.formula.Expression.Unary;
import tessera.glm.formula.Lexer.Kind;
import tessera.glm.formula.Lexer.Token;

/** Reads R's expression grammar by precedence climbing. What the operators mean is left to later stages. */
final class Parser {
    /** Every later stage recurses over the result, so this limit protects their stacks too. */
    static final int DEEPEST = 100;

    private static final List<FormulaOperator> OPERATORS = List.of(FormulaOperator.values());

    private final String text;

    /** What messages call the text. */
    private final String subject;

    private final List<Token> tokens;
    private int next;
    private int depth;

    Parser(String formula) {
        this(formula, "The formula");
    }

    private Parser(String text, String subject) {
        this.text = text;
        this.subject = subject;
        this.tokens = Lexer.tokens(text, subject);
    }

    /** An expression that is given beside a formula. It may be written as R's one-sided formula, as in {@code ~firm}. */
    static Expression alone(String text) {
        var parser = new Parser(text, "The expression");
        parser.accept("~");
        return parser.rest();
    }

    Expression response() {
        if (peek().is("~") || peek().kind() == Kind.END) {
            throw error("The formula needs a response before the ~, as in y ~ a + b.", peek().at());
        }
        Expression response = expression(0);
        expect("~", "a ~ between the response and the predictors");
        return response;
    }

    /** The expression that takes up the rest of the text. */
    Expression rest() {
        Expression rest = expression(0);
        if (peek().kind() != Kind.END) {
            throw unexpected("an operator such as +");
        }
        return rest;
    }

    /** An expression whose operators all bind at least as tightly as {@code least}. */
    private Expression expression(int least) {
        if (++depth > DEEPEST) {
            throw error(subject + " is nested more than " + DEEPEST + " deep.", peek().at());
        }
        Expression left = operand();
        for (FormulaOperator first = infix(); first != null && first.precedence() >= least; first = infix()) {
            left = chain(left, first.precedence());
        }
        depth--;
        return left;
    }

    private Chain chain(Expression first, int precedence) {
        var operands = new ArrayList<>(List.of(first));
        var operators = new ArrayList<FormulaOperator>();
        for (FormulaOperator operator = infix();
                operator != null && operator.precedence() == precedence;
                operator = infix()) {
            next++;
            operators.add(operator);
            // Only ^ groups from the right.
            operands.add(expression(operator == FormulaOperator.POWER ? precedence : precedence + 1));
        }
        return new Chain(List.copyOf(operands), List.copyOf(operators));
    }

    private @Nullable FormulaOperator infix() {
        for (FormulaOperator operator : OPERATORS) {
            if (operator != FormulaOperator.NOT && peek().is(operator.symbol())) {
                return operator;
            }
        }
        return null;
    }

    private Expression operand() {
        Token token = peek();
        int at = token.at();
        if (accept("-") || accept("+")) {
            return new Unary(
                    token.is("-") ? FormulaOperator.MINUS : FormulaOperator.PLUS, expression(FormulaOperator.SIGN), at);
        }
        if (accept("!")) {
            return new Unary(FormulaOperator.NOT, expression(FormulaOperator.NOT.precedence()), at);
        }
        if (accept("(")) {
            Expression inner = expression(0);
            expect(")", "a closing )");
            return new Group(inner, at);
        }
        return switch (token.kind()) {
            case SYMBOL, END -> throw unexpected("a column name");
            case NUMBER -> Constant.of(Double.parseDouble(take().text()), at);
            case QUOTED -> new Quoted(take().text(), at);
            case BACKQUOTED -> new Name(take().text(), at);
            case WORD -> word(take());
        };
    }

    private Expression word(Token word) {
        if (accept("(")) {
            return call(word);
        }
        if (word.text().contains("::")) {
            throw unexpected("a (");
        }
        return switch (word.text()) {
            case "TRUE" -> new Constant(1, true, "TRUE", word.at());
            case "FALSE" -> new Constant(0, true, "FALSE", word.at());
            default -> new Name(word.text(), word.at());
        };
    }

    private Call call(Token name) {
        Builtin function = Arrays.stream(Builtin.values())
                .filter(known -> known.toString().equals(name.text()))
                .findFirst()
                .orElseThrow(() -> unknownFunction(name));
        var arguments = new ArrayList<Argument>();
        do {
            boolean named = peek().kind() == Kind.WORD && tokens.get(next + 1).is("=");
            String parameter = named ? take().text() : "";
            next += named ? 1 : 0;
            arguments.add(new Argument(parameter, named, expression(0)));
        } while (accept(","));
        expect(")", "a closing )");
        return new Call(function, function == Builtin.C ? arguments : match(name, function, arguments), name.at());
    }

    /** Gives named arguments their parameters first, and deals out the rest in order. */
    private List<Argument> match(Token name, Builtin function, List<Argument> arguments) {
        List<String> parameters = function.parameters();
        String usage = function + "(" + String.join(", ", parameters) + ")";
        var free = new ArrayList<>(parameters);
        for (Argument argument : arguments) {
            if (argument.named() && !free.remove(argument.parameter())) {
                throw error(
                        usage + " has no place for '" + argument.parameter() + "'.",
                        argument.value().at());
            }
        }
        var matched = new ArrayList<Argument>();
        for (Argument argument : arguments) {
            if (argument.named()) {
                matched.add(withSymbol(argument));
            } else if (parameters.getFirst().equals(Builtin.ANY_NUMBER)) {
                free.remove(Builtin.ANY_NUMBER);
                matched.add(new Argument(Builtin.ANY_NUMBER, false, argument.value()));
            } else if (free.isEmpty()) {
                throw error(usage + " has too many arguments.", argument.value().at());
            } else {
                matched.add(withSymbol(new Argument(free.removeFirst(), false, argument.value())));
            }
        }
        Optional<String> missing = parameters.stream()
                .limit(function.required())
                .filter(free::contains)
                .findFirst();
        if (missing.isPresent()) {
            throw error(usage + " needs its argument '" + missing.get() + "'.", name.at());
        }
        return List.copyOf(matched);
    }

    /** A contrast is given by a bare name, which is no column's. */
    private static Argument withSymbol(Argument argument) {
        return argument.parameter().equals("contr") && argument.value() instanceof Name(String name, int at)
                ? new Argument(argument.parameter(), argument.named(), new Constant(Double.NaN, false, name, at))
                : argument;
    }

    private Token peek() {
        return tokens.get(next);
    }

    private Token take() {
        return tokens.get(next++);
    }

    private boolean accept(String symbol) {
        boolean found = peek().is(symbol);
        next += found ? 1 : 0;
        return found;
    }

    private void expect(String symbol, String description) {
        if (!accept(symbol)) {
            throw unexpected(description);
        }
    }

    private FormulaException unexpected(String wanted) {
        Token found = peek();
        if (found.kind() == Kind.END) {
            return error(subject + " ends where it needs " + wanted + ".", found.at());
        }
        String hint = found.kind() == Kind.SYMBOL
                ? (found.is("=") ? " A comparison is written ==." : "")
                : " A column name with spaces or a leading digit goes in backquotes, as in `2nd dose`.";
        return error(subject + " has '" + found.text() + "' where it needs " + wanted + "." + hint, found.at());
    }

    private FormulaException unknownFunction(Token name) {
        String hint = name.text().equals("s") ? " For a smooth term, use a spline such as ns(x, df = 4)." : "";
        String known = Arrays.stream(Builtin.values())
                .map(Builtin::toString)
                .filter(function -> !function.contains("::"))
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .collect(Collectors.joining(", "));
        return error(
                subject + " calls " + name.text() + "(), which is unknown." + hint + " The functions are: " + known
                        + ".",
                name.at());
    }

    private FormulaException error(String problem, int at) {
        return new FormulaException(problem, text, at);
    }
}
