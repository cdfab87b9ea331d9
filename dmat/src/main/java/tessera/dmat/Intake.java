package tessera.dmat;

import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.dmat.view.EntryFunction;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** Builds matrices from data that only some ranks hold. What is wrong with one rank's data is thrown on all. */
final class Intake {
    private Intake() {}

    /** Each rank's rows, left where they are. Only ranks with rows need to know the number of columns. */
    static View stack(Grid grid, int rows, int cols, EntryFunction localEntries) {
        long[] heights = grid.world().allgather((long) rows);
        int width = agreedWidth(heights, grid.world().allgather(cols));
        View a = View.zeros(new Layout(
                Axis.contiguous(grid.everyone(), heights),
                Axis.balanced(grid.everyone().alone(), width)));
        long first = a.rowAxis().global(0);
        return a.fill((i, j) -> localEntries.at(i - first, j));
    }

    /** The root's matrix in the usual layout, sent a panel at a time so that the root needs no second copy. */
    static View scatter(Grid grid, int root, @Nullable SimpleMatrix whole) {
        Communicator world = grid.world();
        requireRank(world, root);
        if (world.broadcast(whole == null, root)) {
            throw new TesseraException("Rank " + root + " must pass the matrix that it hands out, but passed null.");
        }
        SimpleMatrix mine = whole != null && world.rank() == root ? whole : new SimpleMatrix(0, 0);
        int rows = world.broadcast(mine.getNumRows(), root);
        int cols = world.broadcast(mine.getNumCols(), root);
        View a = View.zeros(grid.layout(rows, cols));
        int height = Math.max(1, (1 << 19) / Math.max(1, cols));
        for (long top = 0; top < rows; top += height) {
            int first = (int) top;
            int count = Math.min(height, rows - first);
            View panel =
                    stack(grid, world.rank() == root ? count : 0, cols, (i, j) -> mine.get(first + (int) i, (int) j));
            a.rows(top, top + count).copyFrom(panel);
        }
        return a;
    }

    static void requireRank(Communicator world, int root) {
        if (root < 0 || root >= world.size()) {
            throw new TesseraException("There is no rank " + root + " among " + world.size() + "; ranks count from 0.");
        }
    }

    /** The length that all the rows have. Not collective. */
    static int widthOf(double[][] rows) {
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
