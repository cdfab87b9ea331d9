package tessera.dmat.index;

import tessera.dmat.entry.Elementwise;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** The Kronecker product: A with each entry repeated to B's shape, times B repeated to A's, entry by entry. */
public final class Kronecker {
    private Kronecker() {}

    /** A ⊗ B, which takes twice its own memory while it is built. Collective. */
    public static View product(Grid grid, View a, View b) {
        long height = b.rows();
        long width = b.cols();
        long rows = a.rows() * height;
        long cols = a.cols() * width;
        return Elementwise.update(
                expand(grid, a, IndexList.of(rows, i -> i / height), IndexList.of(cols, j -> j / width)),
                expand(grid, b, IndexList.of(rows, i -> i % height), IndexList.of(cols, j -> j % width)),
                (x, y) -> x * y);
    }

    private static View expand(Grid grid, View a, IndexList rows, IndexList cols) {
        return Indexing.cols(grid, Indexing.rows(grid, a, rows), cols);
    }
}
