package tessera.dmat.factor;

import tessera.comm.Op;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Reflector;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Mover;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;

/** Making and applying reflectors whose rows are dealt out. All methods are collective down the grid columns. */
public final class Householder {
    private Householder() {}

    /**
     * Makes the reflector I − τ v vᵀ that zeroes a column below its top, and returns τ. The top becomes what it is
     * reflected to, and the rest becomes v without its leading 1. Every caller must hold its rows of the column.
     */
    public static double reflect(View column) {
        Tile head = column.rows(0, 1).local();
        Tile tail = column.rowsFrom(1).local();
        double[] mine = {head.isEmpty() ? 0 : head.get(0, 0), Kernels.norm(tail)};
        double[] total = column.down().combine(mine, (a, b) -> new double[] {a[0] + b[0], Math.hypot(a[1], b[1])});
        Reflector reflector = Reflector.of(total[0], total[1]);
        if (reflector.needsRescue()) {
            column.local().scale(Reflector.RESCUE);
            double tau = reflect(column);
            head.scale(1 / Reflector.RESCUE);
            return tau;
        }
        reflector.normalize(tail);
        head.fill(reflector.beta());
        return reflector.tau();
    }

    /**
     * C ← (I − V T Vᵀ) C, where V is spread across with the rows of C and T is replicated. For the transposed reflector
     * pass the lower triangle Tᵀ.
     */
    public static void apply(View v, Triangle part, Tile t, View c, Mover move) {
        Tile w = innerProducts(v, c, move);
        Kernels.multiplyTriangular(1, part, t, w);
        Kernels.multiply(-1, v.local(), w, 1, c.local());
    }

    /** This rank's columns of Vᵀ C. */
    static Tile innerProducts(View v, View c, Mover move) {
        // With W stored by rows, OpenBLAS packs C in small blocks that stay in cache.
        Tile w = move.scratch(c.local().cols(), v.local().cols()).t();
        Kernels.multiply(1, v.local().t(), c.local(), 0, w);
        Replicated.reduce(c.rowAxis(), w.slice(), Op.SUM);
        return w;
    }
}
