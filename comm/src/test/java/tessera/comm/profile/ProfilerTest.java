package tessera.comm.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import tessera.comm.transport.Counters;

@Isolated("it watches the process's heap")
class ProfilerTest {
    private static final int BYTES = 100_000_000;

    private static int useAndCollect() {
        int length = new byte[BYTES].length;
        System.gc();
        return length;
    }

    @Test
    void memoryThatIsFreedWithinAnOperationCountsForItAndForNoOther() {
        System.gc();
        try (var profiler = new Profiler(new Counters())) {
            profiler.measure(
                    "outer",
                    0,
                    () -> profiler.measure("large", 0, ProfilerTest::useAndCollect)
                            + profiler.measure("small", 0, () -> 1));
            Profiler.Totals large = profiler.totals().get(List.of("outer", "large"));
            Profiler.Totals small = profiler.totals().get(List.of("outer", "small"));
            assertEquals(BYTES, (double) large.mostAllocated, 1e6);
            assertTrue(small.mostAllocated < 1e6);
            assertTrue(large.peakHeap - small.peakHeap > 0.9 * BYTES, large.peakHeap + " against " + small.peakHeap);
            assertEquals(large.peakHeap, profiler.totals().get(List.of("outer")).peakHeap);
        }
    }
}
