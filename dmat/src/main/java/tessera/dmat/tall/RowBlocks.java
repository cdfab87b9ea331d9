package tessera.dmat.tall;

import tessera.comm.Communicator;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;

/** A tall matrix of which each rank has some whole rows, and can produce them a block at a time. */
public interface RowBlocks {
    /** What to do with a block, whose first row is this rank's row {@code first}. It may overwrite the block. */
    @FunctionalInterface
    interface Action {
        void accept(int first, Tile block);
    }

    Communicator world();

    int cols();

    /** The number of rows on this rank. */
    int localRows();

    /** Writes this rank's rows from {@code first} on into {@code block}, which is not transposed. */
    void fill(int first, Tile block);

    /** The rows of tiles that stand side by side. */
    static RowBlocks of(Communicator world, Tile... tiles) {
        return new SideBySide(world, tiles);
    }

    /** The rows of a block that stays in cache. */
    static int height(int cols) {
        int entries = 1 << 17;
        return Math.clamp(entries / Math.max(1, cols), 256, 4096) / 8 * 8;
    }

    /** Visits this rank's rows in order, in blocks that stay in cache. */
    default void forEachBlock(Action action) {
        int height = Math.min(localRows(), height(cols()));
        Tile buffer = Tile.zeros(height, cols());
        for (int first = 0; first < localRows(); first += height) {
            Tile block = buffer.rows(0, Math.min(height, localRows() - first));
            fill(first, block);
            action.accept(first, block);
        }
    }

    /** This rank's rows of X v. Not collective. */
    default double[] multiply(double[] v) {
        Tile product = Tile.zeros(localRows(), 1);
        forEachBlock((first, block) ->
                Kernels.multiply(1, block, Tile.column(v), 0, product.rows(first, first + block.rows())));
        return product.array();
    }
}
