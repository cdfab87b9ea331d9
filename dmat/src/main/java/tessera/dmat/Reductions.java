package tessera.dmat;

import tessera.comm.Op;
import tessera.dmat.entry.Norms;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** A {@link DdMatrix}'s sums and norms. A scalar result has the same bits on every rank. */
abstract class Reductions extends Elementwise {
    Reductions(Grid grid, View view) {
        super(grid, view);
    }

    public double elementSum() {
        return grid.world().allreduce(view.local().fold(0, Double::sum), Op.SUM);
    }

    /** The Frobenius norm, free of overflow and underflow. */
    public double normF() {
        return Norms.frobenius(view);
    }

    /** The largest sum of magnitudes in a column. */
    public double norm1() {
        return Norms.one(view);
    }

    /** The largest sum of magnitudes in a row. */
    public double normInf() {
        return Norms.one(view.t());
    }

    /** The largest magnitude of an entry: the max norm. */
    public double elementMaxAbs() {
        return Norms.max(view);
    }
}
