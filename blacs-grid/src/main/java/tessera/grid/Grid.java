package tessera.grid;

import java.util.Objects;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.job.Settings;
import tessera.comm.job.Settings.Shape;

/**
 * The ranks of a communicator, arranged row by row in a rectangle, with the size of the square blocks in which matrices
 * are distributed over it. Grids of one shape share their communicators, so making one again costs nothing.
 */
public final class Grid {
    private static final int DEFAULT_BLOCK_SIZE = 128;

    /** A matrix is tall when its rows outnumber its columns by this factor, and by the number of ranks. */
    private static final int TALL = 4;

    private final Team column;
    private final int blockSize;

    private Grid(Team column, int blockSize) {
        this.column = column;
        this.blockSize = blockSize;
    }

    /**
     * The squarest grid, with no more rows than columns, and blocks of 128. The system properties {@code tessera.grid}
     * (such as {@code 2x3}) and {@code tessera.block} change these defaults; a lone rank ignores the first. Collective.
     */
    public static Grid of(Communicator world) {
        Settings settings = Settings.current();
        Shape shape = settings.grid() == null || world.size() == 1 ? squarest(world.size()) : settings.grid();
        return of(world, shape.rows(), shape.cols(), Objects.requireNonNullElse(settings.block(), DEFAULT_BLOCK_SIZE));
    }

    /** A grid of the given shape, which must use every rank. Collective. */
    public static Grid of(Communicator world, int rows, int cols, int blockSize) {
        if (rows < 1 || cols < 1 || (long) rows * cols != world.size()) {
            throw new TesseraException("A " + rows + " x " + cols + " grid does not fit " + world.size()
                    + " ranks: its rows times its columns must be the number of ranks.");
        }
        if (blockSize < 1) {
            throw new TesseraException("The block size must be at least 1, not " + blockSize + ".");
        }
        return new Grid(world.cached(new Shape(rows, cols), Team.class, () -> columnOf(world, cols)), blockSize);
    }

    private static Shape squarest(int ranks) {
        int rows = (int) Math.sqrt(ranks);
        while (ranks % rows != 0) {
            rows--;
        }
        return new Shape(rows, ranks / rows);
    }

    private static Team columnOf(Communicator world, int cols) {
        if (cols == 1) {
            return new Team(world, world, world.alone(), 1);
        }
        if (cols == world.size()) {
            return new Team(world, world.alone(), world, 1);
        }
        int row = world.rank() / cols;
        int col = world.rank() % cols;
        return new Team(world, world.split(col, row), world.split(row, col), cols);
    }

    public Communicator world() {
        return column.world();
    }

    public int rows() {
        return column.size();
    }

    public int cols() {
        return rowTeam().size();
    }

    /** The grid row of this rank. */
    public int row() {
        return column.member();
    }

    /** The grid column of this rank. */
    public int col() {
        return rowTeam().member();
    }

    public int blockSize() {
        return blockSize;
    }

    /** The ranks in this rank's grid row, numbered by grid column. A matrix's columns are distributed over them. */
    public Team rowTeam() {
        return column.across();
    }

    /** The ranks in this rank's grid column, numbered by grid row. A matrix's rows are distributed over them. */
    public Team columnTeam() {
        return column;
    }

    /** All ranks as one team. */
    public Team everyone() {
        return column.alone().across();
    }

    /**
     * The layout that suits a shape: whole rows on each rank for a tall matrix, whole columns for a wide one, and
     * otherwise {@link #blockCyclic}.
     */
    public Layout layout(long rows, long cols) {
        if (isTall(rows, cols)) {
            return byRows(rows, cols);
        }
        return isTall(cols, rows) ? byRows(cols, rows).t() : blockCyclic(rows, cols, blockSize);
    }

    /** Whether a square of the matrix's breadth is no larger than a rank's share of it, and so cheap to replicate. */
    public boolean isTall(long length, long breadth) {
        return length / Math.max(TALL, world().size()) >= breadth;
    }

    /** Square blocks distributed over both directions of the grid, from its top left corner, as in ScaLAPACK. */
    public Layout blockCyclic(long rows, long cols, int block) {
        return new Layout(Axis.blockCyclic(columnTeam(), rows, block), Axis.blockCyclic(rowTeam(), cols, block));
    }

    /** Blocks of whole rows distributed cyclically over all ranks. */
    public Layout byRows(long length, long breadth) {
        return new Layout(Axis.blockCyclic(everyone(), length, blockSize), Axis.balanced(column.alone(), breadth));
    }

    @Override
    public String toString() {
        return rows() + " x " + cols() + " grid with blocks of " + blockSize;
    }
}
