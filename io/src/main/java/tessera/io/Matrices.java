package tessera.io;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.dmat.DdMatrix;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;
import tessera.table.Categories;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.inspect.StrayText;
import tessera.table.text.Excerpt;

/**
 * Reads and writes matrices, in the format that a file's extension names. Every format of {@link Tables} serves, if the
 * file holds no text. Every method is collective, and throws a {@link TesseraException} on all ranks if a file is at
 * fault. All ranks must see the same files.
 *
 * <p>A matrix that was written as {@code .npy} loads bit for bit on any number of ranks, so that is the format for a
 * checkpoint.
 */
public final class Matrices {
    /** About how many entries a rank moves at a time between a table and a matrix. */
    private static final int PANEL = 1 << 20;

    private Matrices() {}

    public static DdMatrix read(Grid grid, Path path) {
        return read(grid, path, ReadOptions.DEFAULTS);
    }

    /**
     * Reads a file, or the stacked rows of the files in a folder or a glob, into the layout that suits its shape. Each
     * rank reads only its share. Missing values become NaN, column names are kept, and row names are left out.
     */
    public static DdMatrix read(Grid grid, Path path, ReadOptions options) {
        return InputFiles.read(grid.world(), path, inputs -> read(grid, inputs, options));
    }

    private static DdMatrix read(Grid grid, InputFiles inputs, ReadOptions options) {
        Communicator world = grid.world();
        List<Input> files = inputs.files();
        Optional<DdMatrix> direct = files.size() == 1
                        && new Partitions(inputs).keys().isEmpty()
                        && options.readsAllColumns()
                        && options.missing().isEmpty()
                        && Tables.formatToRead(files, options) instanceof MatrixFormat format
                ? world.measure("read matrix", 0, () -> format.readMatrix(grid, files.getFirst()))
                : Optional.empty();
        return direct.orElseGet(() ->
                fromTable(grid, world.measure("read table", 0, () -> Tables.read(world, inputs, options))));
    }

    public static void write(DdMatrix matrix, Path path) {
        write(matrix, path, WriteOptions.DEFAULTS);
    }

    /**
     * Writes a file, which appears whole or not at all, or standard output. All ranks write. CSV has a header only if the
     * columns have names.
     */
    public static void write(DdMatrix matrix, Path path, WriteOptions options) {
        String extension = Tables.extensionToWrite(path, options);
        if (Tables.formatToWrite(extension, options) instanceof MatrixFormat format) {
            Tables.writeTo(matrix.grid().world(), path, output -> format.writeMatrix(matrix, output, extension));
        } else {
            Tables.write(toTable(matrix), path, matrix.colnames().isEmpty() ? options.withoutHeader() : options);
        }
    }

    /**
     * A copy of a table's columns, of which none may be text, without its {@linkplain Tables#ROW_NAMES row names}. The
     * matrix takes the columns' names, unless they are just V1, V2 and so on.
     */
    public static DdMatrix fromTable(Grid grid, Table table) {
        List<String> kept = columnsOf(table);
        DdMatrix matrix = DdMatrix.zeros(grid, table.rowCount(), kept.size());
        Axis rows = Axis.contiguous(grid.everyone(), table.rowCounts());
        for (int left = 0; left < kept.size(); left += panelWidth(rows)) {
            View panel = panel(rows, kept.size() - left);
            for (int j = 0; j < panel.cols(); j++) {
                Tile column = panel.local().col(j);
                table.numberPieces(kept.get(left + j))
                        .forEach((piece, first) ->
                                column.rows(first, first + piece.length).copyFrom(Tile.column(piece)));
            }
            entries(matrix).cols(left, left + panel.cols()).copyFrom(panel);
        }
        matrix.setColnames(kept.equals(defaultNames(kept.size())) ? List.of() : kept);
        return matrix;
    }

    /** The columns that a matrix takes from a table. Throws if one of them holds text. */
    static List<String> columnsOf(Table table) {
        List<Column> columns = table.emptyColumns();
        for (int j = 0; j < columns.size(); j++) {
            Column column = columns.get(j);
            String name = table.names().get(j);
            if (!name.equals(Tables.ROW_NAMES)
                    && column.categories().map(Categories::valueType).orElse(column.type()) == ColumnType.TEXT) {
                throw holdsText(table, name);
            }
        }
        return table.names().stream()
                .filter(name -> !name.equals(Tables.ROW_NAMES))
                .toList();
    }

    /** A copy of a matrix with an equal run of rows on each rank. Columns without names are called V1, V2 and so on. */
    public static Table toTable(DdMatrix matrix) {
        Communicator world = matrix.grid().world();
        Axis rows = Axis.balanced(matrix.grid().everyone(), matrix.getNumRows());
        int cols = Math.toIntExact(matrix.getNumCols());
        List<String> names = matrix.colnames().isEmpty() ? defaultNames(cols) : matrix.colnames();
        Table.Builder table = Table.builder(world).rows(rows.localLength());
        for (int left = 0; left < cols; left += panelWidth(rows)) {
            View panel = panel(rows, cols - left);
            panel.copyFrom(entries(matrix).cols(left, left + panel.cols()));
            for (int j = 0; j < panel.cols(); j++) {
                table.add(
                        names.get(left + j),
                        NumberColumn.of(panel.local().col(j).toArray()));
            }
        }
        return table.build();
    }

    /** V1, V2 and so on, as R names the columns of a matrix. Not collective. */
    public static List<String> defaultNames(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(j -> "V" + j).toList();
    }

    private static View entries(DdMatrix matrix) {
        return new View(matrix.layout(), matrix.local().tile());
    }

    private static int panelWidth(Axis rows) {
        return (int) Math.max(1, PANEL / Math.max(1, rows.longestPart()));
    }

    private static View panel(Axis rows, int colsLeft) {
        return View.zeros(new Layout(rows, Axis.balanced(rows.team().alone(), Math.min(colsLeft, panelWidth(rows)))));
    }

    private static TesseraException holdsText(Table table, String name) {
        String example = StrayText.find(table, name)
                .map(stray -> ", such as '" + Excerpt.of(stray.value()) + "' at " + stray.place())
                .orElse("");
        return new TesseraException("A matrix holds only numbers, but column '" + Excerpt.of(name) + "' holds text"
                + example + ". Correct it, or leave that column out.");
    }
}
