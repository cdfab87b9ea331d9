package tessera.dmat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tessera.comm.Communicator;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/**
 * The entries of a {@link DdMatrix} that this rank holds, for kernels of your own. They form a rectangle, perhaps an
 * empty one, whose rows and columns keep their global order. Writing here changes the matrix. Nothing here communicates.
 */
public final class LocalPart {
    /** Neighbouring entries of the matrix: {@code entries.get(i, j)} is entry (firstRow + i, firstCol + j). */
    public record Block(long firstRow, long firstCol, Tile entries) {}

    private final View view;

    LocalPart(View view) {
        this.view = view;
    }

    public int rows() {
        return view.local().rows();
    }

    public int cols() {
        return view.local().cols();
    }

    /** The row of the matrix that local row i is part of. */
    public long globalRow(int i) {
        return view.rowAxis().global(Objects.checkIndex(i, rows()));
    }

    /** The column of the matrix that local column j is part of. */
    public long globalCol(int j) {
        return view.colAxis().global(Objects.checkIndex(j, cols()));
    }

    public double get(int i, int j) {
        return view.local().get(Objects.checkIndex(i, rows()), Objects.checkIndex(j, cols()));
    }

    public void set(int i, int j, double value) {
        view.local().set(Objects.checkIndex(i, rows()), Objects.checkIndex(j, cols()), value);
    }

    /** The same entries without bounds checks, and with the column-major array behind them. */
    public Tile tile() {
        return view.local();
    }

    /** The part cut along the layout's blocks, column of blocks by column of blocks. */
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        for (int left = 0; left < cols(); left = blockEnd(view.colAxis(), left)) {
            for (int top = 0; top < rows(); top = blockEnd(view.rowAxis(), top)) {
                Tile entries = tile().part(top, blockEnd(view.rowAxis(), top), left, blockEnd(view.colAxis(), left));
                blocks.add(new Block(globalRow(top), globalCol(left), entries));
            }
        }
        return blocks;
    }

    /** The ranks that have this rank's rows, and between them all columns. Reduce over them for a value per row. */
    public Communicator sharingRows() {
        return view.across();
    }

    /** The ranks that have this rank's columns, and between them all rows. Reduce over them for a value per column. */
    public Communicator sharingCols() {
        return view.down();
    }

    private static int blockEnd(Axis axis, int local) {
        return axis.local(axis.blockEnd(axis.global(local)));
    }
}
