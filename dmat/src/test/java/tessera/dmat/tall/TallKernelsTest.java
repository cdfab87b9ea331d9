package tessera.dmat.tall;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static tessera.dmat.Residuals.assertFactors;
import static tessera.dmat.Residuals.times;

import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import tessera.dmat.Sweep;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

class TallKernelsTest {
    private static RowBlocks rows(Grid grid, SimpleMatrix a) {
        Layout uneven = Sweep.layouts(grid, a.getNumRows(), a.getNumCols()).getLast();
        return new TallRows(View.zeros(uneven).fill((i, j) -> a.get((int) i, (int) j))).blocks();
    }

    @Test
    void tsqrGivesTheTriangularRootOfTheCrossproduct() {
        Sweep.someGrids(grid -> {
            for (int[] shape : new int[][] {{0, 3}, {2, 4}, {17, 1}, {2100, 70}}) {
                SimpleMatrix a = Sweep.random(shape[0], shape[1], 1);
                Tile r = Tsqr.factor(rows(grid, a));
                var upper = new SimpleMatrix(r.rows(), r.cols())
                        .elementOp((int i, int j, double _) -> i <= j ? r.get(i, j) : 0);
                assertArrayEquals(upper.transpose().getDDRM().data, r.toArray(), 0);
                assertFactors(times(a.transpose(), a), upper.transpose(), upper);
            }
        });
    }

    @Test
    void aliasedColumnsAreDroppedInOrderAndTheRestAreFitted() {
        SimpleMatrix z = Sweep.random(50, 3, 2);
        SimpleMatrix u = z.getColumn(0);
        SimpleMatrix v = z.getColumn(1);
        SimpleMatrix w = z.getColumn(2);
        SimpleMatrix response = u.scale(2).minus(v).plus(w.scale(5));
        SimpleMatrix a = u.scale(0).concatColumns(u, u.scale(3), v, u.minus(v), w, response);
        Sweep.someGrids(grid -> {
            var columns = IndependentColumns.of(Tsqr.factor(rows(grid, a)), 6);
            assertArrayEquals(new int[] {1, 3, 5}, columns.kept());
            assertArrayEquals(new double[] {2, -1, 5}, columns.coefficients().toArray(), 1e-13);
        });
    }
}
