package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Cases.NAN;
import static tessera.dmat.Cases.assertClose;
import static tessera.dmat.Cases.byColumns;
import static tessera.dmat.Residuals.assertSameEntries;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.Sweep.random;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import tessera.comm.Op;
import tessera.comm.Spmd;
import tessera.comm.TesseraException;
import tessera.grid.Grid;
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
            SimpleMatrix mine = count == 0 ? new SimpleMatrix(0, 0) : all.rows(first, first + count);
            assertSameEntries(all, DdMatrix.fromLocalRows(grid, mine));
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
        SimpleMatrix sparse = random(300, 500, 1);
        sparse.convertToSparse();
        Sweep.on(3, 1, 64, grid -> assertSameEntries(random(300, 500, 1), DdMatrix.fromRank(grid, 1, sparse)));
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

    @Test
    void namedMatricesHaveTheirClosedForms() {
        Sweep.someGrids(grid -> {
            assertSameEntries(SimpleMatrix.filled(4, 13, -2), DdMatrix.filled(grid, 4, 13, -2));
            assertSameEntries(SimpleMatrix.ones(17, 1), DdMatrix.ones(grid, 17, 1));
            assertSameEntries(SimpleMatrix.identity(13), DdMatrix.identity(grid, 13));
            assertSameEntries(SimpleMatrix.diag(3, 1, 4), DdMatrix.diag(grid, 3, 1, 4));
            assertSameEntries(
                    random(4, 13, 1), DdMatrix.of(grid, random(4, 13, 1).toArray2()));
            assertSameEntries(new SimpleMatrix(new double[] {3, 1}), DdMatrix.of(grid, new double[] {3, 1}));
            assertSameEntries(Cases.matrix(13, 13, (i, j) -> 1.0 / (i + j + 1)), DdMatrix.hilbert(grid, 13));
            assertEquals(1 / 6_048_000.0, DdMatrix.hilbert(grid, 4).determinant(), 1e-18);
            // (x − 1)(x − 2)(x − 3) = x³ − 6x² + 11x − 6, and a matrix is a root of its own polynomial.
            DdMatrix c = DdMatrix.companion(grid, -6, 11, -6);
            DdMatrix one = DdMatrix.identity(grid, 3);
            assertClose(c, 0, 1, 0, 0, 0, 1, 6, -11, 6);
            assertEquals(
                    0, c.minus(one).mult(c.plus(-2, one)).mult(c.plus(-3, one)).normF());
        });
    }

    @Test
    void aSeedFixesEveryDistributionOnAnyLayoutAndRepeatsNoBlock() {
        Function<Grid, DdMatrix> draw = grid -> DdMatrix.exponential(grid, 17, 13, 2, 5)
                .cbind(
                        DdMatrix.weibull(grid, 17, 13, 1, 0.5, 5),
                        DdMatrix.uniform(grid, 17, 13, -1, 3, 5),
                        DdMatrix.normal(grid, 17, 13, 10, 2, 5),
                        DdMatrix.binomial(9, DdMatrix.uniform(grid, 17, 13, 5).asColCyclic(2), 5));
        SimpleMatrix expected =
                Spmd.local(1, world -> draw.apply(Grid.of(world)).toEjml()).getFirst();
        Sweep.grids(grid -> assertSameEntries(expected, draw.apply(grid)));
        assertEquals(
                17 * 52,
                Arrays.stream(byColumns(expected.cols(0, 52))).distinct().count());
    }

    @Test
    void drawsFollowTheirDistributions() {
        Sweep.on(1, 2, 64, grid -> {
            int n = 20_000;
            assertFollows(DdMatrix.exponential(grid, n, 1, 4, 1), x -> 1 - Math.exp(-4 * x));
            assertFollows(DdMatrix.weibull(grid, n, 1, 1.5, 3, 1), x -> 1 - Math.exp(-Math.pow(x / 3, 1.5)));
            assertFollows(DdMatrix.uniform(grid, n, 1, -1, 3, 1), x -> (x + 1) / 4);
            assertEquals(10 + 2 * 1.2816, DdMatrix.normal(grid, n, 1, 10, 2, 1).quantile(0.9)[0], 0.08);
            for (int trials : new int[] {1, 12, 2000}) {
                for (double p : new double[] {0.03, 0.85}) {
                    DdMatrix counts = DdMatrix.binomial(trials, DdMatrix.filled(grid, n, 1, p), 1);
                    var law = BinomialDistribution.of(trials, p);
                    assertFollows(counts, x -> law.cumulativeProbability((int) x));
                }
            }
            assertClose(DdMatrix.binomial(7, DdMatrix.of(grid, new double[] {0, NAN, 1}), 1), 0, NAN, 7);
        });
    }

    /** Kolmogorov's statistic at the quintiles, at the level of 0.1%. */
    private static void assertFollows(DdMatrix draws, DoubleUnaryOperator distribution) {
        for (double x : draws.quantile(0.01, 0.2, 0.4, 0.6, 0.8, 0.99)) {
            assertEquals(
                    distribution.applyAsDouble(x),
                    draws.atMost(x).mean(),
                    1.95 / Math.sqrt((double) draws.getNumRows()));
        }
    }

    @Test
    void impossibleParametersAreRefused() {
        Sweep.on(2, 1, 1, grid -> {
            assertThrows(TesseraException.class, () -> DdMatrix.normal(grid, 2, 2, 0, -1, 1));
            assertThrows(TesseraException.class, () -> DdMatrix.uniform(grid, 2, 2, 1, 0, 1));
            assertThrows(TesseraException.class, () -> DdMatrix.exponential(grid, 2, 2, NAN, 1));
            assertThrows(TesseraException.class, () -> DdMatrix.weibull(grid, 2, 2, 0, 1, 1));
            var e = assertThrows(
                    TesseraException.class, () -> DdMatrix.binomial(1, DdMatrix.of(grid, new double[] {0, 1.5}), 1));
            assertEquals("binomial needs probabilities from 0 to 1, not 1.5.", e.getMessage());
        });
    }

    @Test
    void changesOfLayoutKeepEntriesAndNames() {
        SimpleMatrix a = random(13, 4, 1);
        List<String> names = List.of("a", "b", "c", "d");
        Sweep.grids(grid -> {
            int rank = grid.world().rank();
            int size = grid.world().size();
            DdMatrix x = distribute(grid, a, grid.blockSize());
            x.setColnames(names);
            Grid turned = Grid.of(grid.world(), size, 1, 2);
            for (DdMatrix y : List.of(
                    x.reblock(1),
                    x.reblock(3, 2),
                    x.asBlock(),
                    x.asRowBlock(),
                    x.asColBlock(),
                    x.asRowCyclic(1),
                    x.asColCyclic(3),
                    x.regrid(turned),
                    x.balance(),
                    x.regrid(turned).pmax(x))) {
                assertSameEntries(a, y);
                assertEquals(names, y.colnames());
            }
            assertEquals(rank, x.asRowCyclic(1).local().globalRow(0));
            assertEquals(grid.row(), x.reblock(1).local().globalRow(0));
            assertEquals(13, x.asColBlock().local().rows());
            assertEquals(4, x.regrid(turned).local().cols());
            assertEquals(13.0 / size, x.asRowBlock().local().rows(), 0.99);
            assertTrue(x.asBlock().local().blocks().size() <= 1);
            Optional<SimpleMatrix> gathered = x.toEjml(size - 1);
            assertEquals(rank == size - 1, gathered.isPresent());
            gathered.ifPresent(whole -> assertArrayEquals(a.toArray2(), whole.toArray2()));
            assertThrows(TesseraException.class, () -> x.reblock(0));
            assertThrows(ShapeException.class, () -> x.setColnames(List.of("a")));
        });
    }
}
