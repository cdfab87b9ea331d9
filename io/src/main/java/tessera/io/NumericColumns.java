package tessera.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.dmat.KMeans;
import tessera.dmat.Pca;
import tessera.grid.Grid;
import tessera.grid.Layout;
import tessera.table.Column;
import tessera.table.IntegerColumn;
import tessera.table.Table;
import tessera.table.inspect.StrayText;
import tessera.table.text.Excerpt;

/**
 * Some columns of a table as a matrix, without the rows in which one of them is missing. Methods are collective unless
 * they say otherwise.
 *
 * {@snippet :
 * NumericColumns sizes = NumericColumns.of(penguins);
 * Table scores = sizes.toTable(sizes.pca(true, 2).scores(), List.of("species"));
 * }
 */
public final class NumericColumns {
    /** A text column with more distinct numbers than this is a numeric one with a mistake in it. */
    private static final int MOST_NUMBERS_IN_TEXT = 12;

    private static final int MOST_NAMED = 10;

    /** What an analysis holds beside the columns: the matrix, a centred copy, and a result as large. */
    private static final int COPIES = 3;

    private final Table table;
    private final List<String> names;
    private final List<String> leftOut;
    private final int[] completeRows;
    private final DdMatrix matrix;

    private NumericColumns(Table table, List<String> names, List<String> leftOut) {
        this.table = table;
        this.names = names;
        this.leftOut = leftOut;
        for (String name : names) {
            StrayText.find(table, name).ifPresent(stray -> {
                throw notNumeric(name, stray);
            });
        }
        Table numeric = table.select(names.toArray(String[]::new))
                .inMemory(
                        String.format(
                                Locale.ROOT, "A matrix of %,d rows and %,d columns", table.rowCount(), names.size()),
                        COPIES,
                        Double.BYTES);
        double[][] columns = names.stream().map(numeric::numbers).toArray(double[][]::new);
        completeRows = table.communicator().agree(() -> completeRows(columns));
        matrix = DdMatrix.fromLocalRows(
                Grid.of(table.communicator()),
                completeRows.length,
                columns.length,
                (i, j) -> columns[(int) j][completeRows[(int) i]]);
        matrix.setColnames(names);
    }

    /** These columns. Throws if one of them holds text or an infinity. */
    public static NumericColumns of(Table table, List<String> names) {
        return new NumericColumns(
                table, names.stream().map(table::resolve).distinct().toList(), List.of());
    }

    /** All numeric and logical columns. The {@link #notes} name the others. */
    public static NumericColumns of(Table table) {
        return except(table, List.of());
    }

    /** The same, apart from these. */
    public static NumericColumns except(Table table, List<String> excluded) {
        Set<String> apartFrom = excluded.stream().map(table::resolve).collect(Collectors.toSet());
        var numeric = new ArrayList<String>();
        var others = new ArrayList<String>();
        for (String name : table.names()) {
            if (apartFrom.contains(name) || name.equals(Tables.ROW_NAMES)) {
                continue;
            }
            if (isQuantity(table.pieces(name).get(0))) {
                numeric.add(name);
                continue;
            }
            others.add(Excerpt.of(name)
                    + StrayText.find(table, name)
                            .map(stray -> describeStray(name, stray))
                            .orElse(""));
        }
        if (numeric.isEmpty()) {
            throw new TesseraException("There is no column of numbers to analyse."
                    + (others.isEmpty() ? "" : " " + describeLeftOut(others)));
        }
        return new NumericColumns(table, numeric, others);
    }

    /** The complete rows, with the columns' names. Not collective. */
    public DdMatrix matrix() {
        return matrix;
    }

    /** Not collective. */
    public long droppedRows() {
        return table.rowCount() - matrix.getNumRows();
    }

    /** A sentence on the columns that were left out, and one on the rows that were dropped, if there are any. */
    public List<String> notes() {
        var notes = new ArrayList<String>();
        if (!leftOut.isEmpty()) {
            notes.add(describeLeftOut(leftOut));
        }
        if (droppedRows() > 0) {
            notes.add(describeDropped());
        }
        return notes;
    }

    /**
     * {@link DdMatrix#pca(boolean, int)} of the matrix. If too few rows are complete, the error says what they lack.
     */
    public Pca pca(boolean scale, int components) {
        requireRows(2, "Principal components need at least two complete rows.");
        return matrix.pca(scale, components);
    }

    /** The same for {@link DdMatrix#kmeans(int, long, int)}. */
    public KMeans kmeans(int clusters, long seed, int maxRounds) {
        requireRows(
                clusters,
                "k-means needs a complete row for each of its " + clusters + " centres, but has " + matrix.getNumRows()
                        + ".");
        return matrix.kmeans(clusters, seed, maxRounds);
    }

    private void requireRows(int count, String need) {
        if (matrix.getNumRows() < count) {
            throw new TesseraException(need + (droppedRows() > 0 ? " " + describeDropped() : ""));
        }
    }

    private static String describeLeftOut(List<String> columns) {
        return "Left out, since they are not numeric: "
                + columns.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (columns.size() > MOST_NAMED ? " and " + (columns.size() - MOST_NAMED) + " more." : ".");
    }

    /** Names the column that is missing most often. */
    private String describeDropped() {
        double[] missing = names.stream()
                .mapToDouble(name -> (double) table.numberPieces(name).stream()
                        .flatMapToDouble(Arrays::stream)
                        .filter(Double::isNaN)
                        .count())
                .toArray();
        table.communicator().allreduce(missing, Op.SUM);
        int worst = IntStream.range(0, missing.length)
                .boxed()
                .max(Comparator.comparingDouble(j -> missing[j]))
                .orElseThrow();
        return "Rows dropped for missing values: " + droppedRows() + " of " + table.rowCount() + "; '"
                + Excerpt.of(names.get(worst)) + "' is missing in " + (long) missing[worst] + ".";
    }

    /**
     * Puts results back in line with the table's rows. A row that was dropped gets missing values.
     *
     * @param results has a row for each row of the {@link #matrix}
     * @param carried columns of the table to put in front
     */
    public Table toTable(DdMatrix results, List<String> carried) {
        if (results.getNumRows() != matrix.getNumRows()) {
            throw new TesseraException("The results have " + results.getNumRows() + " rows, but the table has "
                    + matrix.getNumRows() + " complete ones.");
        }
        List<String> headings =
                results.colnames().isEmpty() ? Matrices.defaultNames((int) results.getNumCols()) : results.colnames();
        Table.Builder joined = Table.builder(table.communicator());
        carried.stream().map(table::resolve).distinct().forEach(name -> joined.add(name, table.pieces(name)));
        var layout = new Layout(matrix.layout().rows(), results.layout().cols().whole());
        var local = (layout.matches(results.layout()) ? results : results.redistribute(layout)).local();
        for (int j = 0; j < local.cols(); j++) {
            double[] column = new double[table.localRowCount()];
            Arrays.fill(column, Double.NaN);
            for (int i = 0; i < completeRows.length; i++) {
                column[completeRows[i]] = local.get(i, j);
            }
            joined.numbers(headings.get(j), column);
        }
        return joined.build();
    }

    private int[] completeRows(double[][] columns) {
        boolean[] incomplete = new boolean[table.localRowCount()];
        for (int j = 0; j < columns.length; j++) {
            for (int row = 0; row < incomplete.length; row++) {
                if (Double.isInfinite(columns[j][row])) {
                    throw new TesseraException("Column '" + Excerpt.of(names.get(j)) + "' is infinite on "
                            + table.place(row) + ". Correct that value, or leave the column out.");
                }
                incomplete[row] |= Double.isNaN(columns[j][row]);
            }
        }
        return IntStream.range(0, incomplete.length)
                .filter(row -> !incomplete[row])
                .toArray();
    }

    /** Codes with leading zeros, dates and times are stored as numbers, but are not measurements. */
    private static boolean isQuantity(Column column) {
        return switch (column.type()) {
            case NUMBER, LOGICAL -> true;
            case INTEGER -> ((IntegerColumn) column).width() == 0;
            case DATE, DATE_TIME, TIME, TEXT -> false;
        };
    }

    private static String describeStray(String name, StrayText stray) {
        if (stray.distinctNumbers() > MOST_NUMBERS_IN_TEXT) {
            throw notNumeric(name, stray);
        }
        return " (it has '" + Excerpt.of(stray.value()) + "' on " + stray.place() + ")";
    }

    private static TesseraException notNumeric(String name, StrayText stray) {
        return new TesseraException(
                "Column '" + Excerpt.of(name) + "' holds numbers, but also '" + Excerpt.of(stray.value()) + "' on "
                        + stray.place() + ". Correct that value, or leave the column out.",
                stray.remedies(name));
    }
}
