package tessera.dmat;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.ejml.simple.SimpleMatrix;
import tessera.comm.Spmd;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** Runs a check on every grid shape and block size. With the sizes here, many ranks own nothing. */
public final class Sweep {
    /** Empty, single, and sizes that no grid or block divides. */
    public static final List<Integer> SIZES = List.of(0, 1, 4, 13, 17);

    /** An order that makes several panels at every block size. */
    public static final int SEVERAL_PANELS = 141;

    private static final int[][] SHAPES = {{1, 1}, {1, 2}, {2, 1}, {2, 2}, {2, 3}, {3, 2}, {1, 5}};
    private static final int[] BLOCKS = {1, 2, 3, 64};

    private Sweep() {}

    /** Every shape with every block size, and three and seven ranks besides. The check runs on all ranks. */
    public static void grids(Consumer<Grid> check) {
        for (int[] shape : SHAPES) {
            for (int block : BLOCKS) {
                on(shape[0], shape[1], block, check);
            }
        }
        on(3, 1, 2, check);
        on(7, 1, 3, check);
    }

    /** Every shape with one block size each, for checks that take longer. */
    public static void someGrids(Consumer<Grid> check) {
        for (int k = 0; k < SHAPES.length; k++) {
            on(SHAPES[k][0], SHAPES[k][1], BLOCKS[(k + 2) % BLOCKS.length], check);
        }
    }

    public static void on(int rows, int cols, int block, Consumer<Grid> check) {
        try {
            Spmd.local(rows * cols, world -> {
                check.accept(Grid.of(world, rows, cols, block));
                return true;
            });
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("On a " + rows + " x " + cols + " grid with blocks of " + block + ": " + e, e);
        }
    }

    /** The kinds of layout that a matrix can have on a grid. */
    public static List<Layout> layouts(Grid grid, long rows, long cols) {
        long[] counts = new long[grid.world().size()];
        counts[counts.length / 2] += rows / 3;
        counts[counts.length - 1] += rows - rows / 3;
        return List.of(
                grid.blockCyclic(rows, cols, grid.blockSize()),
                new Layout(
                        Axis.blockCyclic(grid.rowTeam(), rows, 5, grid.cols() - 1),
                        Axis.blockCyclic(grid.columnTeam(), cols, 2, grid.rows() - 1)),
                grid.byRows(rows, cols),
                grid.byRows(cols, rows).t(),
                new Layout(
                        Axis.contiguous(grid.everyone(), counts),
                        Axis.balanced(grid.everyone().alone(), cols)));
    }

    /** A matrix in one of the {@link #layouts}, picked by any number. */
    public static DdMatrix distribute(Grid grid, SimpleMatrix a, int kind) {
        List<Layout> layouts = layouts(grid, a.getNumRows(), a.getNumCols());
        return DdMatrix.of(grid, layouts.get(kind % layouts.size()), (i, j) -> a.get((int) i, (int) j));
    }

    /** Normal entries that owe nothing to Tessera. */
    public static SimpleMatrix random(int rows, int cols, long seed) {
        var random = new Random(seed * 1_000_003 + rows * 1009L + cols);
        var a = new SimpleMatrix(rows, cols);
        for (int k = 0; k < rows * cols; k++) {
            a.set(k, random.nextGaussian());
        }
        return a;
    }
}
