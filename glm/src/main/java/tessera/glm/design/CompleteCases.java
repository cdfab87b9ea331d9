package tessera.glm.design;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.glm.design.Value.Basis;
import tessera.glm.design.Value.Labels;
import tessera.glm.design.Value.Numbers;
import tessera.glm.formula.Expression;
import tessera.glm.formula.Expression.Name;
import tessera.table.Column;
import tessera.table.ColumnType;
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
            case Labels labels ->
                labels.text().forEach((piece, first) -> {
                    for (int row = 0; row < piece.size(); row++) {
                        if (piece.isMissing(row)) {
                            incomplete.set(first + row);
                        }
                    }
                });
        }
        return value;
    }

    /** {@link #read} for an expression that must give numbers. */
    Pieces<double[]> readNumbers(Expression source) {
        return evaluator.numbers(read(source), source);
    }

    /** The sum of some calls of {@code offset()}. Collective. */
    Pieces<double[]> readOffsets(List<Expression> offsets) {
        var terms = new ArrayList<Pieces<double[]>>();
        for (Expression offset : offsets) {
            terms.add(evaluator.numbers(((Expression.Call) offset).first()));
            scan(offset, terms.getLast());
        }
        return terms.stream()
                .reduce((a, b) -> Numbers.zip(a, b, Double::sum))
                .orElseGet(() -> table.ranges().read(RowValues.constant(0)));
    }

    private void scan(Expression source, Pieces<double[]> column) {
        var invalid = new BitSet();
        for (int k = 0; k < column.count(); k++) {
            double[] values = column.get(k);
            // One sum at memory speed clears the usual piece, in which every value is finite.
            if (Double.isFinite(Kernels.dot(Tile.column(values), Tile.column(values)))) {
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
