package tessera.launch.command;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.grid.Layout;
import tessera.io.Tables;
import tessera.launch.frame.Terminal;
import tessera.table.Column;
import tessera.table.IntegerColumn;
import tessera.table.Table;
import tessera.table.inspect.StrayText;
import tessera.table.text.Excerpt;

/** Some columns of a table as a matrix, without the rows in which one of them is missing. All methods are collective. */
final class NumericColumns {
    /** A text column with more distinct numbers than this is a numeric one with a mistake in it. */
    private static final int MOST_NUMBERS_IN_TEXT = 12;

    private static final int MOST_NAMED = 10;

    private final Table table;
    private final List<String> names;
    private final int[] completeRows;
    private final DdMatrix matrix;

    /** Throws if one of the columns holds text or an infinity. */
    NumericColumns(Grid grid, Table table, List<String> names) {
        this.table = table;
        this.names = names;
        for (String name : names) {
            StrayText.find(table, name).ifPresent(stray -> {
                throw notNumeric(name, stray);
            });
        }
        double[][] columns = names.stream().map(table::numbers).toArray(double[][]::new);
        completeRows = table.communicator().agree(() -> completeRows(columns));
        matrix = DdMatrix.fromLocalRows(
                grid, completeRows.length, columns.length, (i, j) -> columns[(int) j][completeRows[(int) i]]);
        matrix.setColnames(names);
    }

    /** The columns that hold quantities, apart from some. A note names the others. */
    static List<String> namesIn(Table table, Set<String> apartFrom, Terminal terminal) {
        var numeric = new ArrayList<String>();
        var others = new ArrayList<String>();
        for (String name : table.names()) {
            if (apartFrom.contains(name) || name.equals(Tables.ROW_NAMES)) {
                continue;
            }
            if (isQuantity(table.column(name))) {
                numeric.add(name);
                continue;
            }
            others.add(Excerpt.of(name)
                    + StrayText.find(table, name)
                            .map(stray -> excuse(name, stray))
                            .orElse(""));
        }
        if (numeric.isEmpty()) {
            throw new TesseraException(
                    "There is no column of numbers to analyse. Use tessera describe to see the types.");
        }
        if (!others.isEmpty()) {
            terminal.note("Left out, since they are not numeric: "
                    + others.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                    + (others.size() > MOST_NAMED ? " and " + (others.size() - MOST_NAMED) + " more." : "."));
        }
        return numeric;
    }

    DdMatrix matrix() {
        return matrix;
    }

    long droppedRows() {
        return table.rowCount() - matrix.getNumRows();
    }

    /** A sentence on the rows that were dropped, which names the column that is missing most often. */
    String describeDropped() {
        double[] missing = names.stream()
                .mapToDouble(name -> (double)
                        Arrays.stream(table.numbers(name)).filter(Double::isNaN).count())
                .toArray();
        table.communicator().allreduce(missing, Op.SUM);
        int worst = IntStream.range(0, missing.length)
                .boxed()
                .max(Comparator.comparingDouble(j -> missing[j]))
                .orElseThrow();
        return "Rows dropped for missing values: " + droppedRows() + " of " + table.rowCount() + "; '"
                + Excerpt.of(names.get(worst)) + "' is missing in " + (long) missing[worst] + ".";
    }

    /** Some of the table's columns beside a named matrix with the rows of {@link #matrix}; dropped rows get no values. */
    Table beside(List<String> carried, DdMatrix results) {
        Table.Builder joined = Table.builder(table.communicator());
        carried.stream().map(table::resolve).distinct().forEach(name -> joined.add(name, table.column(name)));
        var layout = new Layout(matrix.layout().rows(), results.layout().cols().whole());
        var local = (layout.matches(results.layout()) ? results : results.redistribute(layout)).local();
        for (int j = 0; j < local.cols(); j++) {
            double[] column = new double[table.localRowCount()];
            Arrays.fill(column, Double.NaN);
            for (int i = 0; i < completeRows.length; i++) {
                column[completeRows[i]] = local.get(i, j);
            }
            joined.numbers(results.colnames().get(j), column);
        }
        return joined.build();
    }

    private int[] completeRows(double[][] columns) {
        boolean[] incomplete = new boolean[table.localRowCount()];
        for (int j = 0; j < columns.length; j++) {
            for (int row = 0; row < incomplete.length; row++) {
                if (Double.isInfinite(columns[j][row])) {
                    throw new TesseraException("Column '" + Excerpt.of(names.get(j)) + "' is infinite on "
                            + table.place(row) + ". Mend that value, or leave the column out.");
                }
                incomplete[row] |= Double.isNaN(columns[j][row]);
            }
        }
        return IntStream.range(0, incomplete.length)
                .filter(row -> !incomplete[row])
                .toArray();
    }

    /** Codes with leading zeros, dates and times are numbers only by courtesy. */
    private static boolean isQuantity(Column column) {
        return switch (column.type()) {
            case NUMBER, LOGICAL -> true;
            case INTEGER -> ((IntegerColumn) column).width() == 0;
            case DATE, DATE_TIME, TIME, TEXT -> false;
        };
    }

    private static String excuse(String name, StrayText stray) {
        if (stray.distinctNumbers() > MOST_NUMBERS_IN_TEXT) {
            throw notNumeric(name, stray);
        }
        return " (it has '" + Excerpt.of(stray.value()) + "' on " + stray.place() + ")";
    }

    private static TesseraException notNumeric(String name, StrayText stray) {
        return new TesseraException("Column '" + Excerpt.of(name) + "' holds numbers, but also '"
                + Excerpt.of(stray.value()) + "' on " + stray.place() + ". Mend that value, or leave the column out.");
    }
}
