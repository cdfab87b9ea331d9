package tessera.dmat.index;

import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/** The diagonal of a matrix, and the triangles on either side of one. Only the entries concerned move. */
public final class Diagonals {
    private Diagonals() {}

    /** Fills a column with the diagonal. Collective. */
    public static View read(View a, View column) {
        long step = a.rows() + 1;
        return Indexing.entries(a, (k, _) -> k * step, column);
    }

    /** Replaces each x on the diagonal with f(x, y), where y is its partner in a column. Collective. */
    public static View update(View a, View column, DoubleBinaryOperator f) {
        Axis rows = a.rowAxis();
        Axis cols = a.colAxis();
        int[] crossed = IntStream.range(0, cols.local(column.rows()))
                .filter(j -> rows.isLocal(cols.global(j)))
                .toArray();
        Tile local = a.local();
        IndexedGather.ofEntries(column).fetch(crossed.length, k -> cols.global(crossed[k]), (k, _, y) -> {
            int i = rows.local(cols.global(crossed[k]));
            local.set(i, crossed[k], f.applyAsDouble(local.get(i, crossed[k]), y));
        });
        return a;
    }

    /** Zeroes each entry (i, j) but those with j − i from {@code lowest} to {@code highest}. Not collective. */
    public static View keepBand(View a, long lowest, long highest) {
        long low = Math.clamp(lowest, -a.rows(), a.cols());
        long high = Math.clamp(highest, -a.rows(), a.cols());
        for (int j = 0; j < a.local().cols(); j++) {
            long col = a.colAxis().global(j);
            Tile column = a.local().col(j);
            column.rows(0, a.rowAxis().local(Math.clamp(col - high, 0, a.rows())))
                    .fill(0);
            column.rows(a.rowAxis().local(Math.clamp(col - low + 1, 0, a.rows())), column.rows())
                    .fill(0);
        }
        return a;
    }
}
