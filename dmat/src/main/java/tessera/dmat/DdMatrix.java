package tessera.dmat;

import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.dmat.entry.Draws;
import tessera.dmat.tall.RowBlocks;
import tessera.dmat.view.EntryFunction;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * A dense matrix of doubles, distributed over the ranks of a {@link Grid}.
 *
 * <p>Except for the shape, the layout and {@link #toString}, every method is <em>collective</em>: all ranks call it, in
 * the same order and with the same arguments. A scalar result is the same on all of them, and so is an exception, which
 * the program may catch. Indices are global, and count from 0. Operations return new matrices unless they say otherwise,
 * and take operands in any layouts. Their names are those of EJML's {@code SimpleMatrix} where it has one, and otherwise
 * R's.
 */
public final class DdMatrix extends Factorizations {
    DdMatrix(Grid grid, View view) {
        super(grid, view);
    }

    public static DdMatrix zeros(Grid grid, long rows, long cols) {
        if (rows < 0 || cols < 0) {
            throw new ShapeException("A matrix cannot be " + rows + " x " + cols + ".");
        }
        return new DdMatrix(grid, View.zeros(grid.layout(rows, cols)));
    }

    /** Zeros in a layout of the caller's choice, to be filled through {@link #local}. */
    public static DdMatrix zeros(Grid grid, Layout layout) {
        return new DdMatrix(grid, View.zeros(layout));
    }

    /** The matrix with the given entries. Each rank computes only its own. */
    public static DdMatrix of(Grid grid, long rows, long cols, EntryFunction entries) {
        DdMatrix a = zeros(grid, rows, cols);
        a.view.fill(entries);
        return a;
    }

    /** The same in a layout of the caller's choice. */
    public static DdMatrix of(Grid grid, Layout layout, EntryFunction entries) {
        return new DdMatrix(grid, View.zeros(layout).fill(entries));
    }

    /** A distributed copy of a matrix that every rank holds. */
    public static DdMatrix of(Grid grid, SimpleMatrix local) {
        return of(grid, local.getNumRows(), local.getNumCols(), (i, j) -> local.get((int) i, (int) j));
    }

    /** The ranks' own rows, in any amounts, stacked in rank order. They are copied, and stay on their ranks. */
    public static DdMatrix fromLocalRows(Grid grid, double[][] rows) {
        int cols = grid.world().agree(() -> Intake.widthOf(rows));
        return fromLocalRows(grid, rows.length, cols, (i, j) -> rows[(int) i][(int) j]);
    }

    public static DdMatrix fromLocalRows(Grid grid, SimpleMatrix rows) {
        return fromLocalRows(grid, rows.getNumRows(), rows.getNumCols(), (i, j) -> rows.get((int) i, (int) j));
    }

    /** The same from a function, for which i counts this rank's rows from 0. It is called column by column. */
    public static DdMatrix fromLocalRows(Grid grid, int localRows, int cols, EntryFunction localEntries) {
        return new DdMatrix(grid, Intake.stack(grid, localRows, cols, localEntries));
    }

    /** A distributed copy of the matrix that rank {@code root} holds. The other ranks' argument is ignored. */
    public static DdMatrix fromRank(Grid grid, int root, @Nullable SimpleMatrix whole) {
        return new DdMatrix(grid, Intake.scatter(grid, root, whole));
    }

    /** Standard normal draws. The seed fixes the matrix on any layout. */
    public static DdMatrix normal(Grid grid, long rows, long cols, long seed) {
        DdMatrix a = zeros(grid, rows, cols);
        Draws.normal(a.view, seed);
        return a;
    }

    /** Uniform draws strictly between 0 and 1. The seed fixes the matrix on any layout. */
    public static DdMatrix uniform(Grid grid, long rows, long cols, long seed) {
        DdMatrix a = zeros(grid, rows, cols);
        Draws.uniform(a.view, seed, "uniform");
        return a;
    }

    /** The diagonal matrix with a vector on its diagonal. It takes only the vector's memory. */
    public static DiagonalMatrix diag(DdMatrix vector) {
        return new DiagonalMatrix(vector);
    }

    /** This matrix's rows as a source for the tall kernels, dealt along {@code rows}. It is copied only if they are not. */
    public RowBlocks rowBlocks(Axis rows) {
        return RowBlocks.of(
                grid.world(), view.in(new Layout(rows, view.colAxis().whole())).local());
    }
}
