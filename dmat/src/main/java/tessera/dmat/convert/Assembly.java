package tessera.dmat.convert;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.comm.TesseraException;
import tessera.dmat.ShapeException;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** Builds matrices from data that only some ranks hold, and gathers them. An error in one rank's data is thrown on all. */
public final class Assembly {
    private Assembly() {}

    /** Each rank's rows, left where they are. Only ranks with rows need to know the number of columns. */
    public static View stack(Grid grid, int rows, int cols, Consumer<View> fillLocal) {
        long[] heights = grid.world().allgather((long) rows);
        int width = agreedWidth(heights, grid.world().allgather(cols));
        View a = View.zeros(Layouts.wholeRows(Axis.contiguous(grid.everyone(), heights), width));
        if (rows > 0) {
            fillLocal.accept(View.replicated(a.local(), a));
        }
        return a;
    }

    /** Fills a matrix from an EJML matrix of its shape. Not collective. */
    public static View fill(View target, SimpleMatrix source) {
        if (source.getMatrix() instanceof DMatrixRMaj dense) {
            return target.copyFrom(View.replicated(byRows(dense.data, dense.numRows, dense.numCols), target));
        }
        return target.fill((i, j) -> source.get((int) i, (int) j));
    }

    /** The root's matrix in the usual layout. The root needs no second copy of it. */
    public static View scatter(Grid grid, int root, @Nullable SimpleMatrix whole) {
        Communicator world = grid.world();
        requireRank(world, root);
        SimpleMatrix mine = whole != null && world.rank() == root ? whole : new SimpleMatrix(0, 0);
        boolean dense = mine.getMatrix() instanceof DMatrixRMaj;
        int[] header = {whole == null ? -1 : mine.getNumRows(), mine.getNumCols(), dense ? 1 : 0};
        world.broadcast(Slice.of(header), root);
        int rows = header[0];
        int cols = header[1];
        if (rows < 0) {
            throw new TesseraException("Rank " + root + " must pass the matrix that it hands out, but passed null.");
        }
        View a = View.zeros(grid.layout(rows, cols));
        if (header[2] == 1) {
            Tile entries = byRows(mine.getDDRM().data, mine.getNumRows(), cols);
            return a.copyFrom(new View(onRoot(grid, root, a), entries));
        }
        // Any other kind of matrix is converted a panel at a time.
        long height = Math.max(1, (1 << 17) / Math.max(1, cols));
        for (long top = 0; top < rows; top += height) {
            int first = (int) top;
            View panel = a.rows(top, Math.min(rows, top + height));
            panel.copyFrom(View.zeros(onRoot(grid, root, panel)).fill((i, j) -> mine.get(first + (int) i, (int) j)));
        }
        return a;
    }

    /** The whole matrix on every rank. */
    public static SimpleMatrix gather(View a) {
        return fromRowMajor(a, rowMajor(a));
    }

    /** All rows, on every rank. */
    public static double[][] gatherRows(View a) {
        double[] entries = rowMajor(a);
        int width = (int) a.cols();
        double[][] rows = new double[(int) a.rows()][];
        Arrays.setAll(rows, i -> Arrays.copyOfRange(entries, i * width, (i + 1) * width));
        return rows;
    }

    /** The whole matrix on the root, and nothing on the other ranks. */
    public static Optional<SimpleMatrix> gather(Grid grid, int root, View a) {
        requireRank(grid.world(), root);
        double[] entries = a.t().toArray(onRoot(grid, root, a).t());
        return grid.world().rank() == root ? Optional.of(fromRowMajor(a, entries)) : Optional.empty();
    }

    /** A's shape, with all of it on the root. */
    private static Layout onRoot(Grid grid, int root, View a) {
        long[] counts = new long[grid.world().size()];
        counts[root] = a.rows();
        return Layouts.wholeRows(Axis.contiguous(grid.everyone(), counts), a.cols());
    }

    private static double[] rowMajor(View a) {
        return a.t().toArray(new Layout(a.colAxis().whole(), a.rowAxis().whole()));
    }

    private static Tile byRows(double[] entries, int rows, int cols) {
        return Tile.over(entries, 0, cols, rows, cols).t();
    }

    private static SimpleMatrix fromRowMajor(View a, double[] entries) {
        return SimpleMatrix.wrap(DMatrixRMaj.wrap((int) a.rows(), (int) a.cols(), entries));
    }

    private static void requireRank(Communicator world, int root) {
        if (root < 0 || root >= world.size()) {
            throw new TesseraException("There is no rank " + root + " among " + world.size() + "; ranks count from 0.");
        }
    }

    /** The length that all the rows have. Not collective. */
    public static int widthOf(double[][] rows) {
        for (int i = 1; i < rows.length; i++) {
            if (rows[i].length != rows[0].length) {
                throw new ShapeException("The rows of a matrix must be of one length, but row 0 has " + rows[0].length
                        + " entries and row " + i + " has " + rows[i].length + ".");
            }
        }
        return rows.length == 0 ? 0 : rows[0].length;
    }

    private static int agreedWidth(long[] heights, int[] widths) {
        int first = -1;
        for (int rank = 0; rank < heights.length; rank++) {
            if (heights[rank] < 0 || widths[rank] < 0) {
                throw new ShapeException(
                        "Rank " + rank + " cannot have " + heights[rank] + " rows of " + widths[rank] + " entries.");
            }
            if (heights[rank] > 0 && first < 0) {
                first = rank;
            } else if (heights[rank] > 0 && widths[rank] != widths[first]) {
                throw new ShapeException("The rows of a matrix must be of one length, but those on rank " + first
                        + " have " + widths[first] + " entries and those on rank " + rank + " have " + widths[rank]
                        + ".");
            }
        }
        return first < 0 ? Arrays.stream(widths).max().orElseThrow() : widths[first];
    }
}
