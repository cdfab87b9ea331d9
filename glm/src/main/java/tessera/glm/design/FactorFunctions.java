package tessera.glm.design;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import tessera.comm.TesseraException;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Call;
import tessera.glm.formula.Expression.Constant;
import tessera.glm.formula.Expression.Group;
import tessera.glm.formula.Expression.Name;
import tessera.table.Categories;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;
import tessera.table.text.Excerpt;

/** The functions of a formula that make factors, or number their levels. Its methods are collective. */
final class FactorFunctions {
    private final Evaluator evaluator;
    private final Table table;
    private final Learned learned;
    private final FactorReader reader;

    /** A factor's levels over all rows, and the position of each row's among them. */
    private record Coded(List<String> levels, Pieces<int[]> positions) {}

    FactorFunctions(Evaluator evaluator, Table table, Learned learned) {
        this.evaluator = evaluator;
        this.table = table;
        this.learned = learned;
        reader = new FactorReader(table, new BitSet(), new ArrayList<>());
    }

    /** The new rows in which a function has met a level that the fit did not. */
    List<UnseenLevels> unseen() {
        return reader.unseen();
    }

    /** {@code as.factor} and {@code as.ordered}, which keep levels that no row has. */
    Labels asFactor(Call call) {
        Labels given = categorical(call.first());
        return new Labels(given.text(), given.order(), true)
                .ordered(given.isOrdered() || call.function() == Builtin.AS_ORDERED);
    }

    /** {@code factor} and {@code ordered}. Other values than the given levels become missing. */
    Labels factor(Call call) {
        Labels given = categorical(call.first());
        Pieces<TextColumn> text = given.text().map(TextColumn::withoutCategories);
        Labels factor = call.optional("levels")
                .map(levels -> withLevels(text, Literals.labels(levels)))
                .orElseGet(() -> new Labels(text, given.order(), true));
        return call.optional("labels")
                .map(labels -> relabel(factor, Literals.labels(labels), call))
                .orElse(factor)
                .ordered(call.function() == Builtin.ORDERED || Literals.flag(call, "ordered", given.isOrdered()));
    }

    private Labels categorical(Expression x) {
        // Doubles cannot tell long identifiers apart.
        return x instanceof Name name && table.type(name.name()) == ColumnType.INTEGER
                ? new Labels(table.pieces(name.name()).map(TextColumn::from), Factors.NUMERIC_ORDER, true)
                : evaluator.labels(x);
    }

    private Labels withLevels(Pieces<TextColumn> text, List<String> levels) {
        Set<String> wanted = new HashSet<>(levels);
        return evaluator.allowingMissing(
                Labels.of(text.map(piece -> piece.withMissing(value -> !wanted.contains(value))), levels));
    }

    /** Levels that get the same label merge. A single label is a prefix to their positions. */
    private Labels relabel(Labels factor, List<String> given, Call call) {
        Coded coded = code(factor, call.first(), call.toString());
        int count = coded.levels.size();
        List<String> labels = given.size() == 1 && count > 1
                ? IntStream.rangeClosed(1, count)
                        .mapToObj(k -> given.getFirst() + k)
                        .toList()
                : given;
        if (labels.size() != count) {
            throw new TesseraException(call + " has " + labels.size() + " labels for its " + count + " levels: "
                    + Factors.list(coded.levels) + ".");
        }
        return Labels.of(coded.positions.map(piece -> TextColumn.ofCodes(piece.clone(), labels)), labels);
    }

    /** {@code relevel(x, ref)}. Saved levels already have their order, so it only matters when learning. */
    Labels relevel(Call call) {
        Labels labels = evaluator.labels(call.first());
        if (!learned.isLearning()) {
            return labels;
        }
        List<String> levels = Factors.levels(table.communicator(), labels, call);
        Expression ref = call.required("ref");
        // R reads a bare number as a position, which is seldom what is meant when the levels are numbers too.
        String reference = Literals.label(ref);
        if (ref instanceof Constant(double position, boolean logical, String _, int _)
                && !logical
                && position % 1 == 0
                && position >= 1
                && position <= levels.size()) {
            String atPosition = levels.get((int) position - 1);
            if (levels.contains(reference) && !reference.equals(atPosition)) {
                throw new TesseraException("In " + call + ", " + ref + " could be the level \"" + reference
                        + "\" or the position of the level \"" + atPosition + "\". Give the level in quotes.");
            }
            reference = atPosition;
        }
        if (!levels.contains(reference)) {
            throw new TesseraException("In " + call + ", there is no level '" + reference + "'. The levels are: "
                    + Factors.list(levels) + ".");
        }
        String first = reference;
        return new Labels(
                labels.text(),
                Comparator.comparing((String level) -> !level.equals(first)).thenComparing(labels.order()),
                labels.asIs());
    }

    /** {@code C(f, contr.sum)}. */
    Labels withContrast(Call call) {
        Contrast contrast = Contrast.of(call);
        Expression x = call.first();
        Value value = evaluator.evaluate(x);
        if (learned.isLearning() && value instanceof Numbers numbers && numbers.type() != ColumnType.LOGICAL) {
            throw new TesseraException(
                    "In " + call + ", " + x + " holds numbers, and contrasts need a factor. Write factor(" + x + ").");
        }
        return evaluator.labels(value, x).with(contrast);
    }

    /** A level for each combination, with the first factor varying fastest unless {@code lex.order} is set. */
    Labels interaction(Call call) {
        List<Expression> sources = call.unnamed();
        List<Coded> given = IntStream.range(0, sources.size())
                .mapToObj(k -> code(categorical(sources.get(k)), sources.get(k), call + "[" + (k + 1) + "]"))
                .toList();
        boolean lexical = Literals.flag(call, "lex.order", false);
        List<Coded> parts = lexical ? given.reversed() : given;
        Pieces<double[]> cells = evaluator.repeat(0);
        double count = 1;
        for (Coded part : parts) {
            double stride = count;
            cells = Numbers.zip(cells, Factors.fromOne(part.positions), (cell, code) -> cell + stride * (code - 1));
            count *= part.levels.size();
        }
        if (count > 0x1p53) {
            throw new TesseraException(call + " has too many combinations to number.");
        }

        Labels numbered = Factors.ofNumbers(table.communicator(), Numbers.of(cells), call);
        List<String> numbers = count <= Factors.MOST_LEVELS && !Literals.flag(call, "drop", false)
                ? IntStream.range(0, (int) count).mapToObj(Integer::toString).toList()
                : Factors.levels(table.communicator(), numbered, call);
        String separator = call.optional("sep").map(Literals::label).orElse(".");
        UnaryOperator<String> name = cell -> {
            List<String> levels = levelsOf(Long.parseLong(cell), parts);
            return String.join(separator, lexical ? levels.reversed() : levels);
        };
        List<String> levels = numbers.stream().map(name).toList();
        var seen = new HashSet<String>();
        for (String level : levels) {
            if (!seen.add(level)) {
                throw new TesseraException("In " + call + ", two combinations are both called '" + Excerpt.of(level)
                        + "'. Give a sep that no level contains, such as sep = \"|\".");
            }
        }
        return Labels.of(numbered.text().map(piece -> piece.map(name)), levels);
    }

    private static List<String> levelsOf(long cell, List<Coded> parts) {
        var levels = new ArrayList<String>();
        long rest = cell;
        for (Coded part : parts) {
            levels.add(part.levels.get((int) (rest % part.levels.size())));
            rest /= part.levels.size();
        }
        return levels;
    }

    /** {@code as.numeric}: the positions of a factor's levels, and otherwise the numbers that the values spell. */
    Pieces<double[]> asNumeric(Call call) {
        Expression x = call.first();
        Value value = evaluator.evaluate(x);
        boolean byPosition = learned.codes().containsKey(call.toString())
                || (value instanceof Labels labels
                        && labels.asIs()
                        && (!isColumn(x) || (learned.isLearning() && !standsForNumbers(labels))));
        if (!byPosition && !(value instanceof Labels)) {
            return evaluator.numbers(value, x);
        }
        Labels labels = evaluator.labels(value, x);
        Pieces<double[]> numbers = byPosition
                ? Factors.fromOne(code(labels, x, call.toString()).positions)
                : Factors.levelValues(labels).orElseGet(() -> labels.parse(Factors::parse));
        return evaluator.allowingMissing(Numbers.of(numbers)).values();
    }

    /** Whether a value is an ordered factor, or was one in the fitted data. */
    boolean hasOrder(Value value, Expression source) {
        return learned.codes().containsKey(orderKey(source)) || (value instanceof Labels labels && labels.isOrdered());
    }

    /** How many places each row of an ordered factor lies above a level. */
    Pieces<double[]> stepsAbove(Expression.Quoted level, Value factor, Expression source) {
        Coded coded = code(evaluator.labels(factor, source), source, orderKey(source));
        int position = coded.levels.indexOf(level.text());
        if (position < 0) {
            throw new TesseraException(
                    source + " has no level " + level + ". The levels are: " + Factors.list(coded.levels) + ".");
        }
        return Numbers.map(Factors.fromOne(coded.positions), code -> code - 1 - position);
    }

    private static String orderKey(Expression source) {
        return "levels(" + source + ")";
    }

    /** Whether it has the levels of a column, and not those of a factor that the formula makes. */
    private static boolean isColumn(Expression x) {
        return switch (x) {
            case Name _ -> true;
            case Group group -> isColumn(group.inner());
            case Call call ->
                (call.function() == Builtin.I || call.function() == Builtin.RELEVEL) && isColumn(call.first());
            default -> false;
        };
    }

    /** Whether a stored factor is numbers, perhaps with stray text. A ranked scale such as 1 &lt; 2 &lt; more is not. */
    private static boolean standsForNumbers(Labels labels) {
        List<String> levels = labels.categories().map(Categories::levels).orElse(List.of());
        long numbers = levels.stream()
                .filter(level -> !Double.isNaN(Factors.parse(level)))
                .count();
        return Factors.levelValues(labels).isPresent()
                || (numbers > 0 && (numbers == levels.size() || !labels.isOrdered()));
    }

    /** @param key the name under which the levels are saved */
    private Coded code(Labels labels, Expression source, String key) {
        List<String> levels = learned.levels(
                key,
                () -> labels.categories()
                        .map(declared -> declared.levels().stream()
                                .sorted(labels.order())
                                .toList())
                        .orElseGet(() -> Factors.levels(table.communicator(), labels, source)));
        return new Coded(levels, reader.codes(source, labels, levels));
    }
}
