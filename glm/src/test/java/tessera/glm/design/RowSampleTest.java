package tessera.glm.design;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.Spmd;

class RowSampleTest {
    private static final int ROWS = 200_003;

    private static boolean isIncomplete(int row) {
        return row % 37 < 3 || (row > 50_000 && row < 53_000);
    }

    /** The global numbers of the sampled rows. Rank 1 holds none, and the others ever more. */
    private static double[] sampled(int ranks, int rate) {
        List<double[]> parts = Spmd.local(ranks, world -> {
            int first = start(world.rank(), ranks);
            int count = start(world.rank() + 1, ranks) - first;
            var incomplete = new BitSet();
            IntStream.range(0, count).filter(row -> isIncomplete(first + row)).forEach(incomplete::set);
            RowSample sample = RowSample.of(RowSet.of(world, count, incomplete), rate);
            double[] numbers =
                    IntStream.range(first, first + count).asDoubleStream().toArray();

            RowValues view = sample.values(RowValues.of(numbers));
            var inPieces = new double[sample.size()];
            for (int at = 0; at < inPieces.length; at += 101) {
                view.fill(at, Math.min(101, inPieces.length - at), inPieces, at);
            }
            assertArrayEquals(view.toArray(0, sample.size()), inPieces);
            return inPieces;
        });
        return parts.stream().flatMapToDouble(Arrays::stream).toArray();
    }

    private static int start(int rank, int ranks) {
        return rank == ranks ? ROWS : rank == 2 ? start(1, ranks) : (int) ((long) ROWS * rank * rank / ranks / ranks);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 16, 100})
    void takesTheSameCompleteRowsOnAnyLayout(int rate) {
        double[] alone = sampled(1, rate);
        double complete = (double)
                IntStream.range(0, ROWS).filter(row -> !isIncomplete(row)).count();
        assertEquals(complete / rate, alone.length, rate == 1 ? 0 : 0.05 * complete / rate);
        assertTrue(Arrays.stream(alone).noneMatch(row -> isIncomplete((int) row)));
        assertArrayEquals(Arrays.stream(alone).distinct().sorted().toArray(), alone);
        for (int ranks = 2; ranks <= 7; ranks++) {
            assertArrayEquals(alone, sampled(ranks, rate));
        }
    }
}
