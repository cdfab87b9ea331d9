package tessera.dmat;

import java.util.Arrays;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** A {@link DdMatrix}'s changes of layout, and its ways back to one rank's memory. Each entry moves at most once. */
abstract class Placement extends Stored {
    Placement(Grid grid, View view) {
        super(grid, view);
    }

    /** A copy in another layout on the same ranks. */
    public DdMatrix redistribute(Layout target) {
        if (target.rows().length() != getNumRows() || target.cols().length() != getNumCols()) {
            throw new ShapeException("A " + shape() + " matrix does not fit a layout of "
                    + target.rows().length() + " x " + target.cols().length() + ".");
        }
        return named(view().copy(target));
    }

    /** A copy in the layout that suits this shape, however unevenly the entries lie now. */
    public DdMatrix balance() {
        return redistribute(grid.layout(getNumRows(), getNumCols()));
    }

    /** A copy in square blocks dealt over another grid of the same ranks, to which the copy then belongs. */
    public DdMatrix regrid(Grid target) {
        var result =
                new DdMatrix(target, view().copy(target.blockCyclic(getNumRows(), getNumCols(), target.blockSize())));
        result.setColnames(colnames());
        return result;
    }

    /** A copy in square blocks dealt over the grid. Blocks of 1 make the cyclic layout. */
    public DdMatrix reblock(int block) {
        return reblock(block, block);
    }

    public DdMatrix reblock(int blockRows, int blockCols) {
        return redistribute(new Layout(
                Axis.blockCyclic(grid.columnTeam(), getNumRows(), blockRows),
                Axis.blockCyclic(grid.rowTeam(), getNumCols(), blockCols)));
    }

    /** A copy with one block on each rank of the grid. */
    public DdMatrix asBlock() {
        return redistribute(new Layout(
                Axis.balanced(grid.columnTeam(), getNumRows()), Axis.balanced(grid.rowTeam(), getNumCols())));
    }

    /** A copy with one stretch of whole rows on each rank, in rank order. */
    public DdMatrix asRowBlock() {
        return byRows(Axis.balanced(grid.everyone(), getNumRows()));
    }

    /** A copy with one stretch of whole columns on each rank, in rank order. */
    public DdMatrix asColBlock() {
        return byCols(Axis.balanced(grid.everyone(), getNumCols()));
    }

    /** A copy with whole rows dealt round all ranks, so many at a time. */
    public DdMatrix asRowCyclic(int block) {
        return byRows(Axis.blockCyclic(grid.everyone(), getNumRows(), block));
    }

    /** A copy with whole columns dealt round all ranks, so many at a time. */
    public DdMatrix asColCyclic(int block) {
        return byCols(Axis.blockCyclic(grid.everyone(), getNumCols(), block));
    }

    /** The whole matrix on every rank, which must have room for it. */
    public SimpleMatrix toEjml() {
        return fromRowMajor(view().t().gather().array());
    }

    /** The whole matrix on one rank, and nothing on the others. */
    public Optional<SimpleMatrix> toEjml(int root) {
        Intake.requireRank(grid.world(), root);
        long[] counts = new long[grid.world().size()];
        counts[root] = getNumRows();
        View gathered = view().t().copy(new Layout(view().colAxis().whole(), Axis.contiguous(grid.everyone(), counts)));
        return grid.world().rank() == root
                ? Optional.of(fromRowMajor(gathered.local().array()))
                : Optional.empty();
    }

    /** All rows, on every rank. */
    public double[][] toArray2() {
        return toEjml().toArray2();
    }

    /** The entries of a row or a column, on every rank. */
    public double[] toArray() {
        return column("toArray", this).gather().array();
    }

    private DdMatrix byRows(Axis rows) {
        return redistribute(new Layout(rows, view().colAxis().whole()));
    }

    private DdMatrix byCols(Axis cols) {
        return redistribute(new Layout(view().rowAxis().whole(), cols));
    }

    private SimpleMatrix fromRowMajor(double[] entries) {
        // A tile's array ends in spare room, which a caller of getData() must not see.
        double[] exact = Arrays.copyOf(entries, (int) (getNumRows() * getNumCols()));
        return SimpleMatrix.wrap(DMatrixRMaj.wrap((int) getNumRows(), (int) getNumCols(), exact));
    }
}
