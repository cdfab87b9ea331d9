package tessera.comm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import org.junit.jupiter.api.Test;

class SpmdTest {
    @Test
    void returnsEachRanksValue() {
        for (int ranks : new int[] {1, 2, 3, 7, 64}) {
            var sums = Spmd.local(ranks, world -> world.allreduce(world.rank() + 1, Op.SUM));
            assertEquals(Collections.nCopies(ranks, ranks * (ranks + 1) / 2), sums);
        }
    }
}
