package tessera.glm.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.glm.design.Value.Basis;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.formula.Builtin;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Name;
import tessera.glm.formula.Grouping;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
import tessera.table.Table;

/** Finds the rows that lack a value, which are dropped, and those whose value is not finite, which are errors. */
final class CompleteCases {
    private final Table table;
    private final Evaluator evaluator;
    private final BitSet incomplete = new BitSet();

    private final List<NonFinite> nonFinite = new ArrayList<>();

    private record NonFinite(Expression source, Pieces<double[]> values, BitSet rows) {}

    CompleteCases(Table table, Evaluator evaluator) {
        this.table = table;
        this.evaluator = evaluator;
    }

    /** Evaluates an expression and records the rows in which it is missing or not finite. Collective. */
    Value read(Expression source) {
        Value value = evaluator.evaluate(source);
        switch (value) {
            case Numbers numbers -> scan(source, numbers.values());
            case Basis basis -> basis.columns().forEach(column -> scan(source, column));
            case Labels labels -> dropMissing(labels.text());
        }
        return value;
    }

    List<Value> readAll(List<Expression> sources) {
        var values = new ArrayList<Value>();
        for (Expression source : sources) {
            values.add(read(source));
        }
        return values;
    }

    private void dropMissing(Pieces<? extends Column> column) {
        column.forEach((piece, first) -> {
            for (int row = 0; row < piece.size(); row++) {
                if (piece.isMissing(row)) {
                    incomplete.set(first + row);
                }
            }
        });
    }

    /** Evaluates groupings, and records the rows that lack one. Collective. */
    List<GroupingColumns> readGroupings(List<Grouping> groupings) {
        var found = new ArrayList<GroupingColumns>();
        for (Grouping grouping : groupings) {
            List<Pieces<Column>> columns =
                    grouping.variables().stream().map(this::keys).toList();
            columns.forEach(this::dropMissing);
            found.add(new GroupingColumns(grouping, columns));
        }
        return List.copyOf(found);
    }

    /** Numbers stay numbers, even inside {@code factor()}, since there may be too many to spell. */
    private Pieces<Column> keys(Expression source) {
        return switch (source) {
            case Name column -> table.pieces(column.name());
            case Expression.Call call
            when call.arguments().size() == 1
                    && (call.function() == Builtin.FACTOR || call.function() == Builtin.AS_FACTOR) ->
                keys(call.first());
            default -> {
                Value value = evaluator.evaluate(source);
                ColumnType type = value instanceof Numbers numbers && numbers.type() != ColumnType.INTEGER
                        ? numbers.type()
                        : ColumnType.NUMBER;
                yield value instanceof Labels labels
                        ? labels.text().<Column>map(piece -> piece)
                        : evaluator.numbers(value, source).<Column>map(piece -> NumberColumn.of(type, piece));
            }
        };
    }

    /** Before anything else is read: leaves out the rows that are not in a subset, and returns how many all ranks have. Collective. */
    long readSubset(Expression subset) {
        boolean byNumber =
                subset.columns().findAny().isEmpty() && !(subset instanceof Expression.Constant flag && flag.logical());
        BitSet excluded = byNumber ? notNumbered(subset) : failing(subset);
        incomplete.or(excluded);
        if (table.rowCount() > 0 && table.communicator().all(incomplete.cardinality() == table.localRowCount())) {
            throw new EmptySubsetException(subset);
        }
        return table.communicator().allreduce((long) excluded.cardinality(), Op.SUM);
    }

    private BitSet failing(Expression condition) {
        if (!(read(condition) instanceof Numbers(Pieces<double[]> truths, ColumnType type))
                || type != ColumnType.LOGICAL) {
            throw new TesseraException("A subset is a condition, such as x > 0 or sex == \"f\", and " + condition
                    + " is not TRUE or FALSE.");
        }
        var failing = new BitSet();
        truths.forEach((piece, first) -> {
            for (int row = 0; row < piece.length; row++) {
                if (piece[row] == 0) {
                    failing.set(first + row);
                }
            }
        });
        return failing;
    }

    /** Rows count from 1, and negative numbers name those to leave out. */
    private BitSet notNumbered(Expression subset) {
        double[] numbers = Literals.numbers(subset);
        double sign = Math.signum(numbers[0]);
        double[] rows =
                Arrays.stream(numbers).map(number -> sign * number).sorted().toArray();
        var named = new BitSet();
        long firstRow = table.firstRow();
        for (int k = 0; k < rows.length; k++) {
            if (rows[k] % 1 != 0 || rows[k] <= (k == 0 ? 0 : rows[k - 1]) || rows[k] > (double) table.rowCount()) {
                throw new TesseraException("The subset " + subset + " must name different rows from 1 to "
                        + table.rowCount() + ", or their negatives.");
            }
            long local = (long) rows[k] - 1 - firstRow;
            if (local >= 0 && local < table.localRowCount()) {
                named.set((int) local);
            }
        }
        named.flip(0, sign > 0 ? table.localRowCount() : 0);
        return named;
    }

    /** {@link #read} for an expression that must give numbers. */
    Pieces<double[]> readNumbers(Expression source) {
        return evaluator.numbers(read(source), source);
    }

    /** The sum of some calls of {@code offset()}. Collective. */
    Pieces<double[]> readOffsets(List<Expression> offsets) {
        Pieces<double[]> sum = null;
        for (Expression offset : offsets) {
            Pieces<double[]> term = evaluator.numbers(((Expression.Call) offset).first());
            scan(offset, term);
            sum = sum == null ? term : Numbers.zip(sum, term, Double::sum);
        }
        return sum == null ? table.ranges().read(RowValues.constant(0)) : sum;
    }

    private void scan(Expression source, Pieces<double[]> column) {
        var invalid = new BitSet();
        for (int k = 0; k < column.count(); k++) {
            double[] values = column.get(k);
            if (areFinite(values)) {
                continue;
            }
            IntPredicate lacksInput = evaluator.lacksInput(source, k);
            int first = column.range(k).from();
            for (int row = 0; row < values.length; row++) {
                if (!Double.isFinite(values[row])) {
                    (Double.isNaN(values[row]) && lacksInput.test(row) ? incomplete : invalid).set(first + row);
                }
            }
        }
        if (!invalid.isEmpty()) {
            nonFinite.add(new NonFinite(source, column, invalid));
        }
    }

    /** Without the BLAS, which most predictions then need not load. */
    private static boolean areFinite(double[] values) {
        for (double value : values) {
            if (!Double.isFinite(value)) {
                return false;
            }
        }
        return true;
    }

    /**
     * The rows to drop, once everything is read. Throws if any other row has a value that is not finite. Collective.
     */
    BitSet incompleteRows() {
        var invalid = new BitSet();
        nonFinite.forEach(found -> invalid.or(found.rows()));
        invalid.andNot(incomplete);
        RowCheck.refuse(table, invalid, this::describe);
        return incomplete;
    }

    private String describe(int row) {
        NonFinite found =
                nonFinite.stream().filter(f -> f.rows().get(row)).findFirst().orElseThrow();
        double value = found.values().at(row, (piece, i) -> piece[i]);
        String inputs = found.source() instanceof Name
                ? ""
                : found.source()
                        .columns()
                        .distinct()
                        .map(column -> ", where " + column + " is "
                                + table.pieces(column).at(row, Column::text))
                        .collect(Collectors.joining());
        return found.source() + " is " + (Double.isNaN(value) ? "undefined" : Factors.label(ColumnType.NUMBER, value))
                + " in " + RowCheck.place(table, row) + inputs
                + ". A model needs finite values: leave out such rows, or change the formula.";
    }
}
