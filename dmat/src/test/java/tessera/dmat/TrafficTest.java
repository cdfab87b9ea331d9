package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;
import tessera.comm.Traffic;
import tessera.grid.Grid;

/** What the algorithms move, by the ranks' own counters. */
class TrafficTest {
    /** The most doubles that any rank receives while running what {@code prepare} returns. */
    private static double mostReceived(int side, int block, Function<Grid, Runnable> prepare) {
        return Collections.max(Spmd.local(side * side, world -> {
            Runnable work = prepare.apply(Grid.of(world, side, side, block));
            Traffic before = world.traffic();
            work.run();
            return world.traffic().minus(before).bytesReceived() / 8.0;
        }));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4, 8})
    void aSquareMultiplyReceivesOnlyWhatSummaMust(int side) {
        int n = 512;
        for (int block : new int[] {4, 64}) {
            double received = mostReceived(side, block, grid -> {
                var a = DdMatrix.of(grid, n, n, (i, j) -> i - j);
                return () -> a.mult(a);
            });
            assertEquals(2.0 * n * n * (side - 1) / (side * side), received, n);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void factorizationsReceiveAShrinkingShare(int side) {
        int n = 512;
        Function<Grid, DdMatrix> matrix = grid -> DdMatrix.normal(grid, n, n, 1).crossprod();
        int block = 128 / side; // the panel width, so that nothing is reblocked first
        double panels = (double) n * n / side;
        Residuals.assertBelow(1.6, mostReceived(side, block, grid -> matrix.apply(grid)::cholesky), panels, "traffic");
        Residuals.assertBelow(
                1.6, mostReceived(side, block, grid -> DdMatrix.normal(grid, n, n, 1)::lu), panels, "traffic");
        Residuals.assertBelow(2.2, mostReceived(side, block, grid -> matrix.apply(grid)::qr), panels, "traffic");
    }

    @Test
    void aVectorIsRotatedWithoutMovingQ() {
        double received = mostReceived(2, 64, grid -> {
            Qr qr = DdMatrix.normal(grid, 256, 256, 1).qr();
            return () -> qr.qty(DdMatrix.normal(grid, 256, 1, 2));
        });
        assertTrue(received < 256 * 256 / 8.0, () -> received + " doubles");
    }

    @Test
    void tallWorkMovesTheSameWhateverTheRowCount() {
        int p = 10;
        double[] received = new double[2];
        for (int k = 0; k < 2; k++) {
            int n = k == 0 ? 2_000 : 50_000;
            received[k] = mostReceived(4, 64, grid -> {
                var x = DdMatrix.normal(grid, n, p, 1);
                var y = DdMatrix.uniform(grid, n, 1, 2);
                return () -> {
                    DdMatrix residual = y.minus(x.mult(x.solve(y)));
                    x.crossprod(DdMatrix.diag(y)).solve(x.crossprod(residual));
                };
            });
        }
        assertEquals(received[0], received[1]);
        int logRanks = 4;
        assertTrue(received[0] < 6 * p * p * logRanks, () -> received[0] + " doubles");
    }
}
