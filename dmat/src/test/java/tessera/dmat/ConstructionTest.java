package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Residuals.assertSameEntries;
import static tessera.dmat.Sweep.random;

import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.grid.Layout;

class ConstructionTest {
    @Test
    void ranksGiveRowsInAnyAmounts() {
        Sweep.someGrids(grid -> {
            int count = (grid.world().rank() * 5 + 3) % 4;
            int first = (int) grid.world().exclusiveScan(count, Op.SUM);
            SimpleMatrix all = random(grid.world().allreduce(count, Op.SUM), 3, 1);
            DdMatrix a = DdMatrix.fromLocalRows(grid, Arrays.copyOfRange(all.toArray2(), first, first + count));
            assertSameEntries(all, a);
            assertEquals(count, a.local().rows());
            assertEquals(4, DdMatrix.fromLocalRows(grid, new SimpleMatrix(0, 4)).getNumCols());
        });
    }

    @Test
    void oneRankHandsOutItsMatrix() {
        Sweep.someGrids(grid -> {
            int root = grid.world().size() / 2;
            for (int m : Sweep.SIZES) {
                SimpleMatrix a = random(m, 4, 1);
                assertSameEntries(a, DdMatrix.fromRank(grid, root, grid.world().rank() == root ? a : null));
            }
        });
        SimpleMatrix severalPanels = random(1100, 500, 1);
        Sweep.on(1, 2, 64, grid -> assertSameEntries(severalPanels, DdMatrix.fromRank(grid, 1, severalPanels)));
    }

    @Test
    void oneRanksBadDataIsThrownOnAll() {
        Sweep.on(1, 3, 2, grid -> {
            boolean odd = grid.world().rank() == 2;
            double[][] ragged = {{1, 2}, new double[odd ? 3 : 2]};
            assertThrows(ShapeException.class, () -> DdMatrix.fromLocalRows(grid, ragged));
            var e = assertThrows(ShapeException.class, () -> DdMatrix.fromLocalRows(grid, new double[1][odd ? 3 : 2]));
            assertTrue(e.getMessage().contains("those on rank 2 have 3"), e.getMessage());
            assertThrows(TesseraException.class, () -> DdMatrix.fromRank(grid, 2, odd ? null : random(2, 2, 1)));
            assertThrows(TesseraException.class, () -> DdMatrix.fromRank(grid, 3, random(2, 2, 1)));
        });
    }

    @Test
    void localBlocksCoverTheMatrixOnce() {
        SimpleMatrix a = random(13, 17, 1);
        Sweep.grids(grid -> {
            for (Layout layout : Sweep.layouts(grid, 13, 17)) {
                DdMatrix x = DdMatrix.zeros(grid, layout);
                LocalPart mine = x.local();
                for (LocalPart.Block block : mine.blocks()) {
                    var tile = block.entries();
                    for (int j = 0; j < tile.cols(); j++) {
                        for (int i = 0; i < tile.rows(); i++) {
                            tile.set(
                                    i,
                                    j,
                                    tile.get(i, j) + a.get((int) block.firstRow() + i, (int) block.firstCol() + j));
                        }
                    }
                }
                assertSameEntries(a, x);
                for (int k = 0; k < Math.min(mine.rows(), mine.cols()); k++) {
                    assertEquals(a.get((int) mine.globalRow(k), (int) mine.globalCol(k)), mine.get(k, k));
                }
                assertEquals(13, mine.sharingCols().allreduce(mine.rows(), Op.SUM));
                assertEquals(17, mine.sharingRows().allreduce(mine.cols(), Op.SUM));
                assertThrows(IndexOutOfBoundsException.class, () -> mine.get(mine.rows(), 0));
            }
        });
    }
}
