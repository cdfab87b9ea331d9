package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Cases.NAN;

import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import tessera.comm.Traffic;

/** No rank receives much more than its share in the operations that could be done by gathering. */
class StaysDistributedTest {
    private static final int RANKS = 16;

    /** Asserts that the most that a rank receives is below a fraction of the whole matrix. */
    private static void assertReceivesUnder(double fraction, DdMatrix x, Consumer<DdMatrix> operation) {
        Traffic before = x.grid().world().traffic();
        operation.accept(x);
        double received = x.grid().world().traffic().minus(before).bytesReceived() / (8.0 * x.getNumElements());
        assertTrue(received < fraction, () -> "received " + received + " of the matrix");
    }

    @Test
    void statisticsMoveAlmostNothing() {
        Sweep.on(4, 4, 16, grid -> {
            DdMatrix tall = DdMatrix.uniform(grid, 100_000, 4, 1);
            for (Consumer<DdMatrix> operation : List.<Consumer<DdMatrix>>of(
                    DdMatrix::median,
                    DdMatrix::colMedians,
                    DdMatrix::rowMedians,
                    DdMatrix::colVars,
                    DdMatrix::whichMax,
                    DdMatrix::cor,
                    DdMatrix::scale,
                    DdMatrix::format,
                    DdMatrix::head,
                    x -> x.minus(x.rowMeans()),
                    x -> x.applyRows(row -> row[0]),
                    x -> x.rows(33_333, 100_000),
                    x -> x.transpose().asVector(),
                    x -> x.selectRows(5, 99_999))) {
                assertReceivesUnder(0.005, tall, operation);
            }
        });
    }

    @Test
    void selectionsMoveAFewShares() {
        Sweep.on(4, 4, 16, grid -> {
            for (DdMatrix a : List.of(DdMatrix.uniform(grid, 20_000, 8, 1), DdMatrix.uniform(grid, 384, 384, 1))) {
                a.set(3, 3, NAN);
                long n = a.getNumRows();
                DdMatrix resample =
                        DdMatrix.uniform(grid, n, 1, 0, (double) n, 2).floor();
                assertReceivesUnder(2.0 / RANKS, a, DdMatrix::naOmit);
                assertReceivesUnder(2.0 / RANKS, a, x -> x.selectRows(resample));
                assertReceivesUnder(2.0 / RANKS, a, x -> x.applyRows(row -> row[0]));
                assertReceivesUnder(3.0 / RANKS, a, x -> x.select(x.greaterThan(0.5)));
                DdMatrix firstHalf = a.filterRows(DdMatrix.of(grid, n, 1, (i, _) -> i < n / 2 ? 1 : 0));
                assertTrue(firstHalf.layout().largestPart() < 1.1 * (double) firstHalf.getNumElements() / RANKS);
            }
        });
    }

    @Test
    void aDiagonalIsNotReplicated() {
        Sweep.on(4, 4, 16, grid -> {
            int n = 1024;
            DdMatrix a = DdMatrix.identity(grid, n);
            Traffic before = grid.world().traffic();
            a.setDiagonal(a.diag());
            assertTrue(grid.world().traffic().minus(before).bytesReceived() < 8 * n * 3 / 4);
        });
    }
}
