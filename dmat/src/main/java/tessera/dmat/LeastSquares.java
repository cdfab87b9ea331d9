package tessera.dmat;

import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.IndependentColumns;
import tessera.dmat.tall.RowBlocks;
import tessera.dmat.tall.Tsqr;
import tessera.dmat.view.View;
import tessera.grid.Layout;

/** Solves rectangular systems of full rank: by TSQR if they are tall, and otherwise by QR on the grid. */
final class LeastSquares {
    private LeastSquares() {}

    static DdMatrix overdetermined(DdMatrix a, DdMatrix b) {
        boolean fewSides = b.getNumCols() <= a.getNumCols();
        if (!fewSides || !a.grid.isTall(a.getNumRows(), a.getNumCols() + b.getNumCols())) {
            return a.qr().solve(b);
        }
        Communicator world = a.grid.world();
        int cols = (int) a.getNumCols();
        View rows = a.view.colAxis().isWhole() ? a.view : a.view.in(a.grid.byRows(a.getNumRows(), cols));
        View sides = b.view.in(new Layout(rows.rowAxis(), b.view.colAxis().whole()));
        Tile r = Tsqr.factor(RowBlocks.of(world, rows.local(), sides.local()));
        if (r.fold(0, (sum, x) -> sum + 0 * x) != 0) {
            a.requireFinite("solve");
        }
        Tile x = Tile.zeros(cols, (int) b.getNumCols());
        world.onRoot(() -> x.copyFrom(coefficients(IndependentColumns.of(r, cols), a)));
        world.broadcast(x.slice(), 0);
        return a.solution(View.replicated(x, rows).copy(a.grid.layout(cols, b.getNumCols())));
    }

    static DdMatrix underdetermined(DdMatrix a, DdMatrix b) {
        a.requireFinite("solve");
        Qr transposed = a.transpose().qrInPlace();
        if (!transposed.hasIndependentColumns()) {
            throw dependent("rows", a.shape(), "");
        }
        return transposed.solveTransposed(b);
    }

    static SingularMatrixException dependent(String lines, String shape, String detail) {
        return new SingularMatrixException("The " + lines + " of the " + shape + " matrix are linearly dependent"
                + detail + ", so the system has no unique solution.");
    }

    private static Tile coefficients(IndependentColumns columns, DdMatrix a) {
        int[] kept = columns.kept();
        if (kept.length < a.getNumCols()) {
            int first = IntStream.range(0, kept.length)
                    .filter(k -> kept[k] != k)
                    .findFirst()
                    .orElse(kept.length);
            throw dependent("columns", a.shape(), " (column " + first + ", from 0, is a combination of earlier ones)");
        }
        return columns.coefficients();
    }
}
