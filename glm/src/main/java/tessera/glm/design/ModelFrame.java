package tessera.glm.design;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import tessera.comm.TesseraException;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.glm.design.DesignBuilder.Variable;
import tessera.glm.design.Value.Basis;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.family.Family;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Role;
import tessera.glm.formula.Terms;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.Table;

/**
 * A table as a model sees it.
 *
 * @param variables those from which the design is built
 * @param trials for a binomial response, each local row's number of trials
 * @param event for a binary response, the value whose probability is modelled
 * @param excludedRows how many rows of all ranks the subset leaves out; the design counts them as incomplete
 * @param notes what the user should know about how the columns were read
 */
public record ModelFrame(
        Table table,
        Encoding encoding,
        List<Variable> variables,
        Design design,
        Response response,
        RowValues trials,
        Optional<String> event,
        Map<Role, List<GroupingColumns>> groupings,
        long excludedRows,
        List<String> notes) {
    private static final List<String> LOGICAL_LEVELS = List.of("FALSE", "TRUE");

    /** How many arrays of a double for each row the response, the weights and the offset may take, or a prediction. */
    private static final int RESPONSE_ARRAYS = 5;

    /** New rows to predict: their design, uncentred, their offsets, and those that the design misrepresents. */
    public record Predictors(
            Design design, Pieces<double[]> offset, List<GroupingColumns> absorbed, List<UnseenLevels> unseen) {}

    /** The absorbed factors, the clusters or the folds. */
    public List<GroupingColumns> groupings(Role role) {
        return groupings.getOrDefault(role, List.of());
    }

    /** How many rows of all ranks lack a value, among those that the subset does not leave out. */
    public long droppedRows() {
        return table.rowCount() - excludedRows - design.rows().completeCount();
    }

    /** Evaluates the terms, drops incomplete rows and learns the encoding from the rest. Collective. */
    public static ModelFrame of(Table given, Terms terms, Family family) {
        return of(given, terms, family, (encoding, rows) -> SizeLimit.check(encoding, family, rows));
    }

    /** The same for a penalized fit, which needs no p x p matrix and may have more columns than rows. Collective. */
    public static ModelFrame ofAnyWidth(Table given, Terms terms, Family family) {
        return of(given, terms, family, (encoding, _) -> SizeLimit.checkWithoutSquares(encoding));
    }

    private static ModelFrame of(Table given, Terms terms, Family family, BiConsumer<Encoding, RowSet> checkSize) {
        Table table = given.leavingRoomFor(RESPONSE_ARRAYS + arrays(given, terms));
        Learned learned = Learned.nothing();
        var evaluator = new Evaluator(table, learned);
        var completeCases = new CompleteCases(table, evaluator);
        long excluded =
                terms.extras().value(Role.SUBSET).map(completeCases::readSubset).orElse(0L);
        var responseReader = new ResponseReader(table, completeCases, terms, family);
        List<Value> values = completeCases.readAll(terms.variables());
        var groupings = new EnumMap<Role, List<GroupingColumns>>(Role.class);
        terms.extras().groupings().forEach((role, some) -> groupings.put(role, completeCases.readGroupings(some)));
        RowSet rows = RowSet.of(table.communicator(), table.localRowCount(), completeCases.incompleteRows());
        if (rows.completeCount() == 0) {
            throw noRows(table, terms, excluded);
        }

        var notes = new ArrayList<String>();
        var factors = new FactorReader(table, rows.incomplete(), notes);
        var store = new RowStore(table);
        ResponseReader.Result outcome = responseReader.finish(evaluator, factors, store, rows.incomplete(), notes);
        var levels = new LinkedHashMap<>(outcome.levels());
        var contrasts = new LinkedHashMap<String, Contrast>();
        for (int i = 0; i < values.size(); i++) {
            Expression source = terms.variables().get(i);
            String name = terms.names().get(i);
            levelsOf(source, values.get(i), factors, notes).ifPresent(found -> levels.put(name, found));
            if (values.get(i) instanceof Labels labels && labels.contrast() != Contrast.TREATMENT) {
                contrasts.put(name, labels.contrast());
            }
        }
        var textColumns = new ArrayList<>(terms.predictorColumns());
        textColumns.removeIf(column -> table.type(column) != ColumnType.TEXT);
        var encoding = new Encoding(
                terms,
                levels,
                contrasts,
                learned.constants(),
                learned.codes(),
                List.copyOf(textColumns),
                TimeUnits.of(table, terms));
        checkSize.accept(encoding, rows);
        List<Variable> variables = variables(encoding, values, evaluator, factors, store);
        return new ModelFrame(
                table,
                encoding,
                variables,
                DesignBuilder.build(rows, encoding, variables),
                outcome.response(),
                outcome.trials(),
                outcome.event(),
                groupings,
                excluded,
                notes);
    }

    /**
     * A frame whose predictors are the columns of a matrix, which is not copied. Collective.
     *
     * @param given the response, with any weights and offsets
     * @param x this rank's rows, with a column for each of the terms' variables
     */
    public static ModelFrame of(Table given, Tile x, Terms terms, Family family) {
        Table table = given.leavingRoomFor(RESPONSE_ARRAYS);
        var evaluator = new Evaluator(table, Learned.nothing());
        var completeCases = new CompleteCases(table, evaluator);
        var responseReader = new ResponseReader(table, completeCases, terms, family);
        RowSet rows = RowSet.of(table.communicator(), table.localRowCount(), completeCases.incompleteRows());
        var variables = new ArrayList<Variable>();
        var flawed = new BitSet();
        for (int j = 0; j < x.cols(); j++) {
            variables.add(Variable.numeric(List.of(RowValues.of(x.col(j)))));
            boolean finite = Double.isFinite(Kernels.dot(x.col(j), x.col(j)));
            for (int row = 0; row < x.rows() && !finite; row++) {
                if (!Double.isFinite(x.get(row, j))) {
                    flawed.set(row);
                }
            }
        }
        RowCheck.refuse(table, flawed, row -> "The matrix has NaN or an infinity in " + table.place(row) + ".");
        var notes = new ArrayList<String>();
        var factors = new FactorReader(table, rows.incomplete(), notes);
        var store = new RowStore(table);
        ResponseReader.Result outcome = responseReader.finish(evaluator, factors, store, rows.incomplete(), notes);
        var encoding = new Encoding(terms, outcome.levels(), Map.of(), Map.of(), Map.of(), List.of(), Map.of());
        SizeLimit.check(encoding, family, rows);
        Design design = DesignBuilder.build(rows, encoding, variables);
        return new ModelFrame(
                table,
                encoding,
                variables,
                design,
                outcome.response(),
                outcome.trials(),
                outcome.event(),
                Map.of(),
                0,
                notes);
    }

    /** Reads new rows as the fitted ones were read. Collective. */
    public static Predictors predictors(Table given, Encoding encoding) {
        Table table = Factors.asFitted(
                given.leavingRoomFor(
                        RESPONSE_ARRAYS + 2 * encoding.responseLevels().size() + arrays(given, encoding.terms())),
                encoding);
        var store = new RowStore(table);
        TimeUnits.requireAsFitted(table, encoding);
        var evaluator = new Evaluator(table, Learned.of(encoding));
        var completeCases = new CompleteCases(table, evaluator);
        List<Value> values = completeCases.readAll(encoding.terms().variables());
        Pieces<double[]> offset = completeCases.readOffsets(encoding.terms().offsets());
        List<GroupingColumns> absorbed =
                completeCases.readGroupings(encoding.terms().extras().groupings(Role.ABSORBED));
        RowSet rows = RowSet.of(table.communicator(), table.localRowCount(), completeCases.incompleteRows());
        var factors = new FactorReader(table, rows.incomplete(), new ArrayList<>());
        Design design = DesignBuilder.build(rows, encoding, variables(encoding, values, evaluator, factors, store));
        return new Predictors(
                design,
                offset,
                absorbed,
                Stream.concat(evaluator.unseen().stream(), factors.unseen().stream())
                        .toList());
    }

    /** About how many arrays of a double for each row the variables take, beside the table's own. */
    private static int arrays(Table table, Terms terms) {
        int kept = 0;
        int passing = 0;
        for (Expression source : terms.variables()) {
            if (source instanceof Expression.Name column) {
                kept += switch (table.type(column.name())) {
                    case TEXT, INTEGER, LOGICAL -> 1;
                    default -> 0;
                };
            } else {
                kept += Basis.width(source);
                passing = 4;
            }
        }
        for (Expression extra : terms.extras().values().values()) {
            passing = extra instanceof Expression.Name ? passing : 4;
        }
        return kept + passing;
    }

    private static Optional<List<String>> levelsOf(
            Expression source, Value value, FactorReader factors, List<String> notes) {
        if (value instanceof Labels labels) {
            List<String> levels = factors.learn(source, labels);
            if (levels.size() < 2) {
                throw new TesseraException(source + " has the one value " + Factors.list(levels)
                        + " in the rows used, so it has no contrasts to estimate. Leave it out of the formula.");
            }
            return Optional.of(levels);
        }
        ColumnType type = value instanceof Numbers numbers ? numbers.type() : ColumnType.NUMBER;
        switch (type) {
            case DATE -> notes.add(source + " is a date, and counts as days since 1970.");
            case DATE_TIME -> notes.add(source + " is a date and time, and counts as seconds since 1970.");
            case TIME -> notes.add(source + " is a time, and counts as seconds.");
            default -> {}
        }
        return type == ColumnType.LOGICAL ? Optional.of(LOGICAL_LEVELS) : Optional.empty();
    }

    private static List<Variable> variables(
            Encoding encoding, List<Value> values, Evaluator evaluator, FactorReader factors, RowStore store) {
        var variables = new ArrayList<Variable>();
        for (Value value : values) {
            variables.add(variable(encoding, variables.size(), value, evaluator, factors, store));
        }
        return List.copyOf(variables);
    }

    static Variable variable(
            Encoding encoding, int index, Value value, Evaluator evaluator, FactorReader factors, RowStore store) {
        Expression source = encoding.terms().variables().get(index);
        List<String> levels = encoding.levels().get(encoding.terms().names().get(index));
        if (levels != null) {
            return Variable.factor(store.codes(factors.codes(source, evaluator.labels(value, source), levels)));
        }
        return Variable.numeric(
                value instanceof Basis basis
                        ? basis.columns().stream()
                                .map(store::keep)
                                .map(RowValues::of)
                                .toList()
                        : List.of(RowValues.of(store.keep(evaluator.numbers(value, source)))));
    }

    /** One for the fitted rows, which also knows the columns of a matrix. */
    Evaluator evaluator() {
        return new Evaluator(
                table,
                Learned.of(encoding),
                part -> Optional.of(part)
                        .filter(_ -> part instanceof Expression.Name column && !table.has(column.name()))
                        .map(_ -> variables.get(encoding.terms().names().indexOf(part.toString())))
                        .map(variable -> Numbers.of(
                                table.ranges().read(variable.columns().getFirst()))));
    }

    private static TesseraException noRows(Table table, Terms terms, long excluded) {
        if (table.rowCount() == 0) {
            return new TesseraException("The data have no rows.");
        }
        var empty = new ArrayList<String>();
        for (String name : terms.columns()) {
            if (table.communicator()
                    .all(table.pieces(name)
                            .firstRow(piece -> row -> !piece.isMissing(row))
                            .isEmpty())) {
                empty.add(name);
            }
        }
        String hint = terms.variables().stream()
                .flatMap(Expression::parts)
                .flatMap(part -> part instanceof Expression.Call call
                                && (call.function() == Builtin.AS_NUMERIC || call.function() == Builtin.AS_INTEGER)
                                && call.first() instanceof Expression.Name text
                                && table.type(text.name()) == ColumnType.TEXT
                        ? Stream.of(" " + call
                                + " is missing where the text is no number; for the positions of its levels, write as.numeric(factor("
                                + text + ")).")
                        : Stream.empty())
                .findFirst()
                .orElse("");
        return new TesseraException(
                "No row" + (excluded > 0 ? " of the subset" : "") + " has a value in every column that the model uses."
                        + (empty.isEmpty() ? "" : " There is none at all in " + Factors.list(empty) + ".") + hint);
    }
}
